import { isJsonObject, type JsonDocument, type JsonObject, type Problem, Refusal } from "@dwp/wire";
import { type AmendmentChanges, changesBetween } from "./changes.ts";
import { generationOf } from "./generation.ts";
import { contractId, haveSameTerms, stamped } from "./identity.ts";
import { type ChainFields, invalidContract, readDraft } from "./read.ts";
import type { Contract } from "./shape.ts";

export type Amendment =
  | { readonly kind: "unchanged" }
  | {
      readonly kind: "revised";
      readonly contract: Contract & { contract_id: string };
      readonly warnings: string[];
      readonly changes: AmendmentChanges;
    };

/** Decides what approving `draft` would do to the live contract. */
export function planAmendment(live: Contract, draft: JsonDocument): Amendment | Refusal {
  const fields = isJsonObject(draft.value) ? draft.value : {};
  if (haveSameTerms(fields, live)) return { kind: "unchanged" };

  const next = { revision: live.revision + 1, parent_contract_id: contractId(live) };
  const read = readDraft(draft, next);
  if (read instanceof Refusal) return read;
  if (!followsLive(fields, live, next)) {
    return new Refusal({
      code: "wrong_revision",
      message: `${draft.source} must be revision ${next.revision}, with the live contract ${next.parent_contract_id} as its parent.`,
      next: "Start from the live contract, or remove `revision` and `parent_contract_id` from the draft to have them filled in.",
    });
  }
  const problems = linkProblems(read.contract, live);
  if (problems.length > 0) return invalidContract(draft, problems);
  const contract = stamped(read.contract);
  return { kind: "revised", contract, warnings: read.warnings, changes: changesBetween(live, contract) };
}

/** Why `child` is not the next revision of `parent`. */
export function linkProblems(child: Contract, parent: Contract): Problem[] {
  const problems: Problem[] = [];
  const demand = (holds: boolean, field: string, message: string): void => {
    if (!holds) problems.push({ path: [field], message });
  };
  const parentId = contractId(parent);
  const revision = parent.revision + 1;
  demand(child.parent_contract_id === parentId, "parent_contract_id", `must be its parent's id, ${parentId}`);
  demand(child.revision === revision, "revision", `must be revision ${revision}, one above its parent`);
  demand(child.plan === parent.plan, "plan", `must stay ${parent.plan}; a revision cannot rename the plan`);
  demand(
    child.schema === parent.schema,
    "schema",
    `must stay ${generationOf(parent)}; a plan keeps its generation`,
  );
  demand(!haveSameTerms(child, parent), "revision", "changes nothing from its parent");
  return problems;
}

/** An edited copy of the live contract still has its chain fields; a fresh draft may have none. */
function followsLive(draft: JsonObject, live: Contract, next: ChainFields): boolean {
  const agreesWith = ({ revision, parent_contract_id }: ChainFields): boolean =>
    (draft.revision ?? revision) === revision &&
    (draft.parent_contract_id ?? parent_contract_id) === parent_contract_id;
  return agreesWith(next) || agreesWith(live);
}
