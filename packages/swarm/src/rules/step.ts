import type { LaneKind } from "@dwp/cluster/internal";
import type { Task } from "@dwp/contract";
import type { Account } from "@dwp/pool";

export interface WorkStep {
  readonly kind: "work";
  readonly task: Task;
  readonly place: LaneKind;
  readonly account: Account;
}

export interface ReviewStep {
  readonly kind: "review";
  /** The Final Review is recorded under the plan's last task. */
  readonly task: Task;
  readonly isFinal: boolean;
  readonly commit: string;
  readonly account: Account;
}

/** `conclude` finishes with an agent that has ended. `start` and `child` serve a task that stands for a child plan. */
export interface PlainStep {
  readonly kind: "integrate" | "conclude" | "start" | "child";
  readonly task: Task;
}

/** Something that a lead does for one task. Steps tell each other nothing, except through the plan's records. */
export type Step = WorkStep | ReviewStep | PlainStep;

/** What a step takes up while it runs. */
export type Slot = "lane" | "serial_lane" | "gate";

export function slotOf(step: Step): Slot {
  if (step.kind === "integrate" || step.kind === "start") return "gate";
  return step.kind === "work" && step.place === "in_place" ? "serial_lane" : "lane";
}

export function hasAgent(step: Step): step is WorkStep | ReviewStep {
  return step.kind === "work" || step.kind === "review";
}
