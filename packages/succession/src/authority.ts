import { orThrow } from "@dwp/wire";
import { fence } from "./fence.ts";
import { leadLiveness } from "./liveness.ts";
import type { StoreChoice } from "./open.ts";
import type { Caller } from "./rules/caller.ts";
import type { LeadChange, LeadEntry, LeadRecord } from "./rules/record.ts";
import { denied, noLead } from "./rules/refusals.ts";
import type { Liveness } from "./rules/takeover.ts";
import { readBinding } from "./stores/binding.ts";
import { type Connection, connect, reachedBy, requestedStore } from "./stores/connect.ts";

export interface LeadStatus {
  readonly record: LeadRecord;
  readonly via: LeadEntry["via"];
  /** Null once the plan is released. */
  readonly liveness: Liveness | null;
  /** The steps that began the latest epochs, oldest first. */
  readonly changes: readonly LeadChange[];
  /** `file`, `herdr` or a URL. */
  readonly store: string;
}

/** Refuses unless the plan has no lead, or the caller is its lead at the current epoch. Takes no lock. */
export async function assertMayAct(planDir: string, caller: Caller, env: NodeJS.ProcessEnv): Promise<void> {
  const connection = await connectToRead(planDir, env);
  orThrow(fence((await connection?.backend.readEntry())?.record, caller));
}

/**
 * Nothing for a plan that never had a lead. Takes no lock and writes nothing. A plan that remembers no store is
 * looked for in the one that `choice` or `DWP_STORE` names.
 */
export async function readLead(
  planDir: string,
  env: NodeJS.ProcessEnv,
  choice?: StoreChoice,
): Promise<LeadStatus | undefined> {
  const connection = await connectToRead(planDir, env, choice);
  const entry = await connection?.backend.readEntry();
  if (!connection || !entry) return undefined;
  const { record, via, changes } = entry;
  const liveness = await leadLiveness(connection.backend, entry);
  return { record, via, liveness, changes, store: connection.binding().store };
}

/** Stricter than `assertMayAct`, for a merge, tag or release: a plan with no lead is refused too. */
export async function confirmLead(
  planDir: string,
  caller: Caller,
  env: NodeJS.ProcessEnv,
  choice?: StoreChoice,
): Promise<LeadRecord> {
  const connection = await connectToRead(planDir, env, choice);
  const record = (await connection?.backend.readEntry())?.record;
  if (!record?.lead) throw noLead();
  return orThrow(fence(record, caller) ?? record);
}

async function connectToRead(
  planDir: string,
  env: NodeJS.ProcessEnv,
  choice?: StoreChoice,
): Promise<Connection | undefined> {
  const url = requestedStore(choice?.url, env);
  const remembered = readBinding(planDir);
  if (!remembered) {
    // Another clone may have claimed the plan there.
    const store = url ?? (choice && (choice.fallback ?? "file"));
    return store === undefined ? undefined : connect(planDir, { store }, env);
  }
  const binding = reachedBy(remembered, url);
  if (choice?.url?.trim() && url !== binding.store) {
    throw denied(
      "store_mismatch",
      `This plan's lead record is in the store ${binding.store}, not in the one that --store names.`,
      "Leave out --store.",
    );
  }
  return connect(planDir, binding, env);
}
