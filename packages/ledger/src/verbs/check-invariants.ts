import type { Task } from "@dwp/contract";
import { redactSecrets } from "@dwp/io";
import { orThrow } from "@dwp/wire";
import { runCheck } from "../check/run-check.ts";
import type { Plan, PlanRef } from "../plans/open.ts";
import { invariantMark } from "../records/marks.ts";
import { checkKey } from "../records/vocabulary.ts";
import { type InvariantStanding, invariantStandings } from "../rules/invariants.ts";
import { checksRefusal, findTask } from "../rules/preconditions.ts";
import { takeTree } from "../tree/tree.ts";
import { openForWork, transact } from "../write/transaction.ts";
import { interrupted, invariantSettings } from "./check-settings.ts";
import { logSlug, withStagedLog } from "./staged-log.ts";

export interface InvariantRun {
  readonly id: string;
  readonly passed: boolean;
  readonly log: string;
  readonly tail: string;
}

export interface InvariantsRequest {
  /** Judge freshness from this task's start. Default: from the newest start of any task, as the scheduler does. */
  readonly task?: string;
  readonly signal?: AbortSignal;
}

/** Runs and records each invariant's policy check, unless it has already passed on this tree. */
export async function checkInvariants(
  ref: PlanRef,
  request: InvariantsRequest = {},
): Promise<InvariantRun[]> {
  const plan = await openForWork(ref);
  const task = request.task === undefined ? undefined : orThrow(findTask(plan, request.task));
  return runDueInvariants(ref, plan, task, request.signal);
}

export async function runDueInvariants(
  ref: PlanRef,
  plan: Plan,
  task: Task | undefined,
  signal?: AbortSignal,
): Promise<InvariantRun[]> {
  const since = task && plan.records.attempts.get(task.id)?.startSeq;
  const checked = invariantStandings(plan, since).filter(({ check }) => check !== undefined);
  if (checked.length === 0) return [];
  orThrow(checksRefusal(plan));

  const tree = await takeTree(plan, task);
  const runs: InvariantRun[] = [];
  for (const invariant of checked) {
    const isFresh = invariant.state === "pass" && invariant.result?.mark?.tree === tree;
    if (!isFresh) runs.push(await runInvariant(ref, plan, invariant, { tree, signal }));
  }
  return runs;
}

function runInvariant(
  ref: PlanRef,
  plan: Plan,
  { id, check: command = "" }: InvariantStanding,
  { tree, signal }: { tree: string; signal: AbortSignal | undefined },
): Promise<InvariantRun> {
  return withStagedLog(plan, id, async (staged) => {
    const { exitCode, tail, aborted } = await runCheck({
      ...invariantSettings(ref, plan, command),
      cwd: plan.root,
      logPath: staged.path,
      signal,
    });
    if (aborted) throw interrupted();
    const mark = invariantMark.draft({ check: checkKey(command), tree, log: staged.digest() });
    return transact(ref, {}, ({ plan: now, append }) => {
      const log = staged.keep(now.history.nextSeq, logSlug(redactSecrets(command)));
      const statement = exitCode === 0 ? `${id}: pass` : `${id}: fail: exit ${exitCode}, see ${log}`;
      append({ type: "observation", statement, trust: "observed", evidence_path: log, mark });
      return { id, passed: exitCode === 0, log, tail };
    });
  });
}
