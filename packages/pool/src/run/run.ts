import { writeAtomic } from "@dwp/io";
import { type ProcessResult, runProcess } from "@dwp/io/process";
import type { Account } from "../account/account.ts";
import { screenFor } from "../account/environment.ts";
import { recordLimit, recordReading } from "../capacity/read.ts";
import type { AgentRequest } from "../descriptor/launch.ts";
import { tailOf } from "../descriptor/lenient.ts";
import type { AgentProgress } from "../descriptor/output.ts";
import { whyUnavailable } from "../machine/availability.ts";
import { invocation } from "./invocation.ts";
import { type AgentReport, outputReader } from "./output.ts";

export interface AgentRunOptions extends AgentRequest {
  readonly brief: string;
  readonly timeoutSeconds?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Ends the agent even if this process is killed outright. */
  readonly diesWithUs?: boolean | undefined;
  readonly onSpawn?: ((pid: number, tag?: string) => void) | undefined;
  /** Both streams as they come, for a log. */
  readonly onOutput?: ((chunk: Buffer, stream: "stdout" | "stderr") => void) | undefined;
  readonly onProgress?: ((progress: AgentProgress) => void) | undefined;
}

/** After a timeout or an abort the status is `failed`. */
export interface AgentRun extends AgentReport, Omit<ProcessResult, "missing"> {}

const KEPT_STDERR = 4096;

/** Runs a `direct` account's agent to its end, and records what it reported of the account's quota. */
export async function runAgent(account: Account, options: AgentRunOptions): Promise<AgentRun> {
  const reason = whyUnavailable(account, options.env, options.cwd);
  if (reason)
    return {
      status: "unavailable",
      reason,
      text: "",
      windows: [],
      exitCode: 127,
      timedOut: false,
      aborted: false,
    };

  const run = await supervise(account, options);
  recordReading(account, run.windows, options);
  if (run.status !== "usage_limit") return run;
  return { ...run, resetsAt: await recordLimit(account, run.resetsAt, options) };
}

async function supervise(account: Account, options: AgentRunOptions): Promise<AgentRun> {
  const { cwd, brief, timeoutSeconds, signal, diesWithUs, onSpawn, onOutput, onProgress } = options;
  const { argv, env, file } = invocation(account, options);
  if (file) writeAtomic(file.path, file.content);
  const reader = outputReader(account.kind, screenFor(account, options.env));
  const decoder = new TextDecoder();
  let stderr = "";
  const { exitCode, timedOut, aborted } = await runProcess({
    command: argv,
    cwd,
    env,
    input: brief,
    timeoutSeconds,
    signal,
    diesWithUs,
    onSpawn,
    onStdout(chunk) {
      onOutput?.(chunk, "stdout");
      const progress = reader.push(chunk);
      onProgress?.(progress);
    },
    onStderr(chunk) {
      onOutput?.(chunk, "stderr");
      stderr = tailOf(stderr + decoder.decode(chunk, { stream: true }), KEPT_STDERR);
    },
  });
  const report = reader.end(exitCode, stderr);
  const stopped = timedOut
    ? `the agent timed out after ${timeoutSeconds} s`
    : aborted && "the agent was stopped";
  return { ...report, reason: stopped || report.reason, exitCode, timedOut, aborted };
}
