import { type Proposal, showChanges, showTerms, termsOf } from "@dwp/authoring";
import { contractId } from "@dwp/contract";
import { someOf } from "@dwp/wire";

/** What a person reads before agreeing: the whole plan, or what changes in it and at what cost. */
export function describeProposal({ kind, contract, changes, invalidated, reopened }: Proposal): string {
  if (kind === "approval") return `${contract.plan} asks for this:\n\n${showTerms(termsOf(contract))}\n`;
  const costs = [
    invalidated.length === 0 ? "All evidence still counts." : `Needs fresh evidence: ${someOf(invalidated)}.`,
    ...(reopened.length === 0 ? [] : [`Done now, and open again afterwards: ${someOf(reopened)}.`]),
  ];
  const heading = `Revision ${contract.revision} of ${contract.plan} changes this:`;
  return `${heading}\n\n${showChanges(changes)}\n\n${costs.join("\n")}\n`;
}

export function proposalJson({
  kind,
  file,
  contract,
  changes,
  invalidated,
  reopened,
  warnings,
}: Proposal): object {
  const { plan, revision } = contract;
  const contract_id = contractId(contract);
  return {
    kind,
    file,
    plan,
    revision,
    contract_id,
    changes,
    evidence_invalidated: invalidated,
    reopened,
    warnings,
  };
}
