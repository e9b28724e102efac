import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Run } from "@dwp/delegation/internal";
import { contextThreshold, type Packet } from "@dwp/handoff";
import type { Plan, PlanRef } from "@dwp/ledger";
import { HANDOFF_DIR } from "@dwp/ledger/folder";
import { type Account, type AgentProgress, readCapacity } from "@dwp/pool";
import { recordReading } from "@dwp/pool/internal";
import { messagesDir, openRelay, type Relay, type Store, stubQueueOf } from "@dwp/succession/internal";
import type { AgentHost } from "./host.ts";
import type { Roster } from "./roster.ts";

type Reason = Packet["reason"];
/** A lead, or a worker. */
interface Attendant {
  readonly ref: PlanRef & { readonly env: NodeJS.ProcessEnv };
  readonly host: AgentHost;
  readonly roster: Roster;
  readonly store: Store;
  readonly signal: AbortSignal;
}

/** An agent that is about to finish should be let to. */
const SAFE_POINT_MS = 5000;

/** Runs an agent to its end. If it ran so low that it had to be stopped, gives the reason for a handoff. */
export async function attend(
  lead: Attendant,
  plan: Plan,
  run: Run,
  account: Account,
): Promise<Reason | undefined> {
  const watch = watchForExhaustion(lead, plan, account);
  const relay = run.mode === "read_only" ? undefined : await relayFor(lead.store, plan, run);
  const extraDirs = [relay?.dir ?? messagesDir(plan.dir), join(plan.dir, HANDOFF_DIR)];
  for (const dir of extraDirs) mkdirSync(dir, { recursive: true });
  const outcome = await lead.host
    .execute(plan, run, account, {
      env: { ...lead.ref.env, DWP_PANE: run.id },
      signal: watch.signal,
      extraDirs,
      diesWithUs: true,
      onProgress: run.mode === "read_only" ? undefined : watch.onProgress,
    })
    .finally(() => relay?.close(lead.signal));
  const handoff = watch.end();
  lead.roster.learn(run, outcome);
  // The run has used quota, so the cached reading is out of date.
  if (!lead.signal.aborted) await readCapacity(account, { env: lead.ref.env, cwd: plan.root, fresh: true });
  if (outcome.ending === "context_full") return "context_pressure";
  return outcome.status === "stopped" ? handoff : undefined;
}

/** A lane's mail is in its task's queue. Each open ask, its own or one that it may answer, has a stub in the asker's. */
async function relayFor(store: Store, plan: Plan, { id, task }: Run): Promise<Relay | undefined> {
  if (!store.spansMachines) return undefined;
  return openRelay(store, plan.dir, id, (seen) => {
    const askers = seen.flatMap(({ kind, to, from }) => (kind === "ask" && to === task ? from : []));
    return [task, ...[task, ...askers].map(stubQueueOf)];
  });
}

interface Watch {
  readonly signal: AbortSignal;
  onProgress(progress: AgentProgress): void;
  end(): Reason | undefined;
}

function watchForExhaustion(lead: Attendant, plan: Plan, account: Account): Watch {
  const stop = new AbortController();
  const context = { env: lead.ref.env, cwd: plan.root };
  let [hasWarned, hasEnded] = [false, false];
  let threshold: number | undefined;
  let pending: { reason: Reason; timer: NodeJS.Timeout } | undefined;
  const stopFor = (reason: Reason): void => {
    if (!hasEnded) pending ??= { reason, timer: setTimeout(() => stop.abort(), SAFE_POINT_MS) };
  };
  const checkCapacity = async ({ windows }: AgentProgress): Promise<void> => {
    recordReading(account, windows, context);
    const { verdict } = await readCapacity(account, { ...context, fresh: true });
    // With no reading, the warning is all that there is to go by.
    if (verdict === "critical" || verdict === "unknown") stopFor("capacity_critical");
  };
  return {
    signal: AbortSignal.any([lead.signal, stop.signal]),
    onProgress(progress): void {
      if (progress.contextPct !== undefined) {
        threshold ??= contextThreshold(plan.dir);
        if (progress.contextPct >= threshold) stopFor("context_pressure");
      }
      if (!progress.limitWarning || hasWarned) return;
      hasWarned = true;
      checkCapacity(progress).catch((error: Error) => lead.ref.warn?.(error.message));
    },
    end(): Reason | undefined {
      hasEnded = true;
      clearTimeout(pending?.timer);
      return stop.signal.aborted ? pending?.reason : undefined;
    },
  };
}
