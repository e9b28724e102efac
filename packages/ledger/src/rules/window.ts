/* Which of a task's records still count. */

import type { Task } from "@dwp/contract";
import type { Plan } from "../plans/open.ts";
import { newest } from "../records/queries.ts";
import type { Run } from "../records/types.ts";
import { runKey } from "../records/vocabulary.ts";

/** The lowest seq that counts for a criterion. */
export function windowOf(plan: Plan, task: Task, criterionId: string): number {
  // Lines that went missing might have been failures, so what came before them no longer counts.
  const lastBreak = plan.history.head.tampering.findLast(({ kind }) => kind !== "edited")?.seq ?? -1;
  return Math.max(
    referenceWindow(plan, task.id, criterionId),
    plan.records.attempts.get(task.id)?.handoffSeq ?? 0,
    standingCompletion(plan, task) ? 0 : lastBreak + 1,
  );
}

/** The completion that stands, if any: no run has failed since, and no amendment or handoff has voided it. */
export function standingCompletion(plan: Plan, task: Task): { seq: number; ts: string } | undefined {
  const attempt = plan.records.attempts.get(task.id);
  const done = attempt?.done;
  if (!done || done.seq < attempt.handoffSeq) return undefined;
  const covers = ({ criterion }: { criterion: string }): boolean =>
    done.criteria.includes(criterion) && done.seq > (plan.records.floors.get(criterion) ?? 0);
  return task.gate_intent.every(covers) ? done : undefined;
}

/** The lowest seq that counts by the reference's rule. */
export function referenceWindow(
  { records }: Pick<Plan, "records">,
  taskId: string,
  criterionId: string,
): number {
  return Math.max(records.attempts.get(taskId)?.startSeq ?? Infinity, records.floors.get(criterionId) ?? 0);
}

/** The reference's rule: any pass of an accepted trust in the window, whatever came after it. */
export function referencePass(
  plan: Pick<Plan, "records" | "index">,
  taskId: string,
  criterionId: string,
): Run | undefined {
  const passes = plan.records.runs.get(runKey(taskId, criterionId))?.latestPass;
  const accepted = plan.index.criteria.get(criterionId)?.accepted_evidence ?? [];
  const pass = newest(accepted.map((trust) => passes?.[trust]));
  return pass && pass.seq >= referenceWindow(plan, taskId, criterionId) ? pass : undefined;
}

/** What `state.json` calls completed. */
export function isCompletedByReference(
  plan: Pick<Plan, "records" | "index">,
  { id, gate_intent }: Task,
): boolean {
  return (
    plan.records.attempts.has(id) && gate_intent.every(({ criterion }) => referencePass(plan, id, criterion))
  );
}
