import { isRunnable, type Task } from "@dwp/contract";
import { hasWaitingPacket } from "@dwp/handoff";
import { closuresOf, type Escalation, isPlanComplete, openEscalations, type Plan } from "@dwp/ledger";
import { isClosed } from "@dwp/ledger/folder";
import { isLeadsRun, liftingStep, openPlanCriteria, planCriterionStep } from "@dwp/ledger/internal";
import {
  attemptOf,
  declaredPoolOf,
  hasStarted,
  isCircumstance,
  landingOf,
  lastStartSeqOf,
  latestDelegationOf,
  planReviewOf,
} from "@dwp/ledger/queries";
import { approvalRefusal, closingStep, recordsRefusal } from "@dwp/ledger/rules";
import { STOP_TOPIC } from "@dwp/mail/internal";
import { awaitingIntegration } from "@dwp/runner";
import { readyTasks } from "@dwp/scheduler";
import type { LeadSummary } from "./lead.ts";

export interface NextStep {
  /** The task that the step belongs to, if any. */
  readonly task?: Task;
  /** A command, or a sentence that ends in one. */
  readonly step: string;
}

export interface TaskStep {
  readonly step: string;
  /** The step judges the work, by a check or a sign-off, so the work comes first. */
  readonly followsWork: boolean;
}

/** The one thing to do next. A task under way comes before a new one. `lead` is the plan's, unless that is the caller. */
export function nextStepOf(plan: Plan, lead?: LeadSummary): NextStep {
  if (lead) return { step: stepUnder(lead, plan) };
  if (plan.history.badLines.length > 0) return { step: "dwp ledger repair" };
  const unapproved = approvalRefusal(plan, "error");
  if (unapproved) return { step: unapproved.next };
  if (isPlanComplete(plan)) return { step: lastStepOf(plan, "dwp report") };

  const escalations = openEscalations(plan);
  const asked = awaitedOf(escalations);
  if (escalations.length > 0 && escalations.every(({ topic }) => topic === "stopped"))
    return { step: "dwp run" };
  if (escalations.length > 0 && !asked) return { step: "When what parked the run is over: dwp run" };

  const ready = readyTasks(plan).map(({ task }) => plan.index.tasks.get(task) as Task);
  const task = ready.find(({ id }) => hasStarted(plan, id)) ?? ready[0];
  if (task) return { task, step: isLeadsWork(plan, task) ? "dwp run" : stepOfTask(plan, task).step };
  if (asked?.resolver && asked.task)
    return { step: liftingStep({ task: asked.task, resolver: asked.resolver }) };
  if (asked) return { step: answering(asked) };
  return {
    step: "No task can be worked on as the plan stands. Amend it: edit its YAML, then dwp approve",
  };
}

/** For a complete plan. `afterRun` is the step once a run has verified it, and before it is landed. */
export function lastStepOf(plan: Plan, afterRun: string): string {
  const [criterion] = openPlanCriteria(plan);
  if (criterion) return planCriterionStep(criterion);
  const landing = landingOf(plan);
  if (landing?.kind === "failed") return "dwp run";
  if (landing && isClosed(plan.dir)) return "Nothing: it is landed and closed.";
  if (landing) return landing.url ? "Once the pull request is merged: dwp plans close" : "dwp plans close";
  if (!plan.contract.tasks.some((task) => isLeadsWork(plan, task))) return "dwp verify --complete --rerun";

  const open = openEscalations(plan);
  const asked = awaitedOf(open);
  if (asked) return answering(asked);
  // A run records its Final Review, or the lack of one, and then runs every check on the result.
  const isReviewed = (planReviewOf(plan)?.seq ?? 0) > (lastStartSeqOf(plan) ?? 0);
  return isReviewed && open.length === 0 ? afterRun : "dwp run";
}

/** Then its work is on the plan's branches, where `dwp done` would not see it. The serial lane records no delegation. */
function isLeadsWork(plan: Plan, { id }: Task): boolean {
  const delegation = latestDelegationOf(plan, id);
  return attemptOf(plan, id)?.byAgent === true && (!delegation || isLeadsRun(delegation.id));
}

/** Only the lead may work on the plan. Others may approve, answer and watch. */
function stepUnder({ name, liveness }: LeadSummary, plan: Plan): string {
  if (liveness === "gone")
    return `${name} is gone. To go on: ${declaredPoolOf(plan) ? "dwp run" : "dwp lead takeover --pane NAME"}`;
  const unapproved = approvalRefusal(plan, "error");
  if (unapproved) return unapproved.next;
  const asked = awaitedOf(openEscalations(plan));
  return asked ? answering(asked) : `Leave the work to ${name}. To watch it: dwp status --watch, or dwp ui`;
}

/** The other escalations wait for the next run, or for `dwp redo`. */
export function isQuestion(topic: string | undefined): boolean {
  return !isCircumstance(topic) && topic !== STOP_TOPIC;
}

/** What the person is to deal with first. */
function awaitedOf(open: readonly Escalation[]): Escalation | undefined {
  return open.find(({ topic }) => isQuestion(topic)) ?? open.find(({ topic }) => topic === STOP_TOPIC);
}

function answering({ seq, task, topic }: Escalation): string {
  return topic === STOP_TOPIC
    ? `When it may go on: dwp redo ${task}`
    : `A person answers: dwp answer --seq ${seq} "THE ANSWER"`;
}

export function stepOfTask(plan: Plan, task: Task): TaskStep {
  const now = (step: string): TaskStep => ({ step, followsWork: false });
  if (!hasStarted(plan, task.id)) return now(`dwp start ${task.id}`);
  const unmerged = awaitingIntegration(plan, task.id);
  if (unmerged) return now(`dwp delegate integrate ${unmerged}`);
  if (hasWaitingPacket(plan, task.id))
    return now(`Whoever takes it over runs: dwp handoff accept --task ${task.id} --pane NAME`);

  const open = closuresOf(plan, task).filter(({ satisfied }) => !satisfied);
  const hasCheckToRun = open.some(({ needs }) => needs === "gate" || needs === "control");
  const refusal = recordsRefusal(plan, task);
  if (refusal && !hasCheckToRun) {
    const [first] = open;
    if (!first) return now(refusal.next);
    const needsSignoff = !isRunnable(plan.index.criteria.get(first.criterion));
    return { step: closingStep(plan, task, first), followsWork: needsSignoff };
  }
  return refusal?.code === "delegation_open"
    ? now(refusal.next)
    : { step: `dwp done ${task.id}`, followsWork: true };
}
