import { setMaxListeners } from "node:events";
import {
  catchUpWith,
  claimRemote,
  DEFAULT_LANES,
  type Dispatcher,
  joinPlan,
  knownRemotes,
  publisher,
  Roster,
  withWorkers,
} from "@dwp/cluster/internal";
import { isPlanComplete, type Plan, type PlanRef } from "@dwp/ledger";
import { folderRefusal, hasContract } from "@dwp/ledger/folder";
import { envOf } from "@dwp/ledger/rules";
import { assertMayAct } from "@dwp/succession";
import { acquireLead, type Leadership, openStore, type Store, standBy } from "@dwp/succession/internal";
import { isRefusal, orThrow, Refusal } from "@dwp/wire";
import { openRepository, shelfOf } from "@dwp/workspace";
import { branchOf, WorkspacePool } from "@dwp/workspace/internal";
import type { Lead } from "../context.ts";
import { DetachedDuties } from "../detached/duties.ts";
import { ordersIn, withoutOrders } from "../detached/orders.ts";
import { execute } from "../effects/executor.ts";
import { receiveWork } from "../effects/lanes.ts";
import type { RunOptions } from "../options.ts";
import type { RunResult } from "../rules/results.ts";
import { CheckSlots } from "../state/check-slots.ts";
import { MergeQueue } from "../state/merge-queue.ts";
import { noteJournaledEpochs } from "./epochs.ts";
import { leave, release } from "./leave.ts";
import { leadPlan } from "./loop.ts";
import { type Preflight, preflight } from "./preflight.ts";

interface Candidacy {
  readonly ref: Lead["ref"];
  readonly options: RunOptions;
  readonly checked: Preflight;
  readonly store: Store;
  readonly say: Lead["say"];
  /** Only a detached run has one. */
  readonly duties: DetachedDuties | undefined;
}

/** Leads a plan until it is done and verified, parked, stopped or handed over. Run again, it resumes. */
export async function runPlan(given: PlanRef, options: RunOptions): Promise<RunResult> {
  const say: Lead["say"] = (kind, text, task) => options.onEvent?.({ kind, task, text });
  const { remote } = options;
  const cluster = remote === undefined ? undefined : await joinPlan(remote, { ref: given, say }, options);
  for (const known of remote === undefined ? knownRemotes(given.dir) : [])
    given.warn?.(
      `This plan is shared through ${known}. Without --remote, this run neither pulls nor publishes.`,
    );
  const checked = await preflight(given, options, cluster);
  const orders = ordersIn(envOf(given));
  // A deputy would only repeat what its lead has said.
  for (const notice of orders?.lead ? [] : [...checked.abilities.warnings, ...checked.notices])
    say("notice", notice);
  const store = cluster ?? (await openStore(given.dir, { url: options.store, env: envOf(given) }));
  noteJournaledEpochs(given);
  const duties = orders && new DetachedDuties(orders);
  const env = { ...withoutOrders(envOf(given)), ...(options.store && { DWP_STORE: store.url }) };
  const candidacy = { ref: { ...given, env, warn: once(given.warn) }, options, checked, store, say, duties };
  try {
    return await serveTerms(candidacy);
  } catch (error) {
    // The lead record goes with the folder, so the first sign of the loss may be that nobody leads.
    throw hasContract(given.dir) ? error : recordsDeleted(checked.plan, error);
  }
}

/** Serves term after term, for as long as only a lapsed heartbeat ends one. */
async function serveTerms(candidacy: Candidacy): Promise<RunResult> {
  const { ref, options, store, say } = candidacy;
  for (let leadership = await firstTerm(candidacy); leadership; ) {
    try {
      return await serve(candidacy, leadership);
    } catch (error) {
      // The heartbeat lapsed, as it does when a laptop sleeps. If nobody has taken over, the lead is ours again.
      if (!isRefusal(error, "hold_lost") || options.signal?.aborted) throw error;
      say("lead", error.message);
    } finally {
      await leadership.close();
    }
    await assertMayAct(ref.dir, leadership.caller, ref.env);
    leadership = await acquireLead(store, { name: options.name });
  }
  if (options.signal?.aborted) return { outcome: "stopped" };
  if (options.remote !== undefined) await catchUpWith(options.remote, candidacy);
  return { outcome: "released" };
}

