import type { PlanRef } from "@dwp/ledger";
import { depthRefusal, isDelegate } from "@dwp/ledger/rules";
import { followTask, type TaskNews, type TaskStory, taskPatch, taskStory } from "@dwp/report/internal/watch";
import { canonicalJson } from "@dwp/wire";
import { withPlanFlag } from "@dwp/wire/internal";
import { defineCommand, type Session } from "../../shell/command.ts";
import { usageError } from "../../shell/usage.ts";
import { planRef, READ_OPTIONS } from "../shared/plan.ts";
import { type Colors, colorsFor } from "../shared/style.ts";
import { activityLine, episodeLines, patchText, storyText, timed } from "./text.ts";

export const command = defineCommand({
  summary: "Tell one task's story, or show its diff",
  args: { "<task>": "the task, such as T-api or api" },
  options: {
    ...READ_OPTIONS,
    diff: { help: "show what it changed, in place of its story" },
    follow: { help: "go on showing its agents' output and its steps, until it is done or nothing runs" },
  },
  async run(options, session, [name = ""]) {
    if (options.diff && options.follow)
      throw usageError("--diff and --follow do not go together.", "For diffs that follow the work: dwp ui");
    const ref = planRef(options, session);
    // A story holds what a tester wrote and said, which is kept from writers.
    if (isDelegate(session.env) || session.env.DWP_ROLE) throw depthRefusal("read a task's story");
    const story = await taskStory(ref, name);
    const colors = colorsFor(session);
    if (options.follow) return follow(ref, story, session);
    if (options.diff) {
      const patch = await taskPatch(ref, story);
      if (!patch) session.progress(`No change of ${story.id} is on record.`);
      return {
        json: { task: story.id, changes: story.changes, patch },
        text: patchText(patch, colors),
        styled: true,
      };
    }
    const next = nextFor(story);
    const text = `${storyText(story, colors)}${next ? `\n\nNext: ${withPlanFlag(next, options.plan)}` : ""}`;
    return { json: story, text, styled: true };
  },
});

function nextFor({ id, attention, lane, changes }: TaskStory): string | undefined {
  const due = attention.find(({ next }) => next !== null)?.next;
  return due ?? (lane ? `dwp show ${id} --follow` : changes.length > 0 ? `dwp show ${id} --diff` : undefined);
}

/** As JSON, the story is one line, and so is each piece of news. */
async function follow(ref: PlanRef, story: TaskStory, session: Session): Promise<undefined> {
  const colors = colorsFor(session);
  const print = (json: unknown, text: string): void => {
    process.stdout.write(`${session.format === "json" ? canonicalJson(json) : text}\n`);
  };
  // A reader such as `head` may leave long before the task is done.
  const unread = new AbortController();
  process.stdout.once("error", () => unread.abort());
  const signal = AbortSignal.any([session.interruption(), unread.signal]);
  print(story, storyText({ ...story, lane: null, activity: [], changes: [] }, colors));
  for await (const news of followTask(ref, story.id, story.episodes.at(-1)?.seq ?? 0, signal))
    print(news, newsText(news, colors));
  return undefined;
}

function newsText(news: TaskNews, colors: Colors): string {
  if (news.kind === "episode") return episodeLines(news.episode, colors).join("\n");
  return news.kind === "step"
    ? timed(new Date(), colors.dim(news.doing), colors)
    : activityLine(news.line, colors);
}
