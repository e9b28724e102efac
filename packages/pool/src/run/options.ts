import type { ProcessResult, Sandbox } from "@dwp/io/process";
import type { Activity } from "../descriptor/activity.ts";
import type { AgentRequest } from "../descriptor/launch.ts";
import type { AgentProgress } from "../descriptor/output.ts";
import type { Conversation } from "../descriptor/usage.ts";
import type { AgentReport } from "./report.ts";

/** The most that one run may use in all. */
export interface Allowance {
  readonly usd?: number | undefined;
  readonly tokens?: number | undefined;
}

export interface AgentRunOptions extends AgentRequest {
  readonly brief: string;
  readonly timeoutSeconds?: number | undefined;
  /** Stops an agent that is silent, or repeats itself, for so long. Time in a tool call does not count. */
  readonly idleSeconds?: number | undefined;
  /** Asked at the start and after each reply, since other agents may spend from the same budget. */
  readonly allowance?: (() => Allowance) | undefined;
  /** An earlier run's, on this account. If the CLI no longer has it, a new one is begun. */
  readonly conversation?: Conversation | undefined;
  /** The CLI's own folders and its vendor's hosts are added to it. */
  readonly sandbox?: Sandbox | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Ends the agent even if this process is killed outright. */
  readonly diesWithUs?: boolean | undefined;
  readonly onSpawn?: ((pid: number, tag?: string) => void) | undefined;
  /** Both streams as they come, for a log. */
  readonly onOutput?: ((chunk: Buffer, stream: "stdout" | "stderr") => void) | undefined;
  readonly onProgress?: ((progress: AgentProgress) => void) | undefined;
  readonly onActivity?: ((activity: Activity) => void) | undefined;
}

/** After a timeout or an abort the status is `failed`. */
export interface AgentRun extends AgentReport, Omit<ProcessResult, "missing"> {
  /** dwp stopped it for being idle. */
  readonly wasIdle?: boolean | undefined;
}
