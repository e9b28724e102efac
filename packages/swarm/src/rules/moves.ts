/* The lead's whole policy: from the records and what is running, the one thing to do next. It does no I/O. */

import type { LaneKind } from "@dwp/cluster/internal";
import type { Abilities } from "@dwp/config";
import type { Task } from "@dwp/contract";
import { surfacesOverlap } from "@dwp/io";
import { isPlanComplete, openEscalations } from "@dwp/ledger";
import { type AskedStop, hasStarted, isCircumstance } from "@dwp/ledger/queries";
import type { Question } from "@dwp/mail/internal";
import { NoAccount } from "@dwp/pool";
import { admitDispatch } from "@dwp/resources";
import { readinessIn } from "@dwp/scheduler/internal";
import { instantOf, Refusal } from "@dwp/wire";
import { faultOfWork } from "./faults.ts";
import { isTesterDue } from "./hidden-tests.ts";
import { needOfAccounts, needsOfContract } from "./needs.ts";
import { inOrder, orderOf } from "./priority.ts";
import { progressFold, progressOf } from "./progress.ts";
import { hasRoomInQueue, type QueueState, settlementDue, topOf } from "./queue.ts";
import { isFinalReviewDue, isTaskReviewDue } from "./reviews.ts";
import { unconcludedRuns, wasSerial } from "./runs.ts";
import { budgetOf } from "./setbacks.ts";
import { hasReviewer, placeOf, reviewerFor, type Staff, writerFor } from "./staffing.ts";
import { needOfStop } from "./steering.ts";
import { hasAgent, type Lane, laneTakenBy, ownerOf, runsChecks, type Step } from "./step.ts";
import { suiteStep } from "./suite.ts";
import { REVIEW_TOPIC } from "./topics.ts";
import { isTryDue } from "./tries.ts";

export interface Situation extends QueueState {
  /** Where every task's checks last ran again. */
  readonly rerunAt?: { readonly commit: string; readonly contractId: string };
  /** By a step's owner: why its last step could not go ahead. A hold lasts until another step has got somewhere. */
  readonly holds: ReadonlyMap<string, Question>;
  /** The person's request to stop this run. */
  readonly stop?: AskedStop;
  readonly staff: Staff;
  readonly abilities: Abilities;
  /** The successors that are standing by, in order. */
  readonly standbys: readonly string[];
  readonly lanes: number;
  /** How many checks may run at once. */
  readonly checks: number;
  readonly now: number;
  /** How long a reset may be away and still be waited for. */
  readonly horizonMs: number;
}

export type Move =
  | { readonly kind: "begin"; readonly step: Step }
  /** For the next event, or until the time at which an account may be free. */
  | { readonly kind: "wait"; readonly until?: number; readonly why?: NoAccount }
  | { readonly kind: "hand_over"; readonly to: string }
  | { readonly kind: "finish" }
  /** Steps that are still running are ended first. */
  | { readonly kind: "park"; readonly needs: readonly Question[] };

/** Another plan's lease ends with no event that we could hear. */
const LEASE_LOOK_MS = 2000;

export function nextMove(situation: Situation): Move {
  const { plan, running, standbys, stop } = situation;
  if (standbys[0] && isOwnAccountCritical(situation.staff)) return { kind: "hand_over", to: standbys[0] };
  const [unconcluded] = conclusionsDue(situation);
  if (unconcluded) return { kind: "begin", step: unconcluded };
  if (stop)
    return running.length > 0 && !stop.now ? { kind: "wait" } : { kind: "park", needs: [needOfStop(stop)] };
  const isHalted = openEscalations(plan).some(
    ({ task, topic }) => !task && !isCircumstance(topic) && topic !== REVIEW_TOPIC,
  );
  if (isHalted) return running.length > 0 ? { kind: "wait" } : { kind: "park", needs: [] };

  const isComplete = running.every(isOfWholePlan) && isPlanComplete(plan);
  const shortages: NoAccount[] = [];
  for (const due of stepsDue(situation, isComplete)) {
    if (due instanceof NoAccount) shortages.push(due);
    else if (mayBegin(situation, due)) return { kind: "begin", step: due };
  }
  const isStuck = shortages.length > 0 || situation.holds.size > 0;
  return isComplete && running.length === 0 && !isStuck ? { kind: "finish" } : idle(situation, shortages);
}

function isOfWholePlan(step: Step): boolean {
  return step.task === undefined || (step.kind === "review" && step.isFinal);
}