async function firstTerm({
  store,
  options,
  checked,
  say,
  duties,
}: Candidacy): Promise<Leadership | undefined> {
  const { name, standby, signal } = options;
  if (!standby) return acquireLead(store, { name });
  // A standby that comes after the end would wait for a lead that never comes.
  if ((duties?.orders.lead || isPlanComplete(checked.plan)) && !(await store.record())?.lead)
    return undefined;
  say("lead", `${name} is standing by`);
  return standBy(store, {
    name,
    signal,
    // No lead will come to a plan that has been deleted.
    onLook: () => orThrow(folderRefusal(checked.plan.dir)),
    onJoined: ({ lead }) => say("lead", `${name} has joined the succession of ${lead}`),
  });
}

async function serve(candidacy: Candidacy, leadership: Leadership): Promise<RunResult> {
  const { options, say, duties } = candidacy;
  const { via, previous, epoch } = leadership.change;
  say("lead", `${options.name} leads at epoch ${epoch}${previous ? `, by ${via} from ${previous}` : ""}`);
  const ref = { ...candidacy.ref, caller: leadership.caller };
  const halt = new AbortController();
  try {
    const need = await duties?.assume({ ref, options, leadership, say });
    const { lead, cluster } = await openTerm({ ...candidacy, ref }, leadership, halt.signal);
    if (cluster) await claimRemote(cluster, lead.signal);
    const parked = need && (await execute(lead, [{ kind: "park", needs: [need] }]));
    const result = parked ?? (await leadPlan(lead, () => halt.abort()));
    leadership.signal.throwIfAborted();
    return await leave(lead, result);
  } catch (error) {
    leadership.signal.throwIfAborted();
    // A bug is a crash like any other, and so is left to the deputy.
    if (!duties || error instanceof Refusal) await giveUp({ ref, leadership });
    throw error;
  }
}

async function openTerm(
  { ref, options, checked, store, say, duties }: Candidacy,
  leadership: Leadership,
  halt: AbortSignal,
): Promise<{ lead: Lead; cluster?: Dispatcher }> {
  const { plan, abilities, checkout: checkoutAtStart } = checked;
  const { remote } = options;
  const shelf = shelfOf(await openRepository(plan.root, leadership.signal), plan.contract.plan, ref.env);
  const publish =
    remote === undefined ? async (): Promise<void> => {} : publisher(remote, ref, leadership.signal);
  const term = { ref, store, leadership, say, publish };
  const cluster: Dispatcher | undefined =
    remote === undefined
      ? undefined
      : { ...term, remote, receive: (run, commit) => receiveWork(lead, run, commit) };
  const host = cluster ? withWorkers(checked.host, cluster) : checked.host;
  const workspaces = new WorkspacePool(shelf, { onNotice: (text, task) => say("notice", text, task) });
  const lead: Lead = {
    ...{ ...term, options, abilities, host, shelf, checkoutAtStart, workspaces },
    roster: new Roster(host, abilities),
    queue: new MergeQueue(workspaces),
    slots: new CheckSlots(options.checks ?? options.lanes ?? DEFAULT_LANES),
    runs: new Map(),
    turns: new Map(),
    startedAtSeq: duties?.orders.startedAtSeq ?? plan.history.nextSeq,
    checkouts: new Set(),
    signal: AbortSignal.any([halt, leadership.signal, ...(options.signal ? [options.signal] : [])]),
    tip: "",
  };
  // Every step, and every check that waits for a slot, listens to it.
  setMaxListeners(0, lead.signal);
  return { lead, cluster };
}

/** A standby may do better. With none, the plan is released, so that a person can work on it by hand. */
async function giveUp(lead: Pick<Lead, "leadership" | "ref">): Promise<void> {
  try {
    if ((await lead.leadership.standbys()).length === 0) await release(lead);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

function recordsDeleted(plan: Plan, cause: unknown): Refusal {
  return new Refusal({
    code: "plan_not_found",
    message: `The plan's records in ${plan.dir} were deleted during the run, as by \`git clean -x\`. The work that was merged is on the branch ${branchOf(plan)}.`,
    next: "Restore the folder from a copy, or with dwp plans pull if it was published. Otherwise make the plan again with dwp new.",
    cause,
  });
}

/** Every launch would repeat the same warning about the budget. */
function once(warn: PlanRef["warn"]): PlanRef["warn"] {
  const said = new Set<string>();
  return (message) => {
    if (!said.has(message)) warn?.(message);
    said.add(message);
  };
}
