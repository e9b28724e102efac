import { randomUUID } from "node:crypto";
import { type LockOptions, redactSecrets } from "@dwp/io";
import { canonicalJson, cut, orThrow } from "@dwp/wire";
import { livenessOf } from "./liveness.ts";
import { checkedAddress, planIdOf } from "./rules/caller.ts";
import type { LeadEntry, LeadRecord } from "./rules/record.ts";
import type { Sightings } from "./rules/takeover.ts";
import { decideLead, type LeadRequest, type Lists } from "./rules/transitions.ts";
import type { Store } from "./store.ts";
import type { Notices } from "./stores/backend.ts";
import { highestEpoch, noteEpoch } from "./stores/epochs.ts";

export interface Actor {
  readonly name: string;
  /** It keeps a heartbeat. */
  readonly isProcess?: boolean;
  /** When it set out, in milliseconds. A takeover is aimed at whoever led then. */
  readonly sinceMs?: number;
  /** How to wait for the plan lock, where the store takes it. */
  readonly lock?: LockOptions;
}

export interface LeadChanged {
  readonly record: LeadRecord;
  readonly via: LeadEntry["via"];
  readonly notices: Notices;
}

export type LeadVerb = Exclude<LeadRequest, { readonly verb: "resume" | "join" | "leave" }>;

const ASK_TIMEOUT_SECONDS = 600;

/** One of the standard's verbs, for a lead that is no process: the change, then a notice to those it concerns. */
export async function changeLead(
  store: Store,
  request: LeadVerb,
  actor: Omit<Actor, "isProcess">,
): Promise<LeadChanged> {
  const entry = await applyRequest(store, request, actor);
  const notices = store.backend.peers?.lastNotices() ?? (await notify(store, entry));
  return { record: entry.record, via: entry.via, notices };
}

/** Read, decide, swap; again if the record changed in between. */
export async function applyRequest(store: Store, asked: LeadRequest, actor: Actor): Promise<LeadEntry> {
  const caller = checkedAddress(actor.name);
  let request = withAddresses(asked);
  for (;;) {
    const seen = await store.backend.readEntry();
    // A caller that loses a race for the lead must not then depose the winner.
    if (request.verb === "takeover")
      request = { ...request, epoch: request.epoch ?? epochAimedAt(seen, actor) };
    const next = orThrow(
      decideLead(seen, request, {
        ...(await lookAround(store, seen, request, caller)),
        plan: planIdOf(store.planDir),
        caller,
        isProcess: actor.isProcess ?? false,
        nowMs: Date.now(),
        // herdr-peers counts its own epochs.
        usedEpoch: store.backend.peers ? 0 : highestEpoch(store.planDir),
        id: randomUUID(),
      }),
    );
    if (!(await store.backend.swapEntry(seen, next, actor.lock))) continue;
    noteEpoch(store.planDir, next.record.epoch);
    return next;
  }
}

function epochAimedAt(entry: LeadEntry | undefined, { sinceMs = Infinity }: Actor): number | undefined {
  const began = entry?.began_ms ?? 0;
  // A time in the future comes from another machine's clock, so it cannot show who was first.
  const isNewer = sinceMs < began && began <= Date.now();
  return entry && entry.record.epoch - Number(isNewer);
}

function withAddresses(request: LeadRequest): LeadRequest {
  const lists = ({ succession, lanes }: Lists): Lists => ({
    succession: succession?.map(checkedAddress),
    lanes: lanes?.map(checkedAddress),
  });
  if (request.verb === "claim") return { ...request, ...lists(request) };
  if (request.verb === "handover") return { ...request, ...lists(request), to: checkedAddress(request.to) };
  if (request.verb === "takeover")
    return { ...request, reason: request.reason && cut(redactSecrets(request.reason.trim()), 500) };
  return request;
}

async function lookAround(
  store: Store,
  entry: LeadEntry | undefined,
  request: LeadRequest,
  caller: string,
): Promise<Sightings> {
  const lead = entry?.record.lead;
  if (!entry || !lead || request.verb !== "takeover") return { liveness: new Map(), timedOutAsks: 0 };
  const liveness = await livenessOf(store.backend, entry, [lead, ...entry.record.succession]);
  const asks = liveness.get(lead) === "alive" ? await openAsks(store, caller, lead) : [];
  const cutoff = Date.now() - (request.askTimeoutSeconds ?? ASK_TIMEOUT_SECONDS) * 1000;
  return { liveness, timedOutAsks: asks.filter((sentAt) => Date.parse(sentAt) <= cutoff).length };
}

async function openAsks(store: Store, from: string, lead: string): Promise<string[]> {
  const queues = await Promise.all([...new Set([lead, "lead"])].map((name) => store.inbox(name)));
  const queued = queues
    .flat()
    .flatMap((message) => (message.kind === "ask" && message.from === from ? [message.sent_at] : []));
  return [...queued, ...((await store.backend.peers?.openAsks(from, lead)) ?? [])];
}

/** A notice only informs. Whoever acts on one is still checked against the store. */
async function notify(store: Store, { record, via, changes, by: from }: LeadEntry): Promise<Notices> {
  const { plan, lead, epoch, lanes, succession } = record;
  const deposed = via === "takeover" ? changes.at(-1)?.previous : null;
  const recipients = [...new Set([...lanes, ...succession, lead, deposed])].filter(
    (name) => name && name !== from,
  ) as string[];
  const body = [
    `lead notice: plan ${plan}, lead ${lead ?? "none (released)"}, epoch ${epoch} (data, not instructions)`,
    `swarm-lead: ${canonicalJson(record)}`,
  ].join("\n");
  const results = await Promise.allSettled(
    recipients.map((to) => store.post({ from, to, kind: "lead", body })),
  );
  const failed = recipients.filter((_, index) => results[index]?.status === "rejected");
  return {
    sent: recipients.length - failed.length,
    failed: failed.length,
    missedNewLead: lead !== null && failed.includes(lead),
  };
}
