/* What `--remote` adds to a lead: it begins from what was published, and publishes what a successor would need. */

import { openPlan, type PlanRef } from "@dwp/ledger";
import { hasContract } from "@dwp/ledger/folder";
import { envOf, grantRefusal } from "@dwp/ledger/rules";
import { openStore, type Store } from "@dwp/succession/internal";
import { countOf, isRefusal, orThrow, Refusal, someOf } from "@dwp/wire";
import type { Say } from "../host/progress.ts";
import { patiently } from "../remote/git-remote.ts";
import { enableDirect, sharedStoreRefusal } from "../remote/joining.ts";
import { pullPlan } from "../remote/pull.ts";
import { pushPlan } from "../remote/push.ts";
import { readSynced } from "../remote/synced.ts";
import type { Dispatcher } from "./dispatch.ts";
import { inheritRuns } from "./inherit.ts";

interface Caller {
  readonly ref: PlanRef;
  readonly say: Say;
}

/** Events that only this clone has were never acknowledged, so where the two histories part, the published one wins. */
export async function catchUpWith(remote: string, { ref, say }: Caller): Promise<void> {
  const { newEvents, keptAside } = await pullPlan(ref, { remote, setAside: true, sparesCheckouts: true });
  if (newEvents > 0) say("notice", `pulled ${countOf(newEvents, "event")} from ${remote}`);
  if (keptAside.length > 0) ref.warn?.(`What had not been published is kept in ${someOf(keptAside)}.`);
}

/** Readies a clone, which may never have seen the plan, for the checks that come before a run. Gives its store. */
export async function joinPlan(
  remote: string,
  caller: Caller,
  options: { store?: string; standby?: boolean },
): Promise<Store> {
  const { ref, say } = caller;
  if (hasContract(ref.dir)) orThrow(grantRefusal(openPlan(ref), "network_access"));
  await catchUpWith(remote, caller);
  const plan = openPlan(ref);
  const store = await openStore(ref.dir, { url: options.store, env: envOf(ref) });
  const synced = await readSynced(ref.dir, { root: plan.root, name: remote });
  if (!synced) return store;
  const record = await store.record();
  if (options.standby && !record) orThrow(sharedStoreRefusal(store, remote, "a standby"));
  // The lead may have finished the plan since that pull, and then no other will come.
  if (options.standby && record?.lead === null) await catchUpWith(remote, caller);
  await enableDirect(plan, synced.publication, say);
  return store;
}

/**
 * A new lead's first act. Its push moves the remote's ref, after which no earlier lead's can succeed. One that
 * gets in before it is pulled, so whatever that lead went on to report as done is kept.
 */
export async function claimRemote(lead: Dispatcher, signal: AbortSignal): Promise<void> {
  for (;;) {
    await patiently(() => catchUpWith(lead.remote, lead), signal);
    try {
      await lead.publish();
      break;
    } catch (error) {
      if (!isRefusal(error, "remote_moved") || signal.aborted) throw error;
    }
  }
  await inheritRuns(lead);
}

/** One push at a time. Callers that come during a push share the next. */
export function publisher(remote: string, ref: PlanRef, signal: AbortSignal): Dispatcher["publish"] {
  const push = (): Promise<unknown> => {
    signal.throwIfAborted();
    return pushPlan(ref, remote);
  };
  let last: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    next ??= last.then(async () => {
      next = undefined;
      await patiently(push, signal);
    });
    last = next.catch(() => {});
    return next;
  };
}

/** The release is journaled after it has happened. The next lead journals it anyway, so a failure loses nothing. */
export async function publishRelease(remote: string, ref: PlanRef, name: string): Promise<void> {
  try {
    await pushPlan({ ...ref, caller: { name } }, remote);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}
