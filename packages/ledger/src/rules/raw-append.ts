import { type Actor, isReservedNote, isReservedStatement } from "@dwp/journal";
import { type JsonObject, Refusal, textOf } from "@dwp/wire";
import type { Plan } from "../plans/open.ts";
import { approvalRefusal } from "./preconditions.ts";

const OWN_VERBS: Readonly<Record<string, string>> = {
  gate_run: "dwp ledger gate",
  delegation: "dwp ledger delegate",
  blocker: "dwp ledger block",
};

/** What a raw `append` may not write. The fields are judged however they arrived, by flag or in the payload. */
export function rawAppendRefusal(type: string, fields: JsonObject, actor: Actor): Refusal | undefined {
  if (Object.hasOwn(OWN_VERBS, type)) {
    return new Refusal({
      code: "reserved_event",
      message: `A ${type} is recorded only by the verb that makes it happen.`,
      next: `Use \`${OWN_VERBS[type]}\`.`,
    });
  }
  if (type === "approval" && actor.kind !== "human") {
    return new Refusal({
      code: "reserved_event",
      message: "Only a person approves a contract.",
      next: "dwp approve",
    });
  }
  if (fields.trust === "observed" && (type !== "resource_sample" || actor.kind !== "host_adapter")) {
    return new Refusal({
      code: "trust_not_earned",
      message:
        "trust=observed comes only from a gate that dwp ran, or a resource_sample that a host_adapter read.",
      next: "Record it with --trust asserted.",
    });
  }
  if (isReservedStatement(textOf(fields.statement)) || isReservedNote(textOf(fields.note))) {
    return new Refusal({
      code: "reserved_statement",
      message: "Statements that start with `dwp/1`, and notes that hold `[dwp/1`, are written by dwp alone.",
      next: "Word it differently.",
    });
  }
  return undefined;
}

/**
 * A raw approval is allowed for the first revision, or for the child of the approved one. It cannot approve a
 * contract that was rewritten in place.
 */
export function rawApprovalRefusal(plan: Plan): Refusal | undefined {
  const approvedId = plan.records.approvals.at(-1)?.contractId;
  const follows = approvedId === undefined || approvedId === plan.contract.parent_contract_id;
  return follows ? undefined : approvalRefusal(plan, "error");
}
