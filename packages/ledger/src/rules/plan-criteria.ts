/* The criteria that belong to no task. No check closes one, so it waits for a person's sign-off. */
import type { Criterion } from "@dwp/contract";
import type { Plan } from "../plans/open.ts";
import { AMEND_HINT, signoffCommand } from "./preconditions.ts";

export function openPlanCriteria({ contract, index, records }: Plan): Criterion[] {
  return contract.acceptance.criteria.filter(
    ({ id }) => !index.owners.has(id) && (records.signedOff.get(id) ?? -1) < (records.floors.get(id) ?? 0),
  );
}

export function planCriterionStep({ id, accepted_evidence }: Criterion): string {
  return accepted_evidence.includes("asserted")
    ? signoffCommand(id)
    : `Make it a check of a task, or give it \`evidence: [asserted]\` for a person to sign off: ${AMEND_HINT}.`;
}
