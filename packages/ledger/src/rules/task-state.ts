import type { Task } from "@dwp/contract";
import type { Plan } from "../plans/open.ts";
import { mergesFold, type TaskMerge } from "../records/merges.ts";
import type { Escalation } from "../records/types.ts";
import { criterionKey } from "../records/vocabulary.ts";
import { closuresOf } from "./closure.ts";
import { standingCompletion } from "./window.ts";

/** `blocked` is an unanswered escalation; `waiting` is an unfinished prerequisite. */
export type TaskState = "waiting" | "ready" | "in_progress" | "blocked" | "done";

export function isTaskDone(plan: Plan, task: Task): boolean {
  const attempt = plan.records.attempts.get(task.id);
  if (!attempt || plan.records.blocker?.task === task.id) return false;
  if (attempt.ours) return standingCompletion(plan, task) !== undefined;
  return closuresOf(plan, task).every(({ satisfied }) => satisfied);
}

/** In contract order. */
export function doneTasks(plan: Plan): Task[] {
  return plan.contract.tasks.filter((task) => isTaskDone(plan, task));
}

/** Those that are not done, in contract order. */
export function openTasks(plan: Plan): Task[] {
  return plan.contract.tasks.filter((task) => !isTaskDone(plan, task));
}

/** Every task's state, in contract order. */
export function taskStates(plan: Plan): Map<string, TaskState> {
  const { tasks } = plan.contract;
  const done = new Set(doneTasks(plan).map(({ id }) => id));
  const blocked = new Set(openEscalations(plan).map(({ task }) => task));
  const stateOf = ({ id, prerequisites }: Task): TaskState => {
    if (done.has(id)) return "done";
    if (blocked.has(id)) return "blocked";
    if (plan.records.attempts.has(id)) return "in_progress";
    return prerequisites.every((prerequisite) => done.has(prerequisite)) ? "ready" : "waiting";
  };
  return new Map(tasks.map((task) => [task.id, stateOf(task)]));
}

/** Oldest first. The plan must have been opened with `mergesFold`. */
export function mergesOfDoneTasks(plan: Plan): TaskMerge[] {
  return [...plan.history.stateOf(mergesFold).values()].filter(({ task: id, isAccepted }) => {
    const task = plan.index.tasks.get(id);
    return isAccepted && task !== undefined && isTaskDone(plan, task);
  });
}

export function isPlanComplete(plan: Plan): boolean {
  return plan.contract.tasks.every((task) => isTaskDone(plan, task));
}

export function openPrerequisites(plan: Plan, task: Task): string[] {
  return task.prerequisites.filter((id) => !isTaskDone(plan, plan.index.tasks.get(id) as Task));
}

export function openEscalations({ records }: Plan): Escalation[] {
  return [...records.escalations.values()].filter(({ answer }) => !answer);
}

export function openDelegations({ records }: Plan, taskId: string): string[] {
  return [...records.delegations].flatMap(([id, { task, state }]) =>
    task === taskId && state === "launched" ? [id] : [],
  );
}

/** A check that has never failed may be one that cannot. */
export function hasBeenSeenToFail(plan: Plan, criterion: string, check: string): boolean {
  return plan.records.failedChecks.has(criterionKey(plan, criterion, check));
}
