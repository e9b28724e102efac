import type { ProofStrength, TaskState } from "@dwp/ledger";
import { countOf, sha256, someOf } from "@dwp/wire";
import { totalOf } from "../live/run-status.ts";
import { usageText } from "../live/wording.ts";
import type { Report, TaskReport } from "../model/report.ts";
import { type Episode, type Story, sizeOf, storiesOf } from "../model/story.ts";
import { durationOf, gistOf, spaced, timeOf } from "../model/wording.ts";
import { steeringForm } from "./controls.ts";
import { diff, lineCounts } from "./diff.ts";
import { criterion, trustLegend, trustTags } from "./evidence.ts";
import { type Content, type Markup, markup } from "./markup.ts";
import { fold, list, rows, STATES, type Tone, tag } from "./parts.ts";

const MAX_OPEN_TASKS = 3;
/** With more, only those under way stay in sight, so that the rest of the page can be reached. */
const MAX_LISTED_TASKS = 40;
const PROOF_TONES: Readonly<Record<ProofStrength["level"], Tone>> = {
  strong: "good",
  fair: "quiet",
  weak: "warn",
};

export function taskList(report: Report, isLive: boolean): Content {
  const { tasks } = report;
  const storyOf = storiesOf(report);
  const isFew = tasks.length <= MAX_OPEN_TASKS;
  const rowsOf = (...states: TaskState[]): Markup[] =>
    tasks.flatMap((task, index) =>
      states.includes(task.state)
        ? taskRow(task, storyOf(task.id), { number: index + 1, isFew, isLive })
        : [],
    );
  const group = (title: string, members: readonly Markup[]): Content =>
    members.length > 0 &&
    markup`<details id="tasks-${title.replace(" ", "-")}"><summary><b class="title">${countOf(members.length, "task")} ${title}</b></summary>${rows(members)}</details>`;
  const shown =
    tasks.length <= MAX_LISTED_TASKS
      ? rowsOf("done", "in_progress", "blocked", "ready", "waiting")
      : [
          rowsOf("in_progress", "blocked"),
          group("done", rowsOf("done")),
          group("to do", rowsOf("ready", "waiting")),
        ];
  return markup`<div class="tasks">${rows(shown)}</div>${trustLegend(tasks.flatMap(({ criteria }) => criteria))}`;
}

export function finalReview(report: Report): Content {
  const { episodes, runs } = storiesOf(report)(null);
  return runs.length > 0 && rows(episodes.map(episode));
}

export function taskBody(task: TaskReport, story: Story, isLive: boolean): Markup {
  const { id, description, summary, proof, doubts, started, criteria, changes } = task;
  const part = (title: string, body: Content): Content => body && markup`<h3>${title}</h3>${body}`;
  const reviews = story.episodes.filter(({ kind }) => kind === "review");
  const steering = isLive && markup`<div id="steer-${id}">${steeringForm(task)}</div>`;
  const notes = [...doubts, ...(proof?.notes ?? [])];
  return markup`${[
    markup`<p class="aside">${factsOf(task, story).join(" ")}</p>`,
    task.state !== "done" && steering,
    part("Wanted", description && markup`<p class="quote">${description}</p>`),
    part("What its agent says", summary && markup`<p class="quote">${summary}</p>`),
    part("To look at", notes.length > 0 && markup`<div class="notice warn">${list(notes)}</div>`),
    part("Reviews", reviews.length > 0 && reviews.map(episode)),
    part("Evidence", [
      proof && markup`<p class="proof">The proof is ${proof.level}: ${proof.reason}.</p>`,
      criteria.length > 0 ? criteria.map((one) => criterion(one, started)) : markup`<p>It has no check.</p>`,
    ]),
    part("Diff", changes.length > 0 && changes.map((change) => diff(change, id))),
    // Finished work is read before it is sent back.
    task.state === "done" && steering,
    story.episodes.length > 0 &&
      markup`<div class="story">${fold(`Its story, in ${countOf(story.episodes.length, "step")}`, story.episodes.map(episode))}</div>`,
  ]}`;
}

function taskRow(
  task: TaskReport,
  story: Story,
  { number, isFew, isLive }: { number: number; isFew: boolean; isLive: boolean },
): Markup {
  const { id, title, state, summary, proof, changes, criteria } = task;
  const { tone, sign } = STATES[state];
  const tags = [
    changes.length > 0 && lineCounts(sizeOf(changes)),
    trustTags(criteria),
    proof && tag(PROOF_TONES[proof.level], `${proof.level} proof`),
    tag(tone, `${sign} ${spaced(state)}`),
  ];
  // The anchor is inside the fold, which a browser then opens for whoever follows a link to it.
  // The live page fetches a body when its fold is open, and again when its version changes.
  const body = isLive
    ? markup`<div class="task" id="${id}" data-source="tasks/${id}" data-version="${sha256(JSON.stringify([task, story])).slice(0, 12)}"></div>`
    : markup`<div class="task" id="${id}">${taskBody(task, story, false)}</div>`;
  return markup`<details id="row-${id}"${isFew && !isLive && " open"}><summary><span class="number">${number}</span>
<span class="title"><b>${title}</b> <span class="aside id">${id}</span>${summary && markup`<span class="gist">${gistOf(summary)}</span>`}</span>
<span class="tags">${tags}</span></summary>${body}</details>`;
}

function factsOf({ after, started, done }: TaskReport, { runs }: Story): string[] {
  const usage = usageText(totalOf(runs));
  return [
    ...(after.length > 0 ? [`After ${someOf(after)}.`] : []),
    ...(started
      ? [`Started ${timeOf(started.at)}${done ? `, done in ${durationOf(started.at, done.at)}` : ""}.`]
      : []),
    ...(runs.length > 0 ? [`${countOf(runs.length, "agent run")}${usage && `, ${usage}`}.`] : []),
  ];
}

function episode({ at, went, title, text }: Episode): Markup {
  const tone: Tone = went === null ? "quiet" : went === "well" ? "good" : "bad";
  return markup`<article class="${tone}"><span class="aside">${timeOf(at)}</span><div><p><b class="result">${title}</b></p>${text && markup`<p class="quote">${text}</p>`}</div></article>`;
}
