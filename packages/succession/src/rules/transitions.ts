import { instantOf, Refusal } from "@dwp/wire";
import {
  type LeadChange,
  type LeadEntry,
  type LeadRecord,
  MAX_EPOCH,
  MAX_LISTED,
  RECORD_SCHEMA,
} from "./record.ts";
import { denied, noLead, notTheLead } from "./refusals.ts";
import { objectionToTakeover, type Sightings } from "./takeover.ts";

const CHANGES_KEPT = 64;

export interface Lists {
  readonly succession?: readonly string[];
  readonly lanes?: readonly string[];
}

/** `resume` is a takeover from one's own dead process. `join` and `leave` are a standby's, and keep the epoch. */
export type LeadRequest = { readonly epoch?: number } & (
  | ({ readonly verb: "claim" } & Lists)
  | ({ readonly verb: "handover"; readonly to: string } & Lists)
  | { readonly verb: "takeover"; readonly reason?: string; readonly askTimeoutSeconds?: number }
  | { readonly verb: "release" }
  | { readonly verb: "resume" | "join" | "leave" }
);

export interface Situation extends Sightings {
  readonly plan: string;
  readonly caller: string;
  /** The caller keeps a heartbeat. */
  readonly isProcess: boolean;
  readonly nowMs: number;
  /** The highest epoch known to have been used, which a store that lost its data no longer shows. */
  readonly usedEpoch?: number;
  /** For the new entry. */
  readonly id: string;
}

interface Step extends Lists {
  readonly via: LeadEntry["via"];
  readonly lead: string | null;
  readonly reason?: string;
}

/** The state machine: the entry that follows `entry`. It holds only if a store swaps the one for the other. */
export function decideLead(
  entry: LeadEntry | undefined,
  request: LeadRequest,
  situation: Situation,
): LeadEntry | Refusal {
  const epoch = entry?.record.epoch ?? 0;
  if (request.epoch !== undefined && request.epoch !== epoch) {
    return denied("epoch_moved", `The plan is at epoch ${epoch}, not ${request.epoch}; nothing changed.`);
  }
  const step = stepFor(entry?.record, request, situation);
  return step instanceof Refusal ? step : withinLimits(take(entry, step, situation));
}

function stepFor(record: LeadRecord | undefined, request: LeadRequest, situation: Situation): Step | Refusal {
  const { caller } = situation;
  if (request.verb === "claim") return claim(record, request, caller);
  if (!record?.lead) return noLead();
  const { lead, succession } = record;
  switch (request.verb) {
    case "join":
      return { via: "refresh", lead, succession: [...succession, caller] };
    case "leave":
      return { via: "refresh", lead, succession: succession.filter((name) => name !== caller) };
    case "takeover":
      return (
        objectionToTakeover({ ...record, lead }, caller, request.reason, situation) ?? {
          via: "takeover",
          lead: caller,
          succession: succession.includes(caller) ? succession.slice(succession.indexOf(caller) + 1) : [],
          reason: request.reason,
        }
      );
  }
  if (lead !== caller) return notTheLead(record, { name: caller });
  switch (request.verb) {
    case "release":
      return { via: "release", lead: null };
    case "resume":
      return { via: "takeover", lead, reason: "resumed by a new process" };
    case "handover":
      if (request.to === caller) return denied("already_the_lead", `${caller} cannot hand over to itself.`);
      return { via: "handover", lead: request.to, succession: request.succession, lanes: request.lanes };
  }
}

function claim(record: LeadRecord | undefined, { succession, lanes }: Lists, caller: string): Step | Refusal {
  if (succession?.includes(caller)) {
    return new Refusal({
      kind: "usage",
      code: "own_successor",
      message: `${caller} cannot be its own successor.`,
      next: `Leave ${caller} out of --succession.`,
    });
  }
  if (!record?.lead) return { via: "claim", lead: caller, succession: succession ?? [], lanes: lanes ?? [] };
  if (record.lead === caller) return { via: "refresh", lead: caller, succession, lanes };
  return denied(
    "already_led",
    `${record.lead} leads this plan, at epoch ${record.epoch}.`,
    `Ask ${record.lead} to hand over or, if it is gone, run: dwp lead takeover`,
  );
}

function take(
  entry: LeadEntry | undefined,
  step: Step,
  { plan, caller, isProcess, nowMs, id, usedEpoch = 0 }: Situation,
): LeadEntry {
  const { via, lead, reason } = step;
  const before = entry?.record;
  const now = instantOf(nowMs);
  const listed = (names: readonly string[] = []): string[] =>
    [...new Set(names)].filter((name) => name !== lead);
  const record: LeadRecord = {
    schema: RECORD_SCHEMA,
    plan,
    lead,
    epoch: before && via === "refresh" ? before.epoch : Math.max(before?.epoch ?? 0, usedEpoch) + 1,
    succession: listed(step.succession ?? before?.succession),
    lanes: listed(step.lanes ?? before?.lanes),
    updated_at: now,
  };

  const processes = new Set(entry?.processes);
  if (isProcess) processes.add(caller);
  else if (via !== "refresh") processes.delete(caller);

  const begun: LeadChange[] =
    via === "refresh"
      ? []
      : [
          {
            epoch: record.epoch,
            via,
            lead,
            previous: before?.lead ?? null,
            at: now,
            ...(reason && { reason }),
          },
        ];
  return {
    schema: "dwp/lead/v1",
    id,
    record,
    via,
    by: caller,
    began_ms: via === "refresh" ? entry?.began_ms : nowMs,
    processes: [...processes].filter((name) => name === lead || record.succession.includes(name)),
    changes: [...(entry?.changes ?? []), ...begun].slice(-CHANGES_KEPT),
  };
}

function withinLimits(entry: LeadEntry): LeadEntry | Refusal {
  const { epoch, succession, lanes } = entry.record;
  if (epoch > MAX_EPOCH) return denied("limit_exceeded", `A plan has at most ${MAX_EPOCH} epochs.`);
  if (Math.max(succession.length, lanes.length) <= MAX_LISTED) return entry;
  return new Refusal({
    kind: "usage",
    code: "limit_exceeded",
    message: `A plan has at most ${MAX_LISTED} successors and ${MAX_LISTED} lanes.`,
    next: "Shorten the list.",
  });
}
