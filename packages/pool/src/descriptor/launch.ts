import type { Env } from "../account/environment.ts";

export interface AgentRequest {
  /** The checkout that the agent works in. */
  readonly cwd: string;
  /** The caller's environment, with `DWP_PLAN` and the like already set. */
  readonly env: Env;
  readonly readOnly?: boolean | undefined;
  /** Programs that a writing agent may run: the contract's `allowed_command_classes`. */
  readonly commandClasses?: readonly string[] | undefined;
  /** Folders outside `cwd` that a writing agent also needs, such as a mailbox. */
  readonly extraDirs?: readonly string[] | undefined;
}

export interface SettingsFile {
  readonly path: string;
  readonly content: string;
}

/** How to start one CLI headless, with the least permission that the request needs. Pure. */
export interface Launch {
  readonly program: string;
  /** The brief is not among them: it goes to stdin. */
  flags(request: AgentRequest): string[];
  env?(request: AgentRequest): Env;
  /** Settings that the CLI takes only from a file, whose path `flags` names. */
  file?(request: AgentRequest): SettingsFile;
}

/** The command classes that are plain names. Any other could be read as a pattern in a vendor's rule syntax. */
export function plainCommands({ commandClasses = [] }: AgentRequest): string[] {
  return commandClasses.filter((name) => /^[\w.+-]+$/.test(name));
}
