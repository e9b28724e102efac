/* Questions about what a plan's journal holds. Other packages ask here, so that the shape of `Records` can change. */

import type { FlakyCheck, SuiteRun } from "./check-history.ts";
import { isEverApproved, isInForce } from "./fold.ts";
import type { HiddenTests } from "./hidden-tests.ts";
import type {
  AmendmentRecord,
  Approval,
  AskedStop,
  Attempt,
  Blocker,
  DeclaredPool,
  DelegationRecord,
  Escalation,
  Pair,
  RecordedReview,
  Records,
  Run,
  Told,
} from "./types.ts";
import { runKey } from "./vocabulary.ts";

/** All that a query needs of a `Plan`. */
interface Recorded {
  readonly records: Records;
}

/** The task's newest attempt, finished or not. */
export function attemptOf({ records }: Recorded, taskId: string): Attempt | undefined {
  return records.attempts.get(taskId);
}

/** Stays true once the task is done. */
export function hasStarted({ records }: Recorded, taskId: string): boolean {
  return records.attempts.has(taskId);
}

/** In the order in which they first started. It may name a task that an amendment has since removed. */
export function startedTaskIds({ records }: Recorded): string[] {
  return [...records.attempts.keys()];
}

/** The seq of the newest start of any task. */
export function lastStartSeqOf({ records }: Recorded): number | undefined {
  return records.lastStartSeq;
}

/** By `checkKey`. */
export function flakyChecksOf({ records }: Recorded): ReadonlyMap<string, FlakyCheck> {
  return records.checks.flaky;
}

/** By `checkKey`. */
export function suiteAtStartOf({ records }: Recorded): ReadonlyMap<string, SuiteRun> {
  return records.checks.suiteAtStart;
}

/** The commit at which the plan's first task started. */
export function baseOf({ records }: Recorded): string | undefined {
  return records.base;
}

/** The newest run or sign-off of a criterion, whether or not it still counts. */
export function latestRunOf({ records }: Recorded, taskId: string, criterion: string): Run | undefined {
  return newest(Object.values(records.runs.get(runKey(taskId, criterion))?.latest ?? {}));
}

/** The newest run of a criterion's check, leaving out sign-offs and imported results. */
export function latestObservedRunOf(
  { records }: Recorded,
  taskId: string,
  criterion: string,
): Run | undefined {
  return records.runs.get(runKey(taskId, criterion))?.latest.observed;
}

/** A criterion's most recent control pairs, oldest first. */
export function controlPairsOf({ records }: Recorded, criterion: string): readonly Pair[] {
  return records.pairs.get(criterion) ?? [];
}

/** How many criteria of tasks have a run, plus how many criteria have a control pair. */
export function evidenceCountOf({ records }: Recorded): number {
  return records.runs.size + records.pairs.size;
}

/** The approvals of every revision, oldest first. */
export function approvalsOf({ records }: Recorded): readonly Approval[] {
  return records.approvals;
}

/** Whether this revision was approved at any time, even if another has replaced it. */
export function wasApproved({ records }: Recorded, contractId: string): boolean {
  return isEverApproved(records, contractId);
}

/** Oldest first. One that brings in a revision is left out until that revision is approved. */
export function amendmentsInForce({ records }: Recorded): AmendmentRecord[] {
  return records.amendments.filter((amendment) => isInForce(records, amendment));
}

/** Answered or not, oldest first. */
export function escalationsOf({ records }: Recorded): Escalation[] {
  return [...records.escalations.values()];
}

/** The task's delegation that was launched last. */
export function latestDelegationOf({ records }: Recorded, taskId: string): DelegationRecord | undefined {
  return [...records.delegations.values()].findLast(({ task }) => task === taskId);
}

/** What the person has told the task's agents, oldest first. */
export function toldOf({ records }: Partial<Recorded>, taskId: string): readonly Told[] | undefined {
  return records?.told.get(taskId);
}

/** The newest request to stop the run, whichever run it was meant for. */
export function askedStopOf({ records }: Recorded): AskedStop | undefined {
  return records.stop;
}

/** Only a v8 plan can have one. */
export function blockerOf({ records }: Recorded): Blocker | undefined {
  return records.blocker;
}

/** The newest review, of the whole plan or of one task's diff. */
export function reviewOf({ records }: Recorded): RecordedReview | undefined {
  return records.review;
}

/** The newest review of the whole plan, such as a run's Final Review. */
export function planReviewOf({ records }: Recorded): RecordedReview | undefined {
  return records.planReview;
}

/** The critical review of the whole plan that no clean one has followed. A review that broke down clears nothing. */
export function criticalReviewOf({ records }: Recorded): RecordedReview | undefined {
  return records.critical;
}

/** The task's hidden tests, as they were when last seen to fail on the old code. */
export function hiddenTestsOf({ records }: Recorded, taskId: string): HiddenTests | undefined {
  return records.hiddenTests.get(taskId);
}

/** The newest declaration of the plan's accounts. */
export function declaredPoolOf({ records }: Recorded): DeclaredPool | undefined {
  return records.pool;
}

export function newest(runs: readonly (Run | undefined)[]): Run | undefined {
  return runs.reduce((best, run) => (run && run.seq > (best?.seq ?? 0) ? run : best), undefined);
}
