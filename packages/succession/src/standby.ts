import { isRefusal } from "@dwp/wire";
import { applyRequest } from "./change.ts";
import { assertServesProcesses, type Candidate, Leadership } from "./leadership.ts";
import { leadLiveness } from "./liveness.ts";
import { addressOf } from "./rules/caller.ts";
import type { LeadEntry, LeadRecord } from "./rules/record.ts";
import type { LeadRequest } from "./rules/transitions.ts";
import type { Presence, Store } from "./store.ts";

export interface Standby extends Candidate {
  /** Ends the wait. */
  readonly signal?: AbortSignal;
  /** Called each time the standby has entered the succession list. */
  onJoined?(record: LeadRecord): void;
  /** Called before each look at the record. What it throws ends the wait. */
  onLook?(): void;
}

/** Refusals that mean only "not now": the record moved, or another goes first. */
const NOT_YET = ["epoch_moved", "no_lead", "lead_alive", "earlier_successor", "name_in_use"] as const;

/**
 * Joins the succession, and waits until the lead is handed over or won. If the plan has no lead yet, it waits for
 * one. Gives nothing, having left the list, when the plan is released or `signal` aborts.
 */
export async function standBy(store: Store, standby: Standby): Promise<Leadership | undefined> {
  assertServesProcesses(store);
  const { signal, onJoined, onLook } = standby;
  const name = addressOf(standby.name);
  const apply = (request: LeadRequest): Promise<LeadEntry> =>
    applyRequest(store, request, { name, isProcess: true });
  let presence: Presence = await store.enter(name, "standby");
  // If the lead was given to this name before this process took the name, an earlier, suspended process may still
  // think that it leads.
  let epochAtEntry: number | undefined;

  const step = async (): Promise<LeadEntry | "released" | undefined> => {
    onLook?.();
    if (!isHeld(presence)) {
      await presence.release();
      presence = await store.enter(name, "standby");
      epochAtEntry = undefined;
    }
    const entry = await store.backend.readEntry();
    epochAtEntry ??= entry?.record.epoch ?? 0;
    if (!entry) return undefined;
    const { lead, epoch, succession } = entry.record;
    if (lead === null) return epoch > store.firstEpoch ? "released" : undefined;
    if (lead === name && epoch <= epochAtEntry) return apply({ verb: "resume", epoch });
    if (lead === name) return entry.processes.includes(name) ? entry : apply({ verb: "claim", epoch });
    if (!succession.includes(name) || !entry.processes.includes(name)) {
      const joined = await apply({ verb: "join", epoch });
      onJoined?.(joined.record);
    }
    if ((await leadLiveness(store.backend, entry)) !== "gone") return undefined;
    return apply({ verb: "takeover", epoch, reason: `the heartbeat of ${lead} stopped` });
  };

  let outcome: LeadEntry | "released" | undefined;
  try {
    outcome = await store.until(() => step().catch(unlessNotYet), signal);
  } finally {
    if (typeof outcome !== "object") {
      // Harmless if it fails: a listed standby with no heartbeat is passed over.
      await apply({ verb: "leave" }).catch(() => {});
      await presence.release();
    }
  }
  return typeof outcome === "object" ? new Leadership(store, name, presence, outcome) : undefined;
}

function isHeld(presence: Presence): boolean {
  try {
    presence.assertHeld();
    return true;
  } catch {
    return false;
  }
}

function unlessNotYet(error: unknown): undefined {
  if (!isRefusal(error, ...NOT_YET)) throw error;
}
