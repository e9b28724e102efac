/* What a lead tells its caller. */
import type { Escalation } from "@dwp/ledger";
import type { Verification } from "@dwp/outcomes";

export interface RunEvent {
  readonly kind:
    | "lead"
    | "notice"
    | "check"
    | "launch"
    | "turn"
    | "handoff"
    | "message"
    | "review"
    | "gate"
    | "retry"
    | "escalation"
    | "done"
    | "verify";
  readonly task?: string;
  /** For people. It may hold words of agents. */
  readonly text: string;
}

export type RunResult = RunOutcome & {
  /** The ref that holds the work, if the plan's branch could not be moved because the person is using it. */
  readonly standIn?: string;
};

type RunOutcome =
  | { readonly outcome: "done"; readonly verification: Verification }
  | { readonly outcome: "handed_over"; readonly to: string }
  /** Nothing can go on until a person acts, or an account resets. */
  | { readonly outcome: "parked"; readonly needs: readonly Escalation[] }
  | { readonly outcome: "stopped" }
  /** A standby was never called on: its lead finished, parked or stopped. */
  | { readonly outcome: "released" };
