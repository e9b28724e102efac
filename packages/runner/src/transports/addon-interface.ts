/* What a third party's `transport.js` is given, and gives back. A later release may only add optional fields. */
import type { Account, AgentRole, AgentStatus, Tokens } from "@dwp/pool";

export interface TransportJob {
  /** As the person declared it. */
  readonly account: Account;
  readonly brief: string;
  /** The checkout in which the agent's work must be when `run` ends. */
  readonly cwd: string;
  /** For the agent: it holds the account's variables, and `DWP_PLAN`, `DWP_TASK` and `DWP_DEPTH`. */
  readonly env: NodeJS.ProcessEnv;
  readonly readOnly: boolean;
  readonly role: AgentRole;
  /** What the plan lets a writer run besides everyday commands: programs, or the first words of commands. */
  readonly commandClasses: readonly string[];
  /** Folders outside `cwd` that a writer also needs. */
  readonly extraDirs: readonly string[];
  readonly network: boolean;
  /** dwp keeps the time. */
  readonly timeoutSeconds: number;
  /** Aborts on a stop or a timeout, shortly before the process and all that it started are killed. */
  readonly signal: AbortSignal;
}

export interface TransportResult {
  /** `unavailable`: the agent could not start, through no fault of the work. */
  readonly status: AgentStatus;
  /** The agent's last message. A reviewer's holds its verdict. */
  readonly text?: string | undefined;
  /** Why it did not finish. */
  readonly reason?: string | undefined;
  readonly tokens?: Tokens | undefined;
  readonly costUsd?: number | undefined;
  /** When a usage limit ends, as an ISO 8601 time. */
  readonly resetsAt?: string | undefined;
}

/** The default export of `transport.js`. */
export interface AddonTransport {
  readonly interface: 1;
  run(job: TransportJob): Promise<TransportResult>;
}
