/* The files that set a CLI up in a repository, as plain data. `@dwp/agents` merges them into the person's own. */
import type { JsonObject } from "@dwp/wire";

export interface AgentSetup {
  /** The first holds the hooks, and so shows whether the CLI is set up. */
  readonly files: readonly [SetupFile, ...SetupFile[]];
  /** What the person must still do, since dwp never grants trust. */
  readonly toTrust: string;
}

/** Paths are from the repository's root. */
export type SetupFile = JsonSetupFile | TomlServerFile | DenyRulesFile | SkillFolder;

/** A settings file that dwp shares with the person. */
export interface JsonSetupFile {
  /** `jsonc` if the CLI allows comments in it. */
  readonly kind: "json" | "jsonc";
  readonly path: string;
  /** What dwp's part is, in the words that `dwp init` prints. */
  readonly holds: string;
  readonly entries: readonly JsonSetupEntry[];
}

export type JsonSetupEntry =
  /** `timeout` is in the CLI's own unit. */
  | { readonly kind: "hooks"; readonly hooks: readonly HookBinding[]; readonly timeout: number }
  | { readonly kind: "status_line" }
  | { readonly kind: "mcp_server"; readonly extras?: JsonObject }
  /** The list at `path` gets one rule for each denied command: `before`, the command, `after`. */
  | {
      readonly kind: "deny_rules";
      readonly path: readonly string[];
      readonly before: string;
      readonly after: string;
    };

export interface HookBinding {
  /** The CLI's name for the event. */
  readonly event: string;
  /** The verb of `dwp hook` that it calls. */
  readonly verb: "start" | "stop" | "failure" | "guard";
  /** The tool that it is limited to. */
  readonly matcher?: string;
}

/** A TOML file that gets an `[mcp_servers.dwp]` table. */
export interface TomlServerFile {
  readonly kind: "toml_mcp_server";
  readonly path: string;
  readonly extras: JsonObject;
}

/** A file of dwp's own, with `#` comments and one line for each denied command. */
export interface DenyRulesFile {
  readonly kind: "deny_rules";
  readonly path: string;
  rule(words: readonly string[]): string;
}

export interface SkillFolder {
  readonly kind: "skill";
  readonly folder: string;
}

export const HOOK_TIMEOUT_SECONDS = 20;

/** A check can take far longer than the minute that a CLI usually allows a tool. */
export const TOOL_TIMEOUT_SECONDS = 3600;

/** The folder of skills that several CLIs read. */
export const SHARED_SKILL: SkillFolder = { kind: "skill", folder: ".agents/skills" };
