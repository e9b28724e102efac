import type { Refusal } from "@dwp/wire";
import { addressOf, type Caller } from "./rules/caller.ts";
import type { LeadRecord } from "./rules/record.ts";
import { notTheLead } from "./rules/refusals.ts";

/** Why the caller may not cause an effect on the plan, if it may not. */
export function fence(record: LeadRecord | undefined, caller: Caller): Refusal | undefined {
  const lead = record?.lead ?? null;
  const isNamedLead = caller.name !== undefined && addressOf(caller.name) === lead;
  const mayAct =
    caller.epoch === undefined ? lead === null || isNamedLead : isNamedLead && caller.epoch === record?.epoch;
  return mayAct ? undefined : notTheLead(record, caller);
}
