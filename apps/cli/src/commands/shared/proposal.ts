import { type Proposal, showChanges, showTerms, termsOf } from "@dwp/authoring";
import { type Contract, contractId } from "@dwp/contract";
import { commandsOfPlan, EVERYDAY } from "@dwp/pool/internal";
import { someOf } from "@dwp/wire";

/** What a person reads before agreeing: the whole plan, or what changes in it and at what cost. */
export function describeProposal(proposal: Proposal): string {
  const { kind, contract, changes, invalidated, reopened, lockfiles = [] } = proposal;
  const following =
    lockfiles.length === 0 ? [] : [`These lockfiles may change with their manifests: ${someOf(lockfiles)}.`];
  if (kind === "approval")
    return `${[`${contract.plan} asks for this:`, showTerms(termsOf(contract)), ...following, commandsText(contract)].join("\n\n")}\n`;
  const costs = [
    ...following,
    invalidated.length === 0 ? "All evidence still counts." : `Needs fresh evidence: ${someOf(invalidated)}.`,
    ...(reopened.length === 0 ? [] : [`Done now, and open again afterwards: ${someOf(reopened)}.`]),
  ];
  const heading = `Revision ${contract.revision} of ${contract.plan} changes this:`;
  return `${heading}\n\n${showChanges(changes)}\n\n${costs.join("\n")}\n`;
}

function commandsText(contract: Contract): string {
  const { reading, changing, git } = EVERYDAY;
  const lists = {
    "this plan's": commandsOfPlan(contract),
    "to read": reading,
    "to change": changing,
    "read-only": git,
  };
  return showTerms(
    Object.entries(lists).map(([label, value]) => ({
      subject: "agents that write may run",
      label,
      value: value.join(", ").replaceAll(/(.{60,}?,) /g, "$1\n"),
    })),
  );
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
