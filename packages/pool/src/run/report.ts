/* How a run ended, from all that is known once its process has. Pure. */
import { cut, type Instant } from "@dwp/wire";
import type { Screen } from "../account/environment.ts";
import { type Ending, endOf, type RunEnd } from "../descriptor/ending.ts";
import { lastLine } from "../descriptor/lenient.ts";
import type { AgentProgress, OutputFormat, RunState } from "../descriptor/output.ts";
import { addTokens, type Conversation } from "../descriptor/usage.ts";

/** An ending, coarsely. `unavailable`: the agent could not reach a model, for now or for good. */
export type AgentStatus = "finished" | "failed" | "usage_limit" | "unavailable";

/** A call that the CLI did not let its agent make. */
export interface RefusedCall {
  readonly tool: string;
  readonly subject: string;
  readonly isCommand: boolean;
}

export interface AgentReport extends AgentProgress {
  readonly status: AgentStatus;
  /** dwp always gives it. */
  readonly ending?: Ending;
  /** Why the agent did not finish. */
  readonly reason?: string | undefined;
  /** When a usage limit ends, where that is known. */
  readonly resetsAt?: Instant | undefined;
  /** The limit is on this model alone. */
  readonly limitedModel?: string | undefined;
  readonly refused?: readonly RefusedCall[] | undefined;
  readonly conversation?: Conversation | undefined;
}

const STATUS_OF: Readonly<Record<Ending, AgentStatus>> = {
  finished: "finished",
  failed: "failed",
  context_full: "failed",
  budget: "failed",
  throttled: "usage_limit",
  limit: "usage_limit",
  outage: "unavailable",
  unavailable: "unavailable",
};

/** A run has finished only if its events and its exit code both say so. */
export function endOfExit(output: OutputFormat, state: RunState, exitCode: number, stderr: string): RunEnd {
  const how =
    exitCode < 0
      ? `was ended by signal ${-exitCode}`
      : `exited ${exitCode}${exitCode ? "" : " with no result"}`;
  const reason = state.end?.reason ?? [`the agent ${how}`, lastLine(stderr)].filter(Boolean).join(": ");
  const standing = state.end?.ending !== "finished" || exitCode === 0 ? state.end : undefined;
  return output.exit?.(exitCode, reason, state) ?? standing ?? endOf({ text: reason });
}

export function reportOf(
  state: RunState,
  progress: AgentProgress,
  end: RunEnd,
  loginAdvice: string,
  screen: Screen,
): AgentReport {
  const { rejectedUntil, rejectedModel } = state;
  const ending = end.ending === "throttled" && rejectedUntil ? "limit" : end.ending;
  const isOnModel = ending === "limit" && rejectedModel !== undefined;
  // A vendor's error may quote the key that it rejected. It is screened first, or the cut could leave half of it.
  const reason = end.reason && cut(screen(end.reason).replaceAll(/\s+/g, " "), 300).replace(/\.$/, "");
  return {
    ...progress,
    text: progress.text.trim(),
    status: STATUS_OF[ending],
    ending,
    reason: ending === "unavailable" ? `${reason}; ${end.remedy ?? loginAdvice}` : reason,
    resetsAt: ending === "limit" ? (rejectedUntil ?? end.resetsAt) : end.resetsAt,
    limitedModel: isOnModel ? rejectedModel : undefined,
    conversation: conversationOf(state, progress),
  };
}

function conversationOf(
  { conversation: id, before }: RunState,
  { tokens, costUsd = 0 }: AgentProgress,
): Conversation | undefined {
  if (!id) return undefined;
  return {
    id,
    tokens: tokens ? addTokens(before?.tokens, tokens) : before?.tokens,
    costUsd: (before?.costUsd ?? 0) + costUsd,
  };
}
