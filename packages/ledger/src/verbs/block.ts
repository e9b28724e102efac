import { type Actor, type EventDraft, isReservedNote } from "@dwp/journal";
import { type JsonObject, Refusal } from "@dwp/wire";
import type { Plan, PlanRef } from "../plans/open.ts";
import type { Blocker } from "../records/types.ts";
import { blockRefusal, unblockRefusal } from "../rules/blocker.ts";
import { findTask } from "../rules/preconditions.ts";
import { snapshotFold } from "../snapshot/project.ts";
import { assertAccess } from "../write/access.ts";
import { transact } from "../write/transaction.ts";
import { writeSnapshot } from "./maintain.ts";
import { DEFAULT_ACTOR } from "./start.ts";

export interface UnblockRequest {
  readonly task: string;
  readonly note?: string;
  readonly actor?: Actor;
}

export interface BlockRequest extends UnblockRequest {
  /** `reason`, `needs`, `class`, and perhaps `resolver`. */
  readonly fields: JsonObject;
}

/** Holds a task of a v8 plan. Blocking it again replaces the fields. */
export function blockTask(ref: PlanRef, request: BlockRequest): Promise<Blocker> {
  return transact(ref, { folds: [snapshotFold] }, ({ plan, append, refuse }) => {
    const task = idOf(plan, request.task);
    const refusal = blockRefusal(plan, task, request.fields);
    if (refusal) throw refuse({ subject: `block ${task}`, stage: "authorize" }, refusal);
    append({ ...request.fields, ...eventOf(task, "raised", request) });
    writeSnapshot(plan);
    return plan.records.blocker as Blocker;
  });
}

/** Lifting a blocker that waits for a human is a person's act. */
export function unblockTask(ref: PlanRef, request: UnblockRequest): Promise<{ task: string; seq: number }> {
  return transact(ref, { access: "person", folds: [snapshotFold] }, async ({ plan, append, refuse }) => {
    if (plan.records.blocker?.resolver === "lead" && request.actor?.kind !== "human")
      await assertAccess(ref, "lead");
    const task = idOf(plan, request.task);
    const refusal = unblockRefusal(plan, task);
    if (refusal) throw refuse({ subject: `unblock ${task}`, stage: "authorize" }, refusal);
    const { seq } = append(eventOf(task, "resolved", request));
    writeSnapshot(plan);
    return { task, seq };
  });
}

function idOf(plan: Plan, name: string): string {
  const task = findTask(plan, name);
  return task instanceof Refusal ? name : task.id;
}

function eventOf(
  task: string,
  action: "raised" | "resolved",
  { note, actor = DEFAULT_ACTOR }: UnblockRequest,
): EventDraft<"blocker"> {
  if (note !== undefined && isReservedNote(note)) {
    throw new Refusal({
      code: "reserved_statement",
      message: "Notes that hold `[dwp/1` are written by dwp alone.",
      next: "Word it differently.",
    });
  }
  return { type: "blocker", task, action, note, actor };
}
