import type { Env } from "../account/environment.ts";

export type AgentRole = "writer" | "reviewer" | "planner" | "tester";

export interface AgentRequest {
  /** The checkout that the agent works in. */
  readonly cwd: string;
  /** The caller's environment, with `DWP_PLAN` and the like already set. */
  readonly env: Env;
  readonly readOnly?: boolean | undefined;
  /** For `DWP_ROLE`. By default a `reviewer` if read-only, else a `writer`. */
  readonly role?: AgentRole | undefined;
  /** What a writing agent may run besides everyday commands: programs, or the first words of commands. */
  readonly commandClasses?: readonly string[] | undefined;
  /** Folders outside `cwd` that a writing agent also needs, such as a mailbox. */
  readonly extraDirs?: readonly string[] | undefined;
  /** A writing agent may use the network. */
  readonly network?: boolean | undefined;
}

export interface LaunchRequest extends AgentRequest {
  readonly brief: string;
  readonly model?: string | undefined;
  /** The id of the conversation to go on with. */
  readonly conversation?: string | undefined;
  readonly maxUsd?: number | undefined;
  /** An empty folder, which lasts as long as the run. */
  readonly scratch: string;
}

export interface Start {
  readonly flags: readonly string[];
  /** Words that must come after the account's own flags. */
  readonly operands?: readonly string[];
  readonly env?: Env;
  /** By path: what the CLI takes only from a file. */
  readonly files?: Readonly<Record<string, string>>;
  /** What goes to stdin, if not the brief itself. */
  readonly input?: string;
}

/** How to start one CLI headless, with the least permission that the request needs. Pure. */
export interface Launch {
  readonly program: string;
  /** `prompt`: the brief goes to stdin, and the output is read to its end. `acp`: the Agent Client Protocol. */
  readonly protocol: "prompt" | "acp";
  /** The flag with which it stops by itself at `maxUsd`. */
  readonly capFlag: string | null;
  start(request: LaunchRequest): Start;
}

/** The flag with its value, or nothing if there is no value. */
export const flagFor = (flag: string, value: string | number | undefined): string[] =>
  value === undefined ? [] : [flag, String(value)];
