import type { RunOutcome } from "@dwp/delegation/internal";
import type { Account, AgentReport, AgentRun, AgentRunOptions } from "@dwp/pool";
import type { Screen } from "@dwp/pool/internal";

/** What a transport is given. It reports each process that stands for the agent through `onSpawn`. */
export interface Job extends AgentRunOptions {
  readonly account: Account;
  readonly timeoutSeconds: number;
  readonly worktree: string | undefined;
  /** For whatever is quoted in a reason. */
  readonly screen: Screen;
  /** For an agent that is no process of ours: the name by which it can be found again. */
  onHandle(handle: string): void;
  /** Keeps a file in the run's folder. */
  save(name: string, text: string): void;
}

export type Watch = Pick<
  Job,
  "env" | "signal" | "timeoutSeconds" | "screen" | "save" | "onSpawn" | "onOutput"
>;

/** A way to reach an agent. */
export interface Transport {
  run(job: Job): Promise<RunOutcome>;
  /** Waits again for an agent whose first watcher died. */
  resume?(handle: string, watch: Watch): Promise<RunOutcome>;
  /** Closes what `run` opened. */
  withdraw?(handle: string, reason: string, env: NodeJS.ProcessEnv): Promise<void>;
}

export function outcomeFrom(report: Pick<AgentReport, "status" | "text"> & Partial<AgentRun>): RunOutcome {
  const { status, ending, reason, text, tokens, conversation } = report;
  return {
    // The work did not fail: the plan's budget stopped it.
    status: ending === "budget" && status === "failed" ? "stopped" : status,
    ending,
    reason,
    text,
    started: status !== "unavailable" || Boolean(tokens?.total),
    timed_out: report.timedOut || undefined,
    idle: report.wasIdle || undefined,
    exit_code: report.exitCode,
    refused: report.refused?.map(({ tool, subject, isCommand }) => ({
      tool,
      subject,
      is_command: isCommand,
    })),
    conversation: conversation && {
      id: conversation.id,
      tokens: conversation.tokens,
      cost_usd: conversation.costUsd,
    },
    limited_model: report.limitedModel,
    tokens,
    cost_usd: report.costUsd,
    resets_at: report.resetsAt,
    limit_warning: report.limitWarning,
    context_pct: report.contextPct,
  };
}

export const unavailable = (reason: string): RunOutcome => ({
  status: "unavailable",
  reason,
  text: "",
  started: false,
});