function isOwnAccountCritical({ accounts, reserved }: Staff): boolean {
  return accounts.some(
    ({ account, capacity, pause }) => account.name === reserved && !pause && capacity.verdict === "critical",
  );
}

/** A crash or a failed git command can leave a run uncollected. Its agent has ended, so it does not wait for a lane. */
function conclusionsDue({ plan, running, holds }: Situation): Step[] {
  return unconcludedRuns(plan).flatMap(({ task: id }) => {
    const task = plan.index.tasks.get(id);
    const isDue = task && !holds.has(id) && !running.some((step) => step.task?.id === id);
    return isDue ? { kind: "conclude", task } : [];
  });
}

/** Work that is nearest to being done comes first, and the suite gets only a slot that nothing else wants. */
function* stepsDue(situation: Situation, isComplete: boolean): Generator<Step | NoAccount> {
  const { plan, tip, rerunAt, running } = situation;
  yield* settlementDue(situation);
  const suite = suiteStep(situation);
  if (suite?.kind === "reopen") yield suite;
  if (!isComplete) yield* taskStepsDue(situation);
  if (suite?.kind === "suite" && hasFreeCheckSlot(situation)) yield suite;
  if (!isComplete) return;
  if (rerunAt?.commit !== tip || rerunAt.contractId !== plan.contractId) yield { kind: "rerun", commit: tip };
  // No reviewer is paid to read a result that the suite may yet send back.
  if (!suite && !running.some(({ kind }) => kind === "suite")) yield* finalReviewDue(situation);
}

/** It looks only at the tasks that have begun and at those next in line, so a plan's size costs nothing here. */
function* taskStepsDue(situation: Situation): Generator<Step | NoAccount> {
  const { plan, running, queue, lanes } = situation;
  const busy = running.flatMap(({ task }) => task ?? []);
  const busyIds = new Set(busy.map(({ id }) => id));
  const isReady = readinessIn(plan);
  // A task is done in the journal a moment before it has been published and its lane cleared.
  const isFree = (task: Task): boolean =>
    isReady(task) && ![task.id, ...task.prerequisites].some((id) => busyIds.has(id));
  const { tasks: known } = plan.history.stateOf(progressFold);
  const begun = inOrder(plan, known.keys(), isFree);
  const finished = begun.filter(({ id }) => progressOf(plan, id).finished);
  const unqueued = finished.filter(({ id }) => !queue.some(({ task }) => task.id === id));
  for (const task of unqueued) yield stepOfFinished(situation, task);

  // Work that piles up unmerged is built on an ever older tree.
  if (unqueued.length > lanes && !hasRoomInQueue(situation, situation.checks)) return;
  const next = beginnings(situation, [...busy, ...finished]);
  const unfinished = begun.filter((task) => !finished.includes(task));
  for (const task of unfinished.filter(({ id }) => hasStarted(plan, id))) yield* next(task) ?? [];
  const { parallel, serial } = orderOf(plan.contract);
  for (const line of [parallel, serial]) {
    for (const task of line) {
      const steps = isFree(task) && !hasStarted(plan, task.id) ? next(task) : [];
      if (!steps) break;
      yield* steps;
    }
  }
  // A free lane does not wait for the checks of a more urgent task.
  for (const task of unfinished) yield* next(task) ?? [];
}

/**
 * Gives the step, if any, with which a task would go on, and nothing if there is no room for such a task. The checks
 * of those next in line are tried while the lanes are busy, so that no lane waits for that.
 */
function beginnings(
  situation: Situation,
  inFlight: readonly Task[],
): (task: Task) => (Step | NoAccount)[] | undefined {
  const { plan, running, holds, lanes } = situation;
  // The tasks of the serial lane may change the same files, so each begins from the merged work of the last.
  const isSerialFree =
    roomIn(situation, "serial_lane") > 0 &&
    !running.some(({ kind, task }) => kind === "settle" && !task.parallel_safe) &&
    !inFlight.some(({ id }) => !holds.has(id) && wasSerial(plan, progressOf(plan, id).finished?.id));
  const free = roomIn(situation, "lane");
  const reach = free + (hasFreeCheckSlot(situation) ? lanes : 0);
  let inLine = running.filter((step) => step.kind === "try" && !laneTakenBy(step)).length;
  return (task) => {
    const place = plan.policy.tasks?.[task.id]?.child ? "child" : placeOf(plan, task, situation.staff);
    if (place === "in_place" ? !isSerialFree : inLine >= reach && (free === 0 || isTryDue(plan, task)))
      return undefined;
    if (inFlight.some((other) => surfacesOverlap(task.touched_surface, other.touched_surface))) return [];
    if (place !== "in_place" && !holds.has(task.id)) inLine += 1;
    return [stepOfUnfinished(situation, task, place)];
  };
}

