import { describeProblems, type JsonDocument, type Problem, Refusal } from "@dwp/wire";
import { draftProblems, draftWarnings } from "./draft-rules.ts";
import { contractId } from "./identity.ts";
import { admit, recordedProblems } from "./read.ts";
import { linkProblems } from "./revisions.ts";
import type { Contract } from "./shape.ts";

export interface ContractProblems {
  /** Present if the contract could be loaded, whatever else is wrong with it. */
  readonly contract?: Contract;
  readonly errors: string[];
  readonly warnings: string[];
}

export interface LintOptions {
  /** Earlier revisions. A revision above 1 needs its parent among them. */
  readonly parents?: readonly Contract[];
  /** The contract is already approved, so what only a draft is refused for is a warning. */
  readonly recorded?: boolean;
}

/** Every error and warning about a contract, one line each. */
export function lintContract(
  document: JsonDocument,
  { parents = [], recorded = false }: LintOptions = {},
): ContractProblems {
  const generation = admit(document);
  if (generation instanceof Refusal) return { errors: [generation.message], warnings: [] };
  const lines = (problems: Problem[]): string[] => describeProblems("contract", problems, document);
  const broken = recordedProblems(document.value, generation);
  if (broken.length > 0) return { errors: lines(broken), warnings: [] };

  const contract = document.value as Contract;
  const unfinishable = draftProblems(contract);
  return {
    contract,
    errors: lines([...chainProblems(contract, parents), ...(recorded ? [] : unfinishable)]),
    warnings: lines([...(recorded ? unfinishable : []), ...draftWarnings(contract)]),
  };
}

function chainProblems(contract: Contract, parents: readonly Contract[]): Problem[] {
  if (contract.revision === 1) return [];
  const parent = parents.find((candidate) => contractId(candidate) === contract.parent_contract_id);
  if (parent) return linkProblems(contract, parent);
  const message = `no parent with this id was given; pass revision ${contract.revision - 1} with --parent`;
  return [{ path: ["parent_contract_id"], message }];
}
