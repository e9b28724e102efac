import { type Proposal, showChanges, showTerms, termsOf } from "@dwp/authoring";
import { contractId } from "@dwp/contract";
import { someOf } from "@dwp/wire";

/** What a person reads before agreeing: the whole plan, or what changes in it and at what cost. */
export function describeProposal(proposal: Proposal): string {
  const { kind, contract, changes, invalidated, reopened, lockfiles = [] } = proposal;
  const following =
    lockfiles.length === 0 ? [] : [`These lockfiles may change with their manifests: ${someOf(lockfiles)}.`];
  if (kind === "approval")
    return `${[`${contract.plan} asks for this:`, showTerms(termsOf(contract)), ...following].join("\n\n")}\n`;
  const costs = [
    ...following,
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
  lockfiles = [],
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
    lockfiles,
  };
}
