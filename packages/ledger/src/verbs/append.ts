import { type Actor, type EventDraft, type JournalEvent, readHistory } from "@dwp/journal";
import { canonicalJson, type JsonObject, orThrow, Refusal, textOf } from "@dwp/wire";
import { findEvidence } from "../plans/folder.ts";
import type { Plan, PlanRef } from "../plans/open.ts";
import { rawAppendRefusal, rawApprovalRefusal } from "../rules/raw-append.ts";
import { transact } from "../write/transaction.ts";
import { DEFAULT_ACTOR, startTask } from "./start.ts";

const ENVELOPE_FIELDS = new Set(["schema", "type", "seq", "ts", "plan", "contract_id", "actor"]);

export interface AppendRequest {
  readonly type: string;
  /** The event's own fields, with its `note`, `trust` and `evidence_path`. Envelope fields are dropped. */
  readonly payload: JsonObject;
  readonly actor?: Actor;
  /** The standard's human authority marker, which an event by a human actor needs. */
  readonly marker?: string;
  /** Gives the seq of the oldest equal event instead of appending another. */
  readonly idempotent?: boolean;
}

/** Appends a caller's event and gives its seq. Events and statements that only dwp may write are refused. */
export async function appendRaw(ref: PlanRef, request: AppendRequest): Promise<number> {
  const { type, actor = DEFAULT_ACTOR, marker } = request;
  const fields = Object.fromEntries(
    Object.entries(request.payload).filter(([key]) => !ENVELOPE_FIELDS.has(key)),
  );
  if (actor.kind === "human")
    fields.note = [textOf(fields.note), orThrow(marker ?? missingMarker())].filter(Boolean).join(" | ");
  orThrow(rawAppendRefusal(type, fields, actor) ?? unknownFieldRefusal(fields));
  // A task_start with no mark would be taken for the reference's, and its task judged by the looser rule.
  if (type === "task_start") {
    const restart = request.idempotent ? "if_changed" : true;
    return (await startTask(ref, { task: textOf(fields.task), actor, restart })).seq;
  }
  if (type === "resource_sample") fields.limit_id ??= unlimitedId(textOf(fields.unit));

  return transact(ref, { access: actor.kind === "human" ? "person" : "lead" }, ({ plan, append }) => {
    if (type === "approval") orThrow(rawApprovalRefusal(plan));
    if (fields.trust === "observed" || fields.trust === "imported")
      requireEvidence(plan, textOf(fields.evidence_path));
    const draft = { ...fields, type, actor } as EventDraft;
    return (request.idempotent ? oldestEqual(plan, draft) : undefined) ?? append(draft).seq;
  });
}

export function requireEvidence(plan: Plan, pointer: string): string {
  const found = findEvidence(plan, pointer);
  if (found) return found;
  throw new Refusal({
    code: "evidence_missing",
    message: `evidence_path '${pointer}' names no file in the plan or the repository.`,
    next: "Pass --evidence-path with a file that exists.",
  });
}

export function missingMarker(): Refusal {
  return new Refusal({
    code: "no_human_marker",
    message: "This is a person's act, so it needs a human-authority marker.",
    next: "Run it in a terminal and confirm, or pass --human-note with a file that the person wrote.",
  });
}

/** A draft's `mark` asks for a seal, so it must never come from a caller's payload. */
function unknownFieldRefusal(fields: JsonObject): Refusal | undefined {
  if (!("mark" in fields)) return undefined;
  return new Refusal({
    code: "invalid_event",
    message: "The event is invalid: event.mark: unknown field.",
    next: "Leave it out.",
  });
}

/** A sample with no `limit_id` crashes the reference's projection beside one that has it. This id meters no limit. */
function unlimitedId(unit: string): string {
  return `unnamed_${unit.toLowerCase().replace(/[^a-z0-9]+/g, "_")}`;
}

function oldestEqual(plan: Plan, draft: EventDraft): number | undefined {
  const identityOf = (event: JournalEvent | EventDraft, contractId: string): string => {
    const payload = Object.entries(event).filter(([key]) => !ENVELOPE_FIELDS.has(key) && key !== "note");
    return canonicalJson([event.actor?.identity, contractId, Object.fromEntries(payload)]);
  };
  const wanted = identityOf(draft, plan.contractId);
  let oldest: number | undefined;
  readHistory(plan.dir, {
    visit: ({ event }) => {
      if (
        oldest === undefined &&
        event.type === draft.type &&
        identityOf(event, event.contract_id) === wanted
      )
        oldest = event.seq;
    },
  });
  return oldest;
}
