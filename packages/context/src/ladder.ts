import { isControlled, type Task } from "@dwp/contract";
import { type Closure, closuresOf, type Plan } from "@dwp/ledger";
import { judgeCompletion } from "@dwp/ledger/internal";
import {
  attemptOf,
  controlPairsOf,
  invariantStandings,
  openPrerequisites,
  standingCompletion,
} from "@dwp/ledger/queries";
import { approvalRefusal, closingStep, EvidenceRefusal } from "@dwp/ledger/rules";
import { Refusal, type RefusalCode } from "@dwp/wire";
import type { NextAction } from "./types.ts";

/** The refusals of `complete` that only an amendment, or undoing work, can settle. */
const NEEDS_AUTHORITY = new Set<RefusalCode>([
  "no_check",
  "protected_path_changed",
  "out_of_scope",
  "tree_changed_during_run",
]);

/** The first thing that stands between the task and its completion. Last of all, it asks `complete`'s own rule. */
export async function nextActionOf(plan: Plan, task: Task): Promise<NextAction> {
  const unapproved = approvalRefusal(plan, "denied");
  if (unapproved) return { step: "approval", action: actionOf(unapproved) };
  const attempt = attemptOf(plan, task.id);
  if (!attempt) return startAction(plan, task);

  const complete = `dwp ledger complete --task ${task.id}`;
  if (standingCompletion(plan, task)) {
    return { step: "complete", action: `The task is done, and repeating this changes nothing: ${complete}` };
  }
  const closing = criteriaAction(plan, task, attempt.startSeq);
  if (closing) return closing;
  const judged = await judgeCompletion(withoutDueInvariants(plan, attempt.startSeq), task);
  if (judged instanceof Refusal) return refusalAction(judged);
  return { step: "complete", action: `Every criterion is closed. Complete the task: ${complete}` };
}

function startAction(plan: Plan, task: Task): NextAction {
  const open = openPrerequisites(plan, task);
  const first = open.length > 0 ? `Finish ${open.join(", ")} first, then start` : "Start";
  return { step: "start", action: `${first} the task: dwp ledger start --task ${task.id}` };
}

function criteriaAction(plan: Plan, task: Task, startSeq: number): NextAction | undefined {
  const open = closuresOf(plan, task).filter(({ satisfied }) => !satisfied);
  const blocked = open.filter((closure) => closure.blocked);
  if (blocked.length > 0) {
    const reasons = blocked.map(({ criterion, mechanism }) => `${criterion} is ${mechanism}`).join("; ");
    return { step: "authority", action: `${reasons}. Remove the cause, or ask a person: dwp escalate` };
  }
  const uncontrolled = open.filter((closure) => lacksControl(plan, closure, startSeq));
  const [first] = uncontrolled.length > 0 ? uncontrolled : open;
  if (!first) return undefined;
  const idsOf = (closures: Closure[]): string[] => [...new Set(closures.map(({ criterion }) => criterion))];
  const lead = `${first.criterion} is ${first.mechanism}. Do the work, then:`;
  if (uncontrolled.length === 0) {
    return { step: "evidence", action: `${lead} ${closingStep(plan, task, first)}`, criteria: idsOf(open) };
  }
  const control = closingStep(plan, task, { ...first, needs: "control" });
  return { step: "control", action: `${lead} ${control}`, criteria: idsOf(uncontrolled) };
}

/** Where both the gate and the control are lacking, a closure names the gate. The next action is the control. */
function lacksControl(plan: Plan, { criterion, needs }: Closure, startSeq: number): boolean {
  const declared = plan.index.criteria.get(criterion);
  const pair = controlPairsOf(plan, criterion).at(-1);
  const hasPair = pair?.verdict === "discriminating" && pair.seq > startSeq;
  return needs === "control" || (declared !== undefined && isControlled(declared) && !hasPair);
}

/** `complete` runs an invariant's check itself, so one that has not run yet is no obstacle. */
function withoutDueInvariants(plan: Plan, startSeq: number): Plan {
  const invariants = invariantStandings(plan, startSeq)
    .filter(({ check, state }) => check === undefined || state === "fail")
    .map(({ id, statement }) => ({ id, statement }));
  return { ...plan, contract: { ...plan.contract, invariants } };
}

function refusalAction(refusal: Refusal): NextAction {
  const action = actionOf(refusal);
  if (NEEDS_AUTHORITY.has(refusal.code)) return { step: "authority", action };
  if (!(refusal instanceof EvidenceRefusal)) return { step: "evidence", action };
  return {
    step: refusal.evidence === "control" ? "control" : "evidence",
    action,
    criteria: [refusal.criterion],
  };
}

function actionOf({ message, next }: Refusal): string {
  return `${message.replace(/\.$/, "")}. Next: ${next}`;
}
