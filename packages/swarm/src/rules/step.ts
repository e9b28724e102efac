import type { LaneKind } from "@dwp/cluster/internal";
import type { Task } from "@dwp/contract";
import type { SuiteRun } from "@dwp/ledger/internal";
import type { Account } from "@dwp/pool";

export interface WorkStep {
  readonly kind: "work";
  readonly task: Task;
  readonly place: LaneKind;
  readonly account: Account;
  /** The agent writes the task's hidden tests, and none of its work. */
  readonly isTester?: true;
}

export interface ReviewStep {
  readonly kind: "review";
  /** The Final Review is recorded under the plan's last task. */
  readonly task: Task;
  readonly isFinal: boolean;
  readonly commit: string;
  readonly account: Account;
}

type TaskStep =
  | WorkStep
  | ReviewStep
  /** Runs the task's checks before any work. */
  | { readonly kind: "try"; readonly task: Task; readonly place: LaneKind | "child" }
  /** Merges finished work onto the top of the queue, and gates it there. */
  | { readonly kind: "integrate"; readonly task: Task; readonly onto: string }
  /** Lands the head of the queue, or sends it back. */
  | { readonly kind: "settle"; readonly task: Task }
  /** Opens a done task again, because its merge broke the suite. */
  | { readonly kind: "reopen"; readonly task: Task; readonly broken: SuiteRun }
  /** `conclude` finishes with an agent that has ended. `child` serves a task that stands for a child plan. */
  | { readonly kind: "conclude" | "child"; readonly task: Task };

/** Runs the suite, or every task's checks, on a commit. */
interface PlanStep {
  readonly kind: "suite" | "rerun";
  readonly task?: undefined;
  readonly commit: string;
}

/** Something that a lead does. Steps tell each other nothing, except through the plan's records and the queue. */
export type Step = TaskStep | PlanStep;

/** The name under which a step holds workspaces, and waits. No task's id is a step's kind. */
export function ownerOf({ task, kind }: Step): string {
  return task?.id ?? kind;
}

export type Lane = "lane" | "serial_lane";

/** What a step takes up while it runs. A serial task has its lane from its first check on, so that none overtakes it. */
export function laneTakenBy(step: Step): Lane | undefined {
  if ("place" in step && step.place === "in_place") return "serial_lane";
  return ["work", "review", "conclude", "child"].includes(step.kind) ? "lane" : undefined;
}

export function runsChecks({ kind }: Step): boolean {
  return ["try", "integrate", "suite", "rerun"].includes(kind);
}

export function hasAgent(step: Step): step is WorkStep | ReviewStep {
  return step.kind === "work" || step.kind === "review";
}
