import type { Abilities } from "@dwp/config";
import type { Actor, EventDraft } from "@dwp/journal";
import type { PlanRef } from "@dwp/ledger";
import { type JsonObject, stringOf } from "@dwp/wire";
import type { DelegationState } from "../records.ts";
import {
  admit,
  appendToBooks,
  detectAbilities,
  newDelegationId,
  openForLaunch,
  taskIdOf,
  transactDelegation,
} from "./admit.ts";
import type { Proposal } from "./conditions.ts";
import { noteOf, someFields } from "./payload.ts";
import { checkoutAtLaunch } from "./read-only.ts";

export interface LaunchRequest {
  readonly task: string;
  /** The standard's payload. Unknown keys are dropped. */
  readonly payload: JsonObject;
  readonly actor?: Actor;
  /** What the caller says of its host. */
  readonly caps?: Partial<Abilities>;
}

export interface Recorded {
  readonly id: string;
  readonly task: string;
  readonly state: DelegationState;
  readonly seq: number;
}

/** Records the launch of a delegate that the caller starts, and reserves its cost. It starts nothing. */
export async function recordLaunch(ref: PlanRef, request: LaunchRequest): Promise<Recorded> {
  const { payload, actor } = request;
  const abilities = await detectAbilities(ref, await openForLaunch(ref), request.caps);
  const id = stringOf(payload.delegation_id) || newDelegationId();
  const note = noteOf(payload);

  return transactDelegation(ref, async (transaction) => {
    const task = taskIdOf(transaction.plan, request.task);
    const finding =
      payload.worktree === null ? await checkoutAtLaunch(transaction.plan, { task, note }) : undefined;
    const proposal: Proposal = {
      id,
      task,
      mode: finding ? "read_only" : "worktree",
      via: stringOf(payload.via),
      transport: stringOf(payload.transport),
      checkout: stringOf(payload.worktree),
      isOutsideGit: finding?.isOutsideGit,
    };
    const reservation = admit(ref, transaction, proposal, abilities);
    // The event goes first, as appending is what checks its fields: a malformed launch reserves nothing.
    const { seq } = transaction.append({
      ...someFields(payload, ["transport", "via", "kind", "profile", "target", "worktree", "prompt_digest"]),
      type: "delegation",
      task,
      delegation_id: payload.delegation_id || id,
      state: "launched",
      actor,
      note,
      ...finding?.event,
    } as EventDraft);
    appendToBooks(transaction, reservation);
    return { id, task, state: "launched", seq };
  });
}
