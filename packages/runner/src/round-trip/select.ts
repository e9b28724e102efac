import { type Delegation, delegationNamed, delegationsOf, isOpen } from "@dwp/delegation";
import { readRun } from "@dwp/delegation/internal";
import type { Plan } from "@dwp/ledger";
import { findTask } from "@dwp/ledger/queries";
import { orThrow, Refusal } from "@dwp/wire";
import { keptPath } from "../runs/kept.ts";

export interface Selector {
  /** A delegation's id; failing that, a task's. */
  readonly id?: string;
  readonly task?: string;
  /** `open`: one to wait for or cancel. `work`: one whose worktree is to be merged. */
  readonly wanted: "open" | "work";
}

/** The delegation with that id; else those, of the task if given, that still need attention; else the newest. */
export function selectDelegations(plan: Plan, { id, task, wanted }: Selector): Delegation[] {
  const namesTask =
    id !== undefined && !delegationNamed(plan, id) && !(findTask(plan, id) instanceof Refusal);
  if (namesTask && task === undefined) return selectDelegations(plan, { task: id, wanted });
  const taskId = task === undefined ? undefined : orThrow(findTask(plan, task)).id;
  const isOfTask = (one: Delegation): boolean => one.task === (taskId ?? one.task);
  if (id !== undefined) {
    const named = delegationNamed(plan, id);
    if (named && isOfTask(named)) return [named];
    throw none(`delegation ${id}`, taskId);
  }
  const all = delegationsOf(plan).filter(
    (one) => isOfTask(one) && (wanted === "open" || one.launch?.worktree),
  );
  // Of a task's work only the newest counts: an earlier try that was passed over is merged by its id alone.
  const newest = [...new Map(all.map((one) => [one.task, one])).values()];
  const pending =
    wanted === "open" ? all.filter(isOpen) : newest.filter((one) => keptPath(readRun(plan, one.id)));
  if (all.length > 0) return pending.length > 0 ? pending : all.slice(-1);
  throw none(wanted === "open" ? "delegation" : "writing delegation", taskId);
}

function none(what: string, task: string | undefined): Refusal {
  const message = `There is no ${what}${task ? ` of ${task}` : ""}.`;
  return new Refusal({ code: "unknown_delegation", message, next: "dwp delegate list" });
}
