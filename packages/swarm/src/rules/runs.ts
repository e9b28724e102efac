/* The runs that a lead launches. */
import { type Delegation, delegationNamed, delegationsOf, isOpen, isWriter } from "@dwp/delegation";
import type { Plan } from "@dwp/ledger";
import { isLeadsRun } from "@dwp/ledger/internal";
import { sha256 } from "@dwp/wire";
import { progressFold } from "./progress.ts";

const LONGEST_STEM = 56;

/** `T-api.3`: it is also the agent's pane, so that a successor is never taken for its predecessor. */
export function nextRunId(plan: Plan, task: string): string {
  const stem = stemOf(task);
  let count = 1;
  while (delegationNamed(plan, `${stem}.${count}`)) count += 1;
  return `${stem}.${count}`;
}

/** The lead's runs that it has not finished with: their agents may be at work, or their work not yet taken in. */
export function unconcludedRuns(plan: Plan): Delegation[] {
  const { concluded } = plan.history.stateOf(progressFold);
  return delegationsOf(plan).filter(
    (one) => (isWriter(one) ? !concluded.has(one.id) : isOpen(one)) && isLeadsRun(one.id),
  );
}

/** Whether the run was in the serial lane, where its task's surface did not bind it. */
export function wasSerial(plan: Plan, id: string | undefined): boolean {
  const run = id === undefined ? undefined : delegationNamed(plan, id);
  return run !== undefined && run.launch === undefined;
}

function stemOf(task: string): string {
  return task.length > LONGEST_STEM ? `${task.slice(0, LONGEST_STEM - 8)}${sha256(task).slice(0, 8)}` : task;
}
