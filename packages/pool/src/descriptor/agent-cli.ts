import type { Launch } from "./launch.ts";
import type { OutputFormat } from "./output.ts";
import type { Reading } from "./quota.ts";
import type { AgentSetup } from "./setup.ts";

/** All that dwp knows of one agent CLI. No part is optional: one that does not apply is stated as null. */
export interface AgentCli {
  readonly launch: Launch;
  readonly output: OutputFormat;
  readonly login: Login;
  /** Reads the quota from the CLI's own records in its login folder. Null if it reports quota only in its output, or never. */
  readonly storedQuota: ((loginFolder: string) => Reading | undefined) | null;
  /** What `dwp init --agent` writes. Null if dwp only starts the CLI. */
  readonly setup: AgentSetup | null;
}

/** What tells one login of a CLI from another, and so which accounts share leases and limits. */
export interface Login {
  /** The variable that moves the login's folder, and its usual place under the home folder. */
  readonly folder: { readonly variable: string; readonly usual: string } | null;
  /** What the person does to log in. */
  readonly advice: string;
  /** Only one agent at a time may use a login. */
  readonly isExclusive: boolean;
  /** A variable that the CLI sets in the shells that it starts. */
  readonly shellMarker: string | null;
  /** agentkit can manage its logins. */
  readonly isInAgentkit: boolean;
}
