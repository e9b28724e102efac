import type { PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import { addressOf, readLead } from "@dwp/succession";
import { Refusal } from "@dwp/wire";

export interface LeadSummary {
  readonly name: string;
  readonly epoch: number;
  readonly liveness: string;
}

/** A store that cannot be reached gives its refusal, so that the rest of a status can still be shown. */
export async function leadOf(ref: PlanRef): Promise<LeadSummary | null | Refusal> {
  try {
    const status = await readLead(ref.dir, envOf(ref));
    return status?.record.lead
      ? { name: status.record.lead, epoch: status.record.epoch, liveness: status.liveness ?? "unknown" }
      : null;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** The lead, if it is somebody other than the caller. */
export function otherLead({ caller }: PlanRef, lead: LeadSummary | null | Refusal): LeadSummary | undefined {
  if (!lead || lead instanceof Refusal) return undefined;
  return caller?.name !== undefined && addressOf(caller.name) === lead.name ? undefined : lead;
}
