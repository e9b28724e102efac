/* `evidence.jsonl` is the reference's gate cache. dwp adds its runs, and reads it only to cross-check the journal. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Task } from "@dwp/contract";
import { appendSynced, isFile, resolveInside } from "@dwp/io";
import type { JournalEvent } from "@dwp/journal";
import { canonicalJson } from "@dwp/wire";
import { hex64, lazyGuard, parseIfValid } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { EVIDENCE_FILE } from "../plans/folder.ts";
import type { Plan } from "../plans/open.ts";
import { runKey } from "../records/vocabulary.ts";
import { isTaskDone } from "../rules/task-state.ts";

const LINE_FEED = 0x0a;

export interface IndexedRun {
  readonly task?: string;
  readonly criterion?: string;
  readonly seq: number;
  readonly exit_code: number;
  readonly fingerprint: string;
}

const isIndexedRun = lazyGuard<IndexedRun>(() =>
  z.object({
    task: z.optional(z.string()),
    criterion: z.optional(z.string()),
    seq: z.number(),
    exit_code: z.number(),
    fingerprint: hex64(),
  }),
);

export interface LostRun extends Required<IndexedRun> {
  /** It failed, and its task stands as done. */
  readonly wouldReopen: boolean;
}

export function indexRun({ dir }: Plan, run: JournalEvent<"gate_run">, fingerprint: string): void {
  const { criterion, exit_code, evidence_path: log, seq, task, ts } = run;
  appendSynced(
    join(dir, EVIDENCE_FILE),
    `${canonicalJson({ criterion, exit_code, fingerprint, log, seq, task, ts })}\n`,
  );
}

/**
 * The seq of the last run indexed for a criterion. If the journal lacks that run, its last lines were cut, which no
 * seal can show.
 */
export function lastIndexedSeq(plan: Plan, task: string, criterion: string): number {
  for (const run of newestFirst(plan)) if (run.task === task && run.criterion === criterion) return run.seq;
  return 0;
}

/** The indexed runs from the seq `since` on, oldest first. A line that is not one is skipped. */
export function indexedRuns(plan: Pick<Plan, "dir">, since = -Infinity): IndexedRun[] {
  const runs: IndexedRun[] = [];
  for (const run of newestFirst(plan)) {
    if (run.seq < since) break;
    runs.push(run);
  }
  return runs.reverse();
}

/** The indexed runs that should be their criterion's newest in the journal, and are not there. */
export function lostRuns(plan: Plan, indexed: readonly IndexedRun[]): LostRun[] {
  const named = indexed.filter((run): run is Required<IndexedRun> => Boolean(run.task && run.criterion));
  const newest = new Map(named.map((run) => [runKey(run.task, run.criterion), run]));
  const isDone = (task: Task | undefined): boolean => task !== undefined && isTaskDone(plan, task);
  return [...newest]
    .filter(([key, { seq }]) => seq > (plan.records.runs.get(key)?.seqs.at(-1) ?? 0))
    .map(([, run]) => ({
      ...run,
      wouldReopen: run.exit_code !== 0 && isDone(plan.index.tasks.get(run.task)),
    }));
}

/** The index grows with the journal, and most readers need only its end. */
function* newestFirst({ dir }: Pick<Plan, "dir">): Generator<IndexedRun> {
  const path = resolveInside(dir, EVIDENCE_FILE);
  const bytes = path && isFile(path) ? readFileSync(path) : Buffer.alloc(0);
  for (let end = bytes.length; end > 0; ) {
    const feed = bytes.lastIndexOf(LINE_FEED, end - 1);
    // A line that a crash cut short has the next one joined to it, so both are skipped.
    const run = parseIfValid(bytes.toString("utf8", feed + 1, end), isIndexedRun);
    if (run) yield run;
    end = feed;
  }
}
