import { setTimeout as pause } from "node:timers/promises";
import type { PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import { activitySince, isAtWork } from "../live/activity.ts";
import { type Episode, storiesOf } from "../model/story.ts";
import { screened } from "../records/screen.ts";
import { watcherOf } from "./watcher.ts";

export type TaskNews =
  | { readonly kind: "episode"; readonly episode: Episode }
  /** The lead has begun a step for the task. */
  | { readonly kind: "step"; readonly doing: string }
  | { readonly kind: "activity"; readonly run: string; readonly line: string };

const LOOK_MS = 300;

/** What happens to a task after the event `seq`, with all that its present agent has said. It ends when the task is done, or nothing runs. */
export async function* followTask(
  ref: PlanRef,
  task: string,
  seq: number,
  signal: AbortSignal,
): AsyncGenerator<TaskNews> {
  const look = watcherOf(ref);
  /** By run: the byte of its activity to go on from. */
  const offsets = new Map<string, number>();
  let [told, step] = [seq, ""];
  while (!signal.aborted) {
    const began = Date.now();
    const { report, run } = await look();
    const { episodes, runs } = storiesOf(report)(task);
    const news = episodes.filter((episode) => episode.seq > told);
    told = news.at(-1)?.seq ?? told;
    for (const { id, started, ended } of runs) {
      if (ended && ended.seq <= seq) continue;
      // Each agent's words come after what led to its launch.
      while (news[0] && news[0].seq <= started.seq)
        yield { kind: "episode", episode: news.shift() as Episode };
      const { lines, next } = activitySince(ref.dir, id, offsets.get(id) ?? 0);
      offsets.set(id, next);
      for (const line of screened(lines, envOf(ref))) yield { kind: "activity", run: id, line };
    }
    for (const episode of news) yield { kind: "episode", episode };

    // The lead's step outlasts the record that the task is done.
    if (report.tasks.find(({ id }) => id === task)?.state === "done") return;
    const doing = run?.lanes.find((lane) => lane.task === task && lane.account === null)?.doing ?? "";
    if (doing && doing !== step) yield { kind: "step", doing };
    step = doing;
    if (!run && !runs.some(({ id, ended }) => !ended && isAtWork(ref.dir, id))) return;
    await pause(Math.max(LOOK_MS, 3 * (Date.now() - began)), undefined, { signal }).catch(() => undefined);
  }
}
