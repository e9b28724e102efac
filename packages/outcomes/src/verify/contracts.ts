import { join } from "node:path";
import { type Contract, contractId, linkProblems, manifestFor } from "@dwp/contract";
import { isFile, readJsonFile } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { CONTRACT_FILE, MANIFEST_FILE } from "@dwp/ledger/folder";
import { storedContract, wasApproved } from "@dwp/ledger/queries";
import { approvalRefusal } from "@dwp/ledger/rules";
import { canonicalJson, describeProblems } from "@dwp/wire";
import { type Finding, findingOf, RESTORE } from "./finding.ts";

/** The chain must run unbroken from `contract.json` to the live revision, with a person's approval of each link. */
export function chainFindings(plan: Plan, revisions: ReadonlyMap<string, Contract>): Finding[] {
  const first = storedContract(join(plan.dir, CONTRACT_FILE));
  const chain = [...new Map([[contractId(first), first], ...revisions])];
  const unapproved = approvalRefusal(plan, "error");
  const faults = chain.flatMap(([id, contract], index): string[] => {
    const name = index === 0 ? CONTRACT_FILE : `Revision ${contract.revision} in contracts/`;
    if (id !== plan.contractId && !wasApproved(plan, id)) return [`${name} was never approved`];
    if (index === 0) return [];
    const parent = chain.find(([parentId]) => parentId === contract.parent_contract_id)?.[1];
    if (!parent)
      return [`${name} does not follow from ${CONTRACT_FILE}: its parent is missing or was edited`];
    return describeProblems("contract", linkProblems(contract, parent)).map((fault) => `${name}: ${fault}`);
  });
  return [
    ...faults.map(
      (fault): Finding => ({ code: "contract_chain", message: `${fault}.`, next: `${RESTORE}.` }),
    ),
    ...(unapproved ? [findingOf(unapproved)] : []),
  ];
}

export function manifestFindings({ dir }: Plan): Finding[] {
  const path = join(dir, MANIFEST_FILE);
  const expected = canonicalJson(manifestFor(storedContract(join(dir, CONTRACT_FILE))));
  if (isFile(path) && canonicalJson(readJsonFile(path).value) === expected) return [];
  return [
    {
      code: "manifest_mismatch",
      message: `${MANIFEST_FILE} ${isFile(path) ? `does not match ${CONTRACT_FILE}` : "is missing"}.`,
      next: `${RESTORE}. If ${CONTRACT_FILE} is as it was approved, the manifest is: ${expected}`,
    },
  ];
}
