import type { Instant } from "@dwp/wire";
import type { QuotaWindow } from "./quota.ts";

/** The same for every vendor: `input` leaves out cached tokens, and `total` is the sum of the rest. */
export interface Tokens {
  readonly input: number;
  readonly output: number;
  readonly cache_read: number;
  readonly cache_write: number;
  readonly total: number;
}

/** `unavailable`: the CLI is missing, logged out or refuses to start, so nothing was tried. */
export type AgentStatus = "finished" | "failed" | "usage_limit" | "unavailable";

export interface RunEnd {
  readonly status: AgentStatus;
  /** Why the agent did not finish. */
  readonly reason?: string | undefined;
  /** What the person can do about an unavailable agent. The default is to log in. */
  readonly remedy?: string | undefined;
}

/** What a run has told us so far. A figure that the CLI did not report stays missing. */
export interface AgentProgress {
  /** The agent's last message. */
  readonly text: string;
  readonly tokens?: Tokens | undefined;
  readonly costUsd?: number | undefined;
  readonly windows: readonly QuotaWindow[];
  /** The vendor warned that a limit is near. */
  readonly limitWarning?: boolean | undefined;
  /** The share of the model's context in use, where the CLI tells its size. */
  readonly contextPct?: number | undefined;
}

export interface RunState extends AgentProgress {
  readonly ending?: RunEnd | undefined;
  /** The reset of a quota that has refused a request. */
  readonly rejectedUntil?: Instant | undefined;
  readonly contextTokens?: number | undefined;
}

/** What one CLI's output and exit code mean. Pure. */
export interface OutputFormat {
  /** What one line changes. Unknown events and fields change nothing. */
  read(line: string, state: RunState): Partial<RunState> | undefined;
  /** For a CLI whose exit code says more than its events. */
  exit?(exitCode: number, reason: string): RunEnd | undefined;
}

export function tokensOf(input = 0, output = 0, cacheRead = 0, cacheWrite = 0): Tokens {
  const total = input + output + cacheRead + cacheWrite;
  return { input, output, cache_read: cacheRead, cache_write: cacheWrite, total };
}

export function addTokens(a: Tokens | undefined, b: Tokens): Tokens {
  if (!a) return b;
  return tokensOf(
    a.input + b.input,
    a.output + b.output,
    a.cache_read + b.cache_read,
    a.cache_write + b.cache_write,
  );
}

/** What an HTTP status from the vendor means for the run. */
export function endOfHttpStatus(httpStatus: number | undefined, reason: string | undefined): RunEnd {
  if (httpStatus === 429 || httpStatus === 402) return { status: "usage_limit", reason };
  return { status: httpStatus === 401 ? "unavailable" : "failed", reason };
}
