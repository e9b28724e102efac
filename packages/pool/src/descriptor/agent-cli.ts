import type { Env } from "../account/environment.ts";
import type { Launch } from "./launch.ts";
import type { OutputFormat, Transcript } from "./output.ts";
import type { Reading } from "./quota.ts";
import type { AgentSetup } from "./setup.ts";

/** All that dwp knows of one agent CLI. No part is optional: one that does not apply is stated as null. */
export interface AgentCli {
  readonly launch: Launch;
  readonly output: OutputFormat;
  /** The CLI's own record of a conversation, where it tells what the output does not. */
  readonly transcript: Transcript | null;
  readonly login: Login;
  /** Null if it cannot work inside a sandbox. */
  readonly needs: Needs | null;
  /** Reads the quota from the CLI's own records in its login folder. Null if it reports quota only in its output, or never. */
  readonly storedQuota: ((loginFolder: string) => Reading | undefined) | null;
  /** What `dwp init --agent` writes. Null if dwp only starts the CLI. */
  readonly setup: AgentSetup | null;
}

/** What tells one login of a CLI from another, and so which accounts share leases and limits. */
export interface Login {
  /** The variable that moves the login's folder, and its usual place under the home folder. */
  readonly folder: { readonly variable: string; readonly usual: string } | null;
  /** The file in that folder that holds a login. dwp only looks whether it is there. */
  readonly file: string | null;
  /** The variables whose key the CLI would use in place of that login. */
  readonly keys: readonly string[];
  /** What the person does to log in. */
  readonly advice: string;
  /** Only one agent at a time may use a login. */
  readonly isExclusive: boolean;
  /** A variable that the CLI sets in the shells that it starts. */
  readonly shellMarker: string | null;
  /** agentkit can manage its logins. */
  readonly isInAgentkit: boolean;
}

/** What a CLI needs inside a sandbox. */
export interface Needs {
  /** Its vendor's. */
  readonly hosts: readonly string[];
  /** The folders that it writes. */
  folders(loginFolder: string, env: Env): string[];
}
