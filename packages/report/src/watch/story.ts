/* All that `dwp show` says of one task. */
import { redactSecrets } from "@dwp/io";
import { openPlan, type PlanRef } from "@dwp/ledger";
import { findTask } from "@dwp/ledger/queries";
import { envOf } from "@dwp/ledger/rules";
import { orThrow } from "@dwp/wire";
import { activityOf } from "../live/activity.ts";
import { type LaneStatus, totalOf, type Usage } from "../live/run-status.ts";
import type { Look, TaskReport } from "../model/report.ts";
import { type Episode, storiesOf } from "../model/story.ts";
import { diffsOver } from "../records/ask-git.ts";
import { screened } from "../records/screen.ts";
import { watcherOf } from "./watcher.ts";

/** What `dwp show --format json` prints. */
export interface TaskStory extends TaskReport {
  readonly schema: "dwp/task/v1";
  readonly attention: readonly Look[];
  readonly episodes: readonly Episode[];
  /** Of its writers and reviewers, with the one at work. */
  readonly spend: Usage;
  /** What the lead is doing for it. */
  readonly lane: LaneStatus | null;
  /** The latest output of an agent whose turn has not ended. */
  readonly activity: readonly string[];
}

const LINES_SHOWN = 15;

/** `name` is the task as a person may type it. */
export async function taskStory(ref: PlanRef, name: string): Promise<TaskStory> {
  const { id } = orThrow(findTask(openPlan(ref), name));
  const { report, run } = await watcherOf(ref)();
  const { episodes, runs } = storiesOf(report)(id);
  const working = runs.filter(({ ended }) => !ended).map((one) => activityOf(ref.dir, one.id, LINES_SHOWN));
  return {
    schema: "dwp/task/v1",
    ...(report.tasks.find((task) => task.id === id) as TaskReport),
    attention: report.attention.filter(({ task }) => task === id),
    episodes,
    spend: totalOf([...runs, ...working]),
    lane: run?.lanes.find(({ task }) => task === id) ?? null,
    activity: screened(
      working.flatMap(({ lines }) => lines),
      envOf(ref),
    ),
  };
}

/** All of the task's changes as one patch, however long, without the secrets that dwp recognises. */
export async function taskPatch(ref: PlanRef, { changes }: TaskReport): Promise<string> {
  const { root } = openPlan(ref);
  const patches = await diffsOver(root, changes, ["--patch"]);
  return redactSecrets(patches.filter(Boolean).join("\n"), envOf(ref));
}
