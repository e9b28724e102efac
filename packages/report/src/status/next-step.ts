import { isRunnable, type Task } from "@dwp/contract";
import { hasWaitingPacket } from "@dwp/handoff";
import { closuresOf, isPlanComplete, openEscalations, type Plan } from "@dwp/ledger";
import { liftingStep } from "@dwp/ledger/internal";
import { hasStarted, isCircumstance } from "@dwp/ledger/queries";
import { approvalRefusal, closingStep, recordsRefusal } from "@dwp/ledger/rules";
import { awaitingIntegration } from "@dwp/runner";
import { readyTasks } from "@dwp/scheduler";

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

/** The one thing to do next. A task under way comes before a new one. */
export function nextStepOf(plan: Plan): NextStep {
  if (plan.history.badLines.length > 0) return { step: "dwp ledger repair" };
  const unapproved = approvalRefusal(plan, "error");
  if (unapproved) return { step: unapproved.next };
  if (isPlanComplete(plan)) return { step: "dwp verify --complete --rerun" };

  const escalations = openEscalations(plan);
  const asked = escalations.find(({ topic }) => !isCircumstance(topic));
  if (escalations.length > 0 && !asked) return { step: "When what parked the run is over: dwp run" };

  const ready = readyTasks(plan).map(({ task }) => plan.index.tasks.get(task) as Task);
  const task = ready.find(({ id }) => hasStarted(plan, id)) ?? ready[0];
  if (task) return { task, step: stepOfTask(plan, task).step };
  if (asked?.resolver && plan.records.blocker) return { step: liftingStep(plan.records.blocker) };
  if (asked) return { step: `A person answers: dwp answer --seq ${asked.seq} "THE ANSWER"` };
  return {
    step: "No task can be worked on as the plan stands. Amend it: edit its YAML, then dwp approve",
  };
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