function stepOfFinished({ plan, staff, queue, tip }: Situation, task: Task): Step | NoAccount {
  const { finished, review } = progressOf(plan, task.id);
  const commit = finished?.commit;
  const isWanted = commit && isTaskReviewDue(plan, task.id, commit);
  // No reviewer is paid to read work that will go back anyway.
  if (!isWanted || !hasReviewer(plan, staff) || faultOfWork(plan, task, finished))
    return { kind: "integrate", task, onto: topOf(queue, tip) };
  const pick = reviewerFor(finished.account, review, staff);
  return pick instanceof NoAccount
    ? pick
    : { kind: "review", task, commit, isFinal: false, account: pick.account };
}

function stepOfUnfinished(
  { plan, staff }: Situation,
  task: Task,
  place: LaneKind | "child",
): Step | NoAccount {
  const tryStep = isTryDue(plan, task) ? ({ kind: "try", task, place } as const) : undefined;
  if (place === "child") return tryStep ?? { kind: "child", task };
  const pick = writerFor(plan, task, place, staff);
  if (pick instanceof NoAccount) return pick;
  const step = { kind: "work", task, place, account: pick.account } as const;
  return tryStep ?? (isTesterDue(plan, task) ? { ...step, isTester: true } : step);
}

function* finalReviewDue({ plan, staff, tip }: Situation): Generator<Step | NoAccount> {
  const task = plan.index.order.at(-1);
  if (!task || !isFinalReviewDue(plan, tip) || !hasReviewer(plan, staff)) return;
  const { finalReview, lastAuthor } = plan.history.stateOf(progressFold);
  const pick = reviewerFor(lastAuthor, finalReview, staff);
  yield pick instanceof NoAccount
    ? pick
    : { kind: "review", task, commit: tip, isFinal: true, account: pick.account };
}

function mayBegin(situation: Situation, step: Step): boolean {
  const { running, holds, checks } = situation;
  const [owner, lane] = [ownerOf(step), laneTakenBy(step)];
  if (holds.has(owner) || running.some((other) => ownerOf(other) === owner)) return false;
  if (lane && roomIn(situation, lane) === 0) return false;
  if (step.kind === "integrate") return hasRoomInQueue(situation, checks);
  // With nothing left to wait for, one launch is tried, so that its refusal is on record.
  return isAffordable(situation, step) || (running.length === 0 && holds.size === 0);
}

function roomIn({ running, lanes }: Situation, lane: Lane): number {
  return Math.max(
    0,
    (lane === "lane" ? lanes : 1) - running.filter((step) => laneTakenBy(step) === lane).length,
  );
}

function hasFreeCheckSlot({ running, checks }: Situation): boolean {
  return running.filter(runsChecks).length < checks;
}

function isAffordable({ plan, abilities, now }: Situation, step: Step): boolean {
  if (!hasAgent(step)) return true;
  const launch = {
    task: step.task.id,
    id: "next",
    verification: step.kind === "review",
    now: instantOf(now),
  };
  return !(admitDispatch(budgetOf(plan, abilities), { kind: "launch", ...launch }) instanceof Refusal);
}

/** Nothing can begin: wait if anything will change by itself, else park. */
function idle({ plan, running, holds, now, horizonMs }: Situation, shortages: readonly NoAccount[]): Move {
  const freeAt = ({ code, resetsAt }: NoAccount): number =>
    code === "accounts_leased" ? now + LEASE_LOOK_MS : Date.parse(resetsAt ?? "") || Infinity;
  const [why] = [...shortages].sort((a, b) => freeAt(a) - freeAt(b));
  const until = why && freeAt(why) < Infinity ? freeAt(why) : undefined;
  const endsSoon = why?.code === "accounts_leased" || why?.code === "accounts_paused";
  const isWorthWaiting = endsSoon || (until !== undefined && until - now <= horizonMs);
  if (running.length > 0) return { kind: "wait", until };
  if (isWorthWaiting) return { kind: "wait", until, why };
  return {
    kind: "park",
    needs: [...(why ? [needOfAccounts(why)] : []), ...holds.values(), ...needsOfContract(plan)],
  };
}
