/* Which commit holds the work of each task that `dwp run` finished. */

import type { Fold } from "@dwp/journal";
import { defineStatement } from "@dwp/journal/internal";
import * as z from "zod/mini";
import { startMark } from "./marks.ts";
import { taskDone } from "./statements.ts";

/** `commit` merges the work of the delegation `id` with `onto`. `files` are those that it changes, if they are few. */
export const workMerged = defineStatement("merged", () =>
  z.object({
    id: z.string(),
    task: z.string(),
    commit: z.string(),
    onto: z.optional(z.string()),
    files: z.optional(z.array(z.string())),
  }),
);

export interface TaskMerge {
  readonly id: string;
  readonly task: string;
  readonly commit: string;
  readonly files?: readonly string[];
  /** Its task was completed on it. */
  readonly isAccepted: boolean;
}

/** A lead names its runs by task and number, such as `T-api.3`. */
export function isLeadsRun(id: string): boolean {
  return /^T-[a-z0-9-]+\.\d+$/.test(id);
}

/** By task, oldest first: its newest merge. */
export const mergesFold: Fold<Map<string, TaskMerge>> = {
  name: "merges",
  sharesEntries: true,
  initial: () => new Map(),
  apply(merges, entry): void {
    const { event } = entry;
    const merged = workMerged.read(entry);
    if (merged && isLeadsRun(merged.id)) {
      merges.delete(merged.task);
      merges.set(merged.task, { ...merged, isAccepted: false });
    }
    const accepted = merges.get(taskDone.read(entry)?.task ?? "");
    if (accepted) merges.set(accepted.task, { ...accepted, isAccepted: true });

    // Release 0.1 recorded a merge before its gates. One that did not pass them never reached the branch.
    const hasFailed = event.type === "gate_run" && event.exit_code !== 0;
    const rejected = hasFailed ? event.task : event.type === "refusal" ? event.subject : undefined;
    if (rejected && merges.get(rejected)?.isAccepted === false) merges.delete(rejected);
    if (event.type === "task_start" && !startMark.read(entry)?.merged) merges.delete(event.task);
  },
};
