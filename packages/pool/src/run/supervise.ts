/* Watches one process of one agent, and stops it when it is idle or has spent its allowance. */
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Account } from "../account/account.ts";
import { screenFor } from "../account/environment.ts";
import { agentCliOf } from "../agent-clis/index.ts";
import type { RunEnd } from "../descriptor/ending.ts";
import type { LaunchRequest } from "../descriptor/launch.ts";
import type { AgentRun, AgentRunOptions } from "./options.ts";
import { type OutputReader, outputReader } from "./output.ts";
import { type Exit, runAgentProcess } from "./process.ts";
import { capOf, overspending } from "./spending.ts";
import { followTranscript } from "./transcript.ts";
import { Watchdog } from "./watchdog.ts";

const LOOK_EVERY_MS = 250;

export async function supervise(account: Account, options: AgentRunOptions): Promise<AgentRun> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "dwp-agent-")));
  try {
    const { capFlag } = agentCliOf(account.kind).launch;
    // The account's own flags come last, and would win.
    const takesCap = capFlag !== null && !account.args?.some((word) => word.startsWith(capFlag));
    const maxUsd = takesCap ? capOf(options.allowance?.()) : undefined;
    const conversation = options.conversation?.id;
    return await watch(account, options, { ...options, model: account.model, conversation, maxUsd, scratch });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function watch(account: Account, options: AgentRunOptions, request: LaunchRequest): Promise<AgentRun> {
  const watchdog = new Watchdog(options.idleSeconds, account.kind === "command" ? "failed" : "outage");
  let hasSpent = false;
  const reader = outputReader(account.kind, screenFor(account, options.env), {
    price: account.price,
    before: options.conversation,
    onActivity(activity): void {
      watchdog.note(activity);
      hasSpent ||= activity.kind === "usage";
      options.onActivity?.(activity);
    },
  });
  const catchUp = followTranscript(account, request, reader);

  function look(): RunEnd | undefined {
    catchUp();
    const state = reader.state();
    if (hasSpent && !state.end) {
      hasSpent = false;
      options.onProgress?.(reader.progress());
      const over = overspending(reader.progress(), options.allowance?.(), request.maxUsd);
      if (over) return over;
    }
    // Time is counted in looks, so that none passes while the machine sleeps.
    return watchdog.after(LOOK_EVERY_MS, { ...state, isInTool: reader.isInTool() });
  }

  const stop = new AbortController();
  const abort = (): void => stop.abort();
  if (options.signal?.aborted) abort();
  options.signal?.addEventListener("abort", abort, { signal: stop.signal });
  const running = runAgentProcess(account, { ...options, signal: stop.signal }, request, reader).finally(
    abort,
  );
  const watching = until(look, stop.signal).finally(abort);
  await Promise.allSettled([running, watching]);
  const [exit, imposed] = [await running, await watching];
  catchUp();
  const run = conclude(reader, exit, imposed, options);
  const isOwnCap = run.ending === "budget" && imposed?.ending !== "budget" && request.maxUsd === undefined;
  // The account's own spending cap stopped it. Another turn there would get a fresh cap, so the account counts as unavailable.
  return isOwnCap
    ? { ...run, status: "unavailable", reason: `${run.reason}; that is the account's own cap` }
    : run;
}

async function until<T>(look: () => T | undefined, signal: AbortSignal): Promise<T | undefined> {
  let found: T | undefined;
  while (!found && (await sleep(LOOK_EVERY_MS, true, { signal }).catch(() => false))) found = look();
  return found;
}

function conclude(
  reader: OutputReader,
  exit: Exit,
  imposed: RunEnd | undefined,
  options: AgentRunOptions,
): AgentRun {
  const { exitCode, stderr } = exit;
  const { end: said } = reader.state();
  const wasStopped = exit.aborted || exit.timedOut;
  const [timedOut, aborted] = [exit.timedOut && !said, exit.aborted && !imposed];
  // What a CLI has said of its own end stands, though it then had to be stopped.
  let end = wasStopped ? (said ?? imposed) : undefined;
  if (imposed?.ending === "budget" && said?.ending !== "finished") end = imposed;
  if (timedOut) end = { ending: "failed", reason: `the agent timed out after ${options.timeoutSeconds} s` };
  if (aborted)
    end = { ending: "failed", ...(said?.ending !== "finished" && said), reason: "the agent was stopped" };
  const wasIdle = end !== undefined && end === imposed && end !== said && end.ending !== "budget";
  return { ...reader.end(exitCode, stderr, end), exitCode, timedOut, aborted, wasIdle };
}
