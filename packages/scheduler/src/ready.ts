import { schedulingOf, type Task } from "@dwp/contract";
import { surfacesOverlap } from "@dwp/io";
import { closuresOf, openEscalations, type Plan } from "@dwp/ledger";
import { approvalsOf, hasStarted, isTaskDone, openPrerequisites } from "@dwp/ledger/queries";

export interface ReadyTask {
  readonly task: string;
  readonly rank: number;
  readonly waiting_since_seq: number;
  readonly waiting_events: number;
  readonly priority_boost: boolean;
  readonly aging: { readonly threshold: string; readonly waiting_since_seq: number } | null;
}

/** The unfinished tasks that can be worked on now, started ones included, longest wait first. */
export function readyTasks(plan: Plan): ReadyTask[] {
  const threshold = schedulingOf(plan.contract).starvation_threshold_events;
  return plan.contract.tasks
    .filter(readinessIn(plan))
    .map((task) => ({ task: task.id, since: waitingSince(plan, task) }))
    .sort((a, b) => a.since - b.since)
    .map(({ task, since }, index) => {
      const waited = Math.max(0, plan.history.head.lastSeq - since);
      const isStarved = waited >= threshold;
      return {
        task,
        rank: index + 1,
        waiting_since_seq: since,
        waiting_events: waited,
        priority_boost: isStarved,
        aging: isStarved ? { threshold: String(threshold), waiting_since_seq: since } : null,
      };
    });
}

/** Says of a task whether it can be worked on now. */
export function readinessIn(plan: Plan): (task: Task) => boolean {
  const blocked = new Set(openEscalations(plan).map(({ task }) => task));
  return (task) =>
    task.gate_intent.length > 0 &&
    !blocked.has(task.id) &&
    !isTaskDone(plan, task) &&
    openPrerequisites(plan, task).length === 0;
}

/** Another task that is under way and may touch the same files. */
export function rivalOf(plan: Plan, task: Task): Task | undefined {
  return plan.contract.tasks.find(
    (other) =>
      other !== task &&
      hasStarted(plan, other.id) &&
      !isTaskDone(plan, other) &&
      surfacesOverlap(task.touched_surface, other.touched_surface),
  );
}

function waitingSince(plan: Plan, { prerequisites }: Task): number {
  return prerequisites
    .flatMap((id) => closuresOf(plan, plan.index.tasks.get(id) as Task))
    .reduce((latest, { run }) => Math.max(latest, run?.seq ?? 0), approvalsOf(plan).at(-1)?.seq ?? 1);
}
