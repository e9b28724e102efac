import type { LaneStatus, RunStatus } from "@dwp/report";
import { elapsedText, estimateText, queueText, usageText } from "@dwp/report/internal";
import { printable } from "@dwp/wire";
import { columns } from "../shared/style.ts";

/** A row for each step under way, and below it what its agent did last. */
export function laneLines(lanes: readonly LaneStatus[], now: number, dim = (text: string) => text): string[] {
  const rows = lanes.map((lane) =>
    [
      lane.task ?? "the plan",
      elapsedText(lane.since, now),
      lane.doing,
      lane.account ?? "",
      usageText(lane),
    ].map(oneLine),
  );
  const lines = columns(rows).split("\n");
  return lanes.flatMap(({ activity }, row) => [
    `  ${lines[row]}`,
    ...activity.slice(-1).map((latest) => dim(`    ${oneLine(latest)}`)),
  ]);
}

/** Those that have something to say. */
export function runFacts({ queue, waiting, spend, estimate }: RunStatus): [label: string, text: string][] {
  return Object.entries({
    Queue: queueText(queue),
    Waiting: waiting ?? "",
    Spend: usageText(spend),
    Left: estimate ? estimateText(estimate) : "",
  }).filter(([, text]) => text);
}

export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, " "));
}
