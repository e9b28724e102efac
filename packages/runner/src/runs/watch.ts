/* Waiting for a run, or ending it, from any process: also one that did not start it. */
import { setTimeout as sleep } from "node:timers/promises";
import {
  liveProcess,
  outcomeOf,
  type ProcessNote,
  type Run,
  type RunOutcome,
  readFact,
  recordOutcome,
  standingOf,
  writeFact,
} from "@dwp/delegation/internal";
import { redactSecrets } from "@dwp/io";
import { endProcessTree } from "@dwp/io/process";
import { transportVia } from "../transports/index.ts";
import type { Watch } from "../transports/transport.ts";
import { hasStarted, saverFor, stopped, withdraw } from "./execute.ts";

export interface WatchOptions {
  readonly env?: NodeJS.ProcessEnv;
  /** Aborting ends the wait and leaves the agent alone. */
  readonly signal?: AbortSignal;
}

const POLL_MS = 50;
/** How long a supervisor has to report a stopped agent. It may be suspended. */
const REPORT_MS = 5000;

/** Adopts a run: gives its outcome once it has one, or undefined if the wait was aborted. */
export async function awaitRun(
  run: Run,
  { env = process.env, signal }: WatchOptions = {},
): Promise<RunOutcome | undefined> {
  let orphan: ProcessNote | undefined;
  for (; !signal?.aborted; await sleep(POLL_MS)) {
    const standing = standingOf(run);
    if (standing === "ended") return outcomeOf(run);
    if (standing === "running") continue;
    orphan = liveProcess(run, "agent") ?? orphan;
    const isOverdue = orphan && Date.now() - Date.parse(orphan.since) > run.timeout_seconds * 1000;
    if (standing !== "lost" && !isOverdue) continue;
    // Only a process that we saw alive is ours to end: an older pid may have been given to a stranger.
    await endProcessTree(orphan?.pid, readFact(run, "agent")?.tag);
    const outcome = (await resume(run, { env, signal })) ?? lost(run);
    if (signal?.aborted) break;
    if (outcome.status !== "finished") await withdraw(run, outcome.reason, env);
    return recordOutcome(run, outcome);
  }
  return undefined;
}

/** Ends a run's agent with all that it started. A run that has ended keeps its outcome. */
export async function stopRun(
  run: Run,
  { reason = "cancelled", env = process.env }: { reason?: string; env?: NodeJS.ProcessEnv } = {},
): Promise<RunOutcome> {
  const earlier = outcomeOf(run);
  if (earlier) return earlier;
  writeFact(run, "stop", { reason: redactSecrets(reason, env) });
  // The supervisor is never signalled: it may be a lead with other work in hand.
  const agent = liveProcess(run, "agent");
  await endProcessTree(agent?.pid, readFact(run, "agent")?.tag);
  const reportDue = Date.now() + (agent ? REPORT_MS : 0);
  while (standingOf(run) === "running" && Date.now() < reportDue) await sleep(POLL_MS);
  if (!outcomeOf(run)) await withdraw(run, stopped(run).reason, env);
  return recordOutcome(run, { text: "", ...stopped(run) });
}

/** Lets a dedicated supervisor finish, so that a command which saw a run end leaves no process behind. */
export async function awaitSupervisor(run: Run): Promise<void> {
  const due = Date.now() + REPORT_MS;
  while (liveProcess(run, "supervisor")?.dedicated && Date.now() < due) await sleep(POLL_MS);
}

async function resume(
  run: Run,
  { env, signal }: Pick<Watch, "env" | "signal">,
): Promise<RunOutcome | undefined> {
  const handle = readFact(run, "handle");
  const screen = (text: string): string => redactSecrets(text, env);
  const watch = { env, signal, screen, timeoutSeconds: run.timeout_seconds, save: saverFor(run, screen) };
  const outcome = handle && (await transportVia(run.via).resume?.(handle.id, watch));
  return outcome && { ...outcome, text: screen(outcome.text) };
}

function lost(run: Run): RunOutcome {
  const started = hasStarted(run);
  const reason = started
    ? "the dwp that watched the agent died, so how it ended is unknown"
    : "the dwp that launched it died before the agent started";
  return { status: "lost", reason, text: "", started };
}
