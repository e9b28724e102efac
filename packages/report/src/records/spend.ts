import { allAbilities } from "@dwp/abilities";
import type { Plan } from "@dwp/ledger";
import { envelopeReport, resourceFold } from "@dwp/resources";
import type { Numeric } from "@dwp/wire";
import type { Spend } from "../model/report.ts";
import type { LimitSummary } from "../status/summary.ts";

/** The ledger counts spend only for enforced limits. The report shows it for all, so it asks as if each were enforced. */
export function spendOf({ contract, history }: Plan, budget: readonly LimitSummary[]): Spend[] {
  const limits = contract.resource_envelope.limits.map((limit) => ({
    ...limit,
    enforcement: "enforced" as const,
  }));
  const counted = envelopeReport({
    contract: { ...contract, resource_envelope: { limits } },
    state: history.stateOf(resourceFold),
    abilities: allAbilities({ meter_spend: true, meter_tokens: true }),
  });
  const rows = new Map(counted.limits.map((row) => [row.limit_id, row]));
  return budget.map((limit) => {
    const row = rows.get(limit.id);
    return { ...limit, spent: numberOf(row?.spent), asserted: numberOf(row?.asserted_latest) };
  });
}

const numberOf = (value: Numeric | null = null): number | null => (value === null ? null : Number(value));
