import { digestOf } from "@dwp/wire";
import { leadLiveness } from "./liveness.ts";
import { denied } from "./rules/refusals.ts";
import { Store } from "./store.ts";
import { type Binding, readBinding, writeBinding } from "./stores/binding.ts";
import { type Connection, connect, reachedBy, requestedStore } from "./stores/connect.ts";

export interface StoreChoice {
  /** `--store`. Left out: `DWP_STORE`, else the store that the plan remembers, else `fallback`. */
  readonly url?: string;
  readonly fallback?: "file" | "herdr";
}

export interface StoreOptions extends StoreChoice {
  readonly env: NodeJS.ProcessEnv;
  /** How long a silent process counts as alive; 7 by default. */
  readonly ttlSeconds?: number;
}

/** Opens the plan's store, sees that it answers, and has the plan remember it. */
export async function openStore(planDir: string, options: StoreOptions): Promise<Store> {
  const { env, fallback = "file", ttlSeconds } = options;
  const url = requestedStore(options.url, env);
  const remembered = readBinding(planDir);
  const known = remembered && reachedBy(remembered, url);
  const isMove = known !== undefined && url !== undefined && url !== known.store;

  const connection = await connect(planDir, known && !isMove ? known : { store: url ?? fallback }, env);
  if (isMove) await carryOver(await connect(planDir, known, env), connection);
  const epoch = (await connection.backend.readEntry())?.record.epoch ?? 0;

  const binding = connection.binding();
  // The file store is remembered with its first record, so a plan that never has a lead stays cheap to check.
  const current: Binding = remembered ?? { store: "file" };
  if (digestOf(binding) !== digestOf(current)) writeBinding(planDir, binding);
  return new Store(planDir, binding.store, connection.backend, epoch, ttlSeconds);
}

/** Epochs go on in the new store, so that a lead from before the move stays fenced. */
async function carryOver(from: Connection, to: Connection): Promise<void> {
  const entry = await from.backend.readEntry();
  const liveness = await leadLiveness(from.backend, entry);
  // herdr-peers cannot replace a lead that has no successors, so a plan may leave it while its lead is in doubt.
  if (liveness === "alive" || (liveness === "unknown" && !from.backend.peers)) {
    const { store } = from.binding();
    throw denied(
      "store_mismatch",
      `${entry?.record.lead} leads this plan in the store ${store}, and a plan cannot change stores under its lead.`,
      "Leave out --store and DWP_STORE, or have the lead run dwp lead release first.",
    );
  }
  // herdr-peers counts its own epochs.
  if (!entry || to.backend.peers) return;
  const there = await to.backend.readEntry();
  if ((there?.record.epoch ?? 0) < entry.record.epoch) await to.backend.swapEntry(there, entry);
}
