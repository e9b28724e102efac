/* `dwp lead`, for programs. The caller is `ref.caller`, else `DWP_PANE`, as for every write. */
import type { PlanRef } from "@dwp/ledger";
import { assertPlanFolder } from "@dwp/ledger/folder";
import { envOf } from "@dwp/ledger/rules";
import { callerName, type LeadRecord } from "@dwp/succession";
import type { LeadVerb } from "@dwp/succession/internal";
import { Refusal } from "@dwp/wire";
import { changePlanLead } from "./change-lead.ts";

export interface LeadLists {
  /** Who may take over, in order. */
  readonly succession?: readonly string[];
  /** Who is told of changes. */
  readonly lanes?: readonly string[];
}

/** Leads a plan that has no lead, or changes the lists of one that the caller leads. */
export function claimLead(ref: PlanRef, { succession, lanes }: LeadLists = {}): Promise<LeadRecord> {
  return change(ref, { verb: "claim", succession, lanes });
}

/** @public */
export function handOverLead(
  ref: PlanRef,
  { to, succession, lanes }: LeadLists & { readonly to: string },
): Promise<LeadRecord> {
  return change(ref, { verb: "handover", to, succession, lanes });
}

/**
 * Replaces a lead that is gone. `reason` says how the caller knows, where nothing else shows it.
 * @public
 */
export function takeOverLead(
  ref: PlanRef,
  { reason }: { readonly reason?: string } = {},
): Promise<LeadRecord> {
  return change(ref, { verb: "takeover", reason }, Date.now());
}

export function releaseLead(ref: PlanRef): Promise<LeadRecord> {
  return change(ref, { verb: "release" });
}

async function change(ref: PlanRef, verb: LeadVerb, sinceMs?: number): Promise<LeadRecord> {
  assertPlanFolder(ref.dir);
  const name = callerName(ref.caller?.name, envOf(ref));
  if (name === undefined) {
    const next = "Give the plan's reference a caller, such as { name: 'ada' }.";
    throw new Refusal({ code: "caller_unknown", message: "The caller has no name.", next });
  }
  const request = { verb: { ...verb, epoch: ref.caller?.epoch }, name, store: {}, sinceMs };
  const { record, notices } = await changePlanLead(ref, request);
  if (notices.missedNewLead) ref.warn?.(`${record.lead} leads now, but has not been told.`);
  return record;
}
