import { join, relative, resolve } from "node:path";
import {
  ACTIVITY_FILE,
  briefOf,
  LOG_FILE,
  liveProcess,
  noteProcess,
  type Run,
  type RunOutcome,
  readFact,
  recordOutcome,
  writeFact,
} from "@dwp/delegation/internal";
import { writeAtomic } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import type { Account, AgentProgress } from "@dwp/pool";
import { type Screen, screenFor, whyUnconfinable } from "@dwp/pool/internal";
import { Refusal } from "@dwp/wire";
import { workspaceEnv } from "@dwp/workspace/internal";
import { transportVia } from "../transports/index.ts";
import { type Job, unavailable } from "../transports/transport.ts";
import { openActivityLog, openAgentLog } from "./log.ts";
import { termsOfRun } from "./terms.ts";

export interface ExecuteOptions {
  /** The caller's whole environment. Default: the process's. */
  readonly env?: NodeJS.ProcessEnv;
  /** Aborting ends the agent, with the status `stopped`. */
  readonly signal?: AbortSignal;
  /** Folders outside the checkout that a writer also needs, such as a mailbox. */
  readonly extraDirs?: readonly string[];
  /** Ends the agent even if this process is killed outright. */
  readonly diesWithUs?: boolean;
  readonly onSpawn?: (pid: number) => void;
  readonly onProgress?: (progress: AgentProgress) => void;
}

/** Runs the agent to its end over its transport, and saves its pid, log and outcome. It writes no journal. */
export async function executeRun(
  plan: Plan,
  run: Run,
  account: Account,
  options: ExecuteOptions = {},
): Promise<RunOutcome> {
  const { env = process.env, signal } = options;
  if (liveProcess(run, "supervisor")?.pid !== process.pid) noteProcess(run, "supervisor", process.pid);
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  if (signal?.aborted || readFact(run, "stop") || readFact(run, "outcome")) abort();
  signal?.addEventListener("abort", abort);
  const screen = screenFor(account, env);
  const log = openAgentLog(join(run.dir, LOG_FILE), screen);
  const activities = openActivityLog(join(run.dir, ACTIVITY_FILE), screen);

  const job: Job = {
    ...termsOfRun(plan, run, agentEnv(plan, run, env), options.extraDirs),
    account,
    brief: briefOf(run),
    cwd: run.cwd,
    worktree: run.worktree?.path,
    diesWithUs: options.diesWithUs,
    timeoutSeconds: run.timeout_seconds,
    signal: stop.signal,
    screen,
    onHandle: (id) => writeFact(run, "handle", { id }),
    onOutput: log.write,
    onProgress: options.onProgress,
    onActivity(activity): void {
      activities.note(activity);
      if (activity.kind === "usage")
        writeFact(run, "usage", { tokens: activity.tokens, cost_usd: activity.costUsd });
    },
    save: saverFor(run, screen),
    onSpawn(pid, tag): void {
      noteProcess(run, "agent", pid, { tag });
      // `stopRun` writes its request and then looks for the pid, so one of us sees the other.
      if (readFact(run, "stop")) abort();
      options.onSpawn?.(pid);
    },
  };
  try {
    const ending = await runOver(run, job);
    const outcome = { ...ending, text: screen(ending.text) };
    const isStopped = outcome.status !== "finished" && (stop.signal.aborted || readFact(run, "stop"));
    if (outcome.status !== "finished") await withdraw(run, isStopped ? stopReason(run) : outcome.reason, env);
    return recordOutcome(run, isStopped ? { ...outcome, ...stopped(run) } : outcome);
  } finally {
    signal?.removeEventListener("abort", abort);
    log.close();
    activities.close();
  }
}

export function stopped(run: Run): Pick<RunOutcome, "status" | "ending" | "reason" | "started"> {
  return { status: "stopped", ending: undefined, reason: stopReason(run), started: hasStarted(run) };
}

export const hasStarted = (run: Run): boolean =>
  (readFact(run, "agent") ?? readFact(run, "handle")) !== undefined;

/** Takes back what the transport still holds open for a run that will not finish. */
export async function withdraw(run: Run, reason: string | undefined, env: NodeJS.ProcessEnv): Promise<void> {
  const handle = readFact(run, "handle");
  if (handle) await transportVia(run.via).withdraw?.(handle.id, reason ?? "failed", env);
}

export function saverFor({ dir }: Run, screen: Screen): Job["save"] {
  return (name, text) => writeAtomic(join(dir, name), screen(text));
}

const stopReason = (run: Run): string => readFact(run, "stop")?.reason ?? "the agent was stopped";

function runOver({ via }: Run, job: Job): Promise<RunOutcome> {
  const obstacle = job.sandbox && whyUnconfinable(job.account);
  return obstacle ? Promise.resolve(unavailable(obstacle)) : transportVia(via).run(job).catch(failedToRun);
}

function agentEnv(plan: Plan, run: Run, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const { path, cwd = "" } = run.worktree ?? {};
  return {
    ...(path ? workspaceEnv({ top: resolve(plan.root, relative(cwd, path)), path }, env) : env),
    DWP_PLAN: plan.dir,
    DWP_TASK: run.task,
    DWP_DEPTH: "1",
    DWP_ROLE: run.role ?? (run.mode === "read_only" ? "reviewer" : "writer"),
    DWP_PACKET: run.packet,
  };
}

function failedToRun(error: unknown): RunOutcome {
  if (!(error instanceof Refusal)) throw error;
  if (error.code === "sandbox_unavailable") return unavailable(`${error.message} ${error.next}`);
  return { status: "failed", reason: error.message, text: "", started: error.code !== "spawn_failed" };
}
