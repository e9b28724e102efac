import { basename } from "node:path";
import { effectiveAbilities } from "@dwp/abilities";
import { isPlanComplete, type Plan, type PlanRef } from "@dwp/ledger";
import { rootOf } from "@dwp/ledger/folder";
import { approvalRefusal, depthRefusal, envOf, grantRefusal, isDelegate } from "@dwp/ledger/rules";
import { readPool } from "@dwp/pool";
import { openStore } from "@dwp/succession/internal";
import { isRefusal, orThrow, sha256, someOf } from "@dwp/wire";
import { shelfOf } from "@dwp/workspace";
import { locateRepository, WorkspacePool } from "@dwp/workspace/internal";
import { thisMachine } from "../host/host.ts";
import { DEFAULT_LANES, lanesRefusal } from "../host/lanes.ts";
import type { Say } from "../host/progress.ts";
import { Roster } from "../host/roster.ts";
import { withSharedLeases } from "../host/shared-leases.ts";
import { openRemote, type Remote } from "../remote/git-remote.ts";
import { enableDirect, sharedStoreRefusal } from "../remote/joining.ts";
import { offeredAccounts } from "./offer.ts";
import { copiedPublication, dropCopies, dropCopy, fetchCopy } from "./records.ts";
import { Shift, type WorkerSetup } from "./shift.ts";

export interface WorkerOptions {
  readonly name: string;
  readonly lanes?: number;
  /** This machine's way to etcd. */
  readonly store?: string;
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: { kind: Parameters<Say>[0]; task?: string; text: string }) => void;
  readonly remote: string;
  /** Default: every account of the plan's pool that can start on this machine. */
  readonly accounts?: readonly string[];
}

export interface WorkerResult {
  /** `released`: the plan's lead has finished, parked or stopped. */
  readonly outcome: "released" | "stopped";
  readonly jobs: number;
}

/** Lends this machine's accounts to whoever leads a published plan. The plan's folder need not exist here. */
export async function runWorker(ref: PlanRef, options: WorkerOptions): Promise<WorkerResult> {
  if (isDelegate(envOf(ref))) throw depthRefusal("start a worker");
  orThrow(lanesRefusal(options.lanes));
  const remote = await openRemote(ref.root ?? rootOf(ref.dir), options.remote);
  try {
    const plan = await fetchCopy(remote, basename(ref.dir));
    warnOfUnpublishedAccounts(ref, plan, remote);
    const setup = await setUp(plan, remote, envOf(ref), options);
    const result = (await isOver(setup)) ? ({ outcome: "released", jobs: 0 } as const) : await serve(setup);
    await setup.context.workspaces.drain();
    return result;
  } finally {
    dropCopies(remote.root);
  }
}

/** A worker that comes after the end would wait for a lead that never comes. */
async function isOver({ store, context }: WorkerSetup): Promise<boolean> {
  if ((await store.record())?.lead !== null) return false;
  return isPlanComplete(await fetchCopy(context.remote, context.plan));
}

function warnOfUnpublishedAccounts({ dir, warn }: PlanRef, published: Plan, remote: Remote): void {
  const namesIn = (planDir: string): string[] => readPool(planDir).accounts.map(({ name }) => name);
  const known = namesIn(published.dir);
  const local = namesIn(dir).filter((name) => !known.includes(name));
  if (local.length === 0) return;
  warn?.(
    `The pool on ${remote.name} lacks ${someOf(local)}, and no work goes outside it. Run dwp pool add where the plan is led.`,
  );
}

async function serve(setup: WorkerSetup): Promise<WorkerResult> {
  for (let jobs = 0; ; ) {
    const shift = new Shift(setup);
    try {
      return { outcome: await shift.serve(), jobs: jobs + shift.jobsDone };
    } catch (error) {
      if (!isRefusal(error, "hold_lost")) throw error;
      setup.context.say("notice", `${error.message} Waiting to join again.`);
    }
    jobs += shift.jobsDone;
    const isAbsent = async (): Promise<true | undefined> =>
      (await setup.store.members()).every(({ name }) => name !== setup.name) || undefined;
    if (!(await setup.store.until(isAbsent, setup.signal))) return { outcome: "stopped", jobs };
  }
}

async function setUp(
  plan: Plan,
  remote: Remote,
  given: NodeJS.ProcessEnv,
  options: WorkerOptions,
): Promise<WorkerSetup> {
  const { name, lanes = DEFAULT_LANES, accounts: named = [], signal } = options;
  const say: Say = (kind, text, task) => options.onEvent?.({ kind, task, text });
  orThrow(approvalRefusal(plan, "error") ?? grantRefusal(plan, "network_access"));
  const store = await openStore(plan.dir, { url: options.store, env: given });
  orThrow(sharedStoreRefusal(store, remote.name, "a worker"));
  await enableDirect(plan, await copiedPublication(remote, plan.contract.plan), say);

  const env = { ...given, DWP_STORE: store.url };
  const local = thisMachine(plan, env);
  const roster = new Roster(local, await effectiveAbilities({ repository: plan.root, env }));
  const shelf = shelfOf(await locateRepository(plan.root), plan.contract.plan, env);
  // A standby may share this clone, and so this shelf.
  const prefix = `worker-${sha256(name).slice(0, 8)}-`;
  const workspaces = new WorkspacePool(shelf, {
    prefix,
    onNotice: (text, task) => say("notice", text, task),
  });
  const context = {
    plan: plan.contract.plan,
    remote,
    env,
    host: withSharedLeases(local, store, name),
    roster,
    workspaces,
    say,
  };
  let latest = plan;
  const accounts: WorkerSetup["accounts"] = async (isStale) => {
    if (isStale) {
      const earlier = latest;
      latest = await fetchCopy(remote, context.plan);
      if (earlier !== plan) dropCopy(earlier);
    }
    return orThrow(await offeredAccounts(latest, roster, named));
  };
  return { name, lanes, store, context, signal, accounts };
}
