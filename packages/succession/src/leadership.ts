import { isRefusal, orThrow, type Refusal } from "@dwp/wire";
import { applyRequest } from "./change.ts";
import { fence } from "./fence.ts";
import { addressOf } from "./rules/caller.ts";
import type { LeadChange, LeadEntry, LeadRecord } from "./rules/record.ts";
import { denied } from "./rules/refusals.ts";
import type { LeadRequest, Lists } from "./rules/transitions.ts";
import type { Presence, Store } from "./store.ts";

/** The lead of a plan at one epoch, held by this process. */
export class Leadership {
  /** Pass it to every write: it names the epoch. */
  readonly caller: { readonly name: string; readonly epoch: number };
  /** How this epoch began, and who led before. */
  readonly change: LeadChange;
  readonly #store: Store;
  readonly #presence: Presence;
  readonly #end = new AbortController();
  #reserve: string | undefined;

  /** @internal Use `acquireLead` or `standBy`. */
  constructor(store: Store, name: string, presence: Presence, { record, changes }: LeadEntry) {
    this.caller = { name: addressOf(name), epoch: record.epoch };
    this.change = changes.at(-1) as LeadChange;
    this.#store = store;
    this.#presence = presence;
    const stop = (reason: unknown): void => this.#end.abort(reason);
    if (presence.signal.aborted) stop(presence.signal.reason);
    presence.signal.addEventListener("abort", () => stop(presence.signal.reason));
    store.until(async () => fence(await store.record(), this.caller), this.signal).then(stop, stop);
  }

  /** Aborts when all effects must stop. Its reason is a `Refusal`: `hold_lost`, or `not_the_lead` at a higher epoch. */
  get signal(): AbortSignal {
    return this.#end.signal;
  }

  /** Call it just before a launch, merge or push: it asks the store, and then the clock. */
  async assertHeld(): Promise<void> {
    this.#assertInTime();
    orThrow(fence(await this.#store.record(), this.caller));
    this.#assertInTime();
  }

  /** Replaces the succession or the lanes, at the same epoch. A waiting standby that is left out joins again, last. */
  refresh(lists: Lists): Promise<LeadRecord> {
    return this.#apply({ verb: "claim", ...lists });
  }

  /** Leaves a successor out of `standbys`: it takes over if this lead is lost, and is never handed the plan. */
  keepInReserve(name: string): void {
    this.#reserve = addressOf(name);
  }

  /** The successors that are standing by now, in order. */
  async standbys(): Promise<string[]> {
    const alive = (await this.#store.members()).map(({ name }) => name);
    return ((await this.#store.record())?.succession ?? []).filter(
      (name) => alive.includes(name) && name !== this.#reserve,
    );
  }

  /** Finish every effect first: the next lead starts at once. */
  handOver(to: string): Promise<LeadRecord> {
    return this.#finish({ verb: "handover", to });
  }

  /** Leaves the plan with no lead. Standbys stop waiting. */
  release(): Promise<LeadRecord> {
    return this.#finish({ verb: "release" });
  }

  /** Ends the heartbeat and leaves the record as it is, so a standby takes over. Always safe: call it in a `finally`. */
  async close(): Promise<void> {
    this.#end.abort(denied("not_the_lead", `${this.caller.name} has stepped down.`));
    await this.#presence.release();
  }

  #assertInTime(): void {
    this.signal.throwIfAborted();
    this.#presence.assertHeld();
  }

  async #apply(request: LeadRequest): Promise<LeadRecord> {
    const { name, epoch } = this.caller;
    return (await applyRequest(this.#store, { ...request, epoch }, { name, isProcess: true })).record;
  }

  async #finish(request: LeadRequest): Promise<LeadRecord> {
    const record = await this.#apply(request);
    await this.close();
    return record;
  }
}

export interface Candidate {
  readonly name: string;
}

/** Claims a plan that has no lead, or resumes one whose lead is gone. Refuses while another leads or is next in line. */
export async function acquireLead(store: Store, { name }: Candidate): Promise<Leadership> {
  assertServesProcesses(store);
  const presence = await store.enter(name, "lead");
  try {
    const record = await store.record();
    const verb = !record?.lead ? "claim" : record.lead === addressOf(name) ? "resume" : "takeover";
    const entry = await applyRequest(store, { verb, epoch: record?.epoch ?? 0 }, { name, isProcess: true });
    return new Leadership(store, name, presence, entry);
  } catch (error) {
    await presence.release();
    throw isRefusal(error, "lead_alive") ? ledByAnother(await store.record()) : error;
  }
}

/** Herdr would show a plain process as a pane with no agent, which counts as gone. */
export function assertServesProcesses(store: Store): void {
  if (!store.backend.peers) return;
  throw denied(
    "store_mismatch",
    "This plan's lead record is kept by herdr-peers, which knows only agents in panes.",
    "Once its lead has released the plan, run this again with --store file.",
  );
}

function ledByAnother(record: LeadRecord | undefined): Refusal {
  return denied(
    "lead_alive",
    `${record?.lead} leads this plan, at epoch ${record?.epoch}, and is alive.`,
    "To wait as its successor, run the same command with --standby.",
  );
}
