import type { PlanRef } from "@dwp/ledger";
import { depthRefusal, envOf, isDelegate } from "@dwp/ledger/rules";
import {
  changeLead,
  type LeadChanged,
  type LeadVerb,
  openStore,
  type StoreChoice,
} from "@dwp/succession/internal";
import { tryRecordTrail } from "./trail.ts";

export interface LeadChangeRequest {
  readonly verb: LeadVerb;
  /** Who asks. */
  readonly name: string;
  readonly store: StoreChoice;
  /** When the caller set out. Default: when this process began. */
  readonly sinceMs?: number;
}

/** Changes who leads a plan that is led by hand, and journals the new epoch if this caller can. */
export async function changePlanLead(
  ref: PlanRef,
  { verb, name, store: choice, sinceMs = performance.timeOrigin }: LeadChangeRequest,
): Promise<LeadChanged & { readonly store: string }> {
  const env = envOf(ref);
  if (isDelegate(env)) throw depthRefusal("change who leads a plan");
  const store = await openStore(ref.dir, { ...choice, env });
  const lock = { waitSeconds: ref.waitSeconds, force: ref.force, onRecovered: ref.warn };
  const changed = await changeLead(store, verb, { name, lock, sinceMs });

  // On one machine there is one journal, so the new epoch is recorded at once, in its own lead's name.
  const { lead, epoch } = changed.record;
  const caller = !store.spansMachines && lead ? { name: lead, epoch } : { name };
  await tryRecordTrail({ ...ref, caller, force: false, env: { ...env, DWP_STORE: store.url } });
  return { ...changed, store: store.url };
}
