/* The lead's whole policy: from the records and what is running, the one thing to do next. It does no I/O. */
import type { Abilities } from "@dwp/config";
import type { Task } from "@dwp/contract";
import { surfacesOverlap } from "@dwp/io";
import { isPlanComplete, openEscalations, type Plan } from "@dwp/ledger";
import { hasStarted, isCircumstance } from "@dwp/ledger/queries";
import type { Question } from "@dwp/mail/internal";
import { NoAccount } from "@dwp/pool";
import { admitDispatch } from "@dwp/resources";
import { readyTasks } from "@dwp/scheduler";
import { instantOf, Refusal } from "@dwp/wire";
import { faultOfWork } from "./faults.ts";
import { needOfAccounts, needsOfContract } from "./needs.ts";
import { progressFold, progressOf } from "./progress.ts";
import { isFinalReviewDue, isReviewDue } from "./reviews.ts";
import { unconcludedRuns, wasSerial } from "./runs.ts";
import { budgetOf } from "./setbacks.ts";
import { hasReviewer, placeOf, reviewerFor, type Staff, writerFor } from "./staffing.ts";
import { hasAgent, type Slot, type Step, slotOf } from "./step.ts";
import { REVIEW_TOPIC } from "./topics.ts";

export interface Situation {
  readonly plan: Plan;
  /** The head of the plan's branch. */
  readonly tip: string;
  readonly running: readonly Step[];
  /** By task: why its last step could not go ahead. A hold lasts until another step has got somewhere. */
  readonly holds: ReadonlyMap<string, Question>;
  readonly staff: Staff;
  readonly abilities: Abilities;
  /** The successors that are standing by, in order. */
  readonly standbys: readonly string[];
  readonly lanes: number;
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
  | { readonly kind: "park"; readonly needs: readonly Question[] };

/** Another plan's lease ends with no event that we could hear. */
const LEASE_LOOK_MS = 2000;

export function nextMove(situation: Situation): Move {
  const { plan, running, standbys } = situation;
  if (standbys[0] && isOwnAccountCritical(situation.staff)) return { kind: "hand_over", to: standbys[0] };
  const [unconcluded] = conclusionsDue(situation);
  if (unconcluded) return { kind: "begin", step: unconcluded };
  const isHalted = openEscalations(plan).some(
    ({ task, topic }) => !task && !isCircumstance(topic) && topic !== REVIEW_TOPIC,
  );
  if (isHalted) return running.length > 0 ? { kind: "wait" } : { kind: "park", needs: [] };

  const isComplete = running.length === 0 && isPlanComplete(plan);
  const shortages: NoAccount[] = [];
  for (const due of isComplete ? finalReviewDue(situation) : stepsDue(situation)) {
    if (due instanceof NoAccount) shortages.push(due);
    else if (mayBegin(situation, due)) return { kind: "begin", step: due };
  }
  const isStuck = shortages.length > 0 || situation.holds.size > 0;
  return isComplete && !isStuck ? { kind: "finish" } : idle(situation, shortages);
}

function isOwnAccountCritical({ accounts, reserved }: Staff): boolean {
  return accounts.some(
    ({ account, capacity }) => account.name === reserved && capacity.verdict === "critical",
  );
}

/** A run is left unconcluded by a crash, or by a git that failed. It needs no slot, as its agent has ended. */
function conclusionsDue({ plan, running, holds }: Situation): Step[] {
  return unconcludedRuns(plan).flatMap(({ task: id }) => {
    const task = plan.index.tasks.get(id);
    const isDue = task && !holds.has(id) && !running.some((step) => step.task.id === id);
    return isDue ? { kind: "conclude", task } : [];
  });
}

/** What each ready task needs next. Work that is nearest to being done comes first. */
function* stepsDue(situation: Situation): Generator<Step | NoAccount> {
  const { plan, running, holds } = situation;
  const busy = new Set(running.map(({ task }) => task.id));
  // A task is done in the journal a moment before it has been published and its lane cleared.
  const ready = readyTasks(plan)
    .map(({ task }) => plan.index.tasks.get(task) as Task)
    .filter(({ id, prerequisites }) => ![id, ...prerequisites].some((one) => busy.has(one)));
  const finished = ready.filter(({ id }) => progressOf(plan, id).finished);
  for (const task of finished) yield stepOfFinished(situation, task);

  // Work that piles up unmerged is built on an ever older tree.
  if (finished.length > situation.lanes && !hasRoom(situation, "gate")) return;
  const inFlight = [...running.map(({ task }) => task), ...finished];
  // The tasks of the serial lane may change the same files, so each begins from the merged work of the last.
  const isSerialFree =
    hasRoom(situation, "serial_lane") &&
    !inFlight.some(({ id }) => !holds.has(id) && wasSerial(plan, progressOf(plan, id).finished?.id));
  if (!isSerialFree && !hasRoom(situation, "lane")) return;
  const unfinished = ready.filter((task) => !finished.includes(task));
  const startedFirst = (a: Task, b: Task): number =>
    Number(hasStarted(plan, b.id)) - Number(hasStarted(plan, a.id));
  for (const task of unfinished.sort(startedFirst)) {
    const due = stepOfUnfinished(situation, task);
    const isPossible =
      due instanceof NoAccount ||
      (slotOf(due) === "serial_lane" ? isSerialFree : hasRoom(situation, slotOf(due)));
    if (isPossible && !inFlight.some((other) => surfacesOverlap(task.touched_surface, other.touched_surface)))
      yield due;
  }
}

function stepOfFinished({ plan, staff }: Situation, task: Task): Step | NoAccount {
  const { finished, review } = progressOf(plan, task.id);
  const commit = finished?.commit;
  const isWanted = commit && plan.policy.review !== "final" && isReviewDue(review, commit);
  // No reviewer is paid to read work that will go back anyway.
  if (!isWanted || !hasReviewer(plan, staff) || faultOfWork(plan, task, finished))
    return { kind: "integrate", task };
  const pick = reviewerFor(finished.account, review, staff);
  return pick instanceof NoAccount
    ? pick
    : { kind: "review", task, commit, isFinal: false, account: pick.account };
}

function stepOfUnfinished({ plan, staff }: Situation, task: Task): Step | NoAccount {
  if (plan.policy.tasks?.[task.id]?.child)
    return { kind: hasStarted(plan, task.id) ? "child" : "start", task };
  const place = placeOf(plan, task, staff);
  const pick = writerFor(plan, task, place, staff);
  return pick instanceof NoAccount ? pick : { kind: "work", task, place, account: pick.account };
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
  const { running, holds } = situation;
  if (!hasRoom(situation, slotOf(step)) || holds.has(step.task.id)) return false;
  // With nothing left to wait for, one launch is tried, so that its refusal is on record.
  return isAffordable(situation, step) || (running.length === 0 && holds.size === 0);
}

function hasRoom({ running, lanes }: Situation, slot: Slot): boolean {
  // Each candidate is made from the head of the plan's branch, so a second one would be out of date before it passed.
  const limits: Record<Slot, number> = { lane: lanes, serial_lane: 1, gate: 1 };
  return running.filter((step) => slotOf(step) === slot).length < limits[slot];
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
  const isWorthWaiting = why?.code === "accounts_leased" || (until !== undefined && until - now <= horizonMs);
  if (running.length > 0) return { kind: "wait", until };
  if (isWorthWaiting) return { kind: "wait", until, why };
  return {
    kind: "park",
    needs: [...(why ? [needOfAccounts(why)] : []), ...holds.values(), ...needsOfContract(plan)],
  };
}
