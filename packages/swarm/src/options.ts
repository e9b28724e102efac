import type { Plan } from "@dwp/ledger";
import type { Candidate } from "@dwp/pool";
import type { Live } from "@dwp/runner/internal/watch";
import type { RunEvent } from "./rules/results.ts";
import type { Step } from "./rules/step.ts";

export interface RunOptions {
  /** The name under which this process leads. */
  readonly name: string;
  /** The command that starts dwp, with which child plans are run. */
  readonly self: readonly string[];
  readonly lanes?: number;
  /** How many checks may run at once. Default: `lanes`. */
  readonly checks?: number;
  /** Wait as a successor, and lead only when the lead is handed over or lost. */
  readonly standby?: boolean;
  /** An account for the serial lane, whose capacity the lead watches as its own. */
  readonly account?: string;
  /** `file` or an etcd URL. Default: `DWP_STORE`, else the store that the plan remembers. */
  readonly store?: string;
  /** The git remote to which the plan is published, and through which workers and standbys get it. */
  readonly remote?: string;
  /** How long to wait for a spent pool's nearest reset. Default: 0. */
  readonly horizonSeconds?: number;
  /** Never switches the person's checkout to the result. Default: the setting `run.stay`. */
  readonly stay?: boolean;
  /** Stops the run. Work in hand is saved, and a waiting standby gets the lead. */
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: RunEvent) => void;
  /** Called soon after the lead has looked at the plan, for a live view. */
  readonly onView?: (view: RunView) => void;
}

export interface RunView {
  readonly plan: Plan;
  readonly epoch: number;
  readonly running: readonly { readonly step: Step; readonly since: number }[];
  readonly accounts: readonly Candidate[];
  readonly standbys: readonly string[];
  /** The same, as other processes see it. */
  readonly live: Live;
}
