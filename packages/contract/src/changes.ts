import { byCodePoint, canonicalJson, cut } from "@dwp/wire";
import { indexContract } from "./lookup.ts";
import { policyOf } from "./policy.ts";
import type { CheckPolicy } from "./policy-shape.ts";
import type { Contract } from "./shape.ts";

/** The fields of an `amendment` event that follow from the two revisions. */
export interface AmendmentChanges {
  readonly evidence_invalidated: string[];
  readonly affected_tasks: string[];
  readonly original_criterion: string;
  readonly revised_criterion: string;
}

/** The settings of a check that have no bearing on what its pass means. A change to any other voids its evidence. */
const NO_BEARING: CheckPolicy = { timeout: undefined, retries: undefined, exclusive: undefined };

export function changesBetween(before: Contract, after: Contract): AmendmentChanges {
  const [old, revised] = [meaningsOf(before), meaningsOf(after)];
  const changed = sorted([...old.keys(), ...revised.keys()]).filter((id) => old.get(id) !== revised.get(id));
  const owners = [before, after].flatMap((contract) =>
    changed.flatMap((id) => indexContract(contract).owners.get(id) ?? []),
  );
  return {
    evidence_invalidated: changed,
    affected_tasks: sorted(owners.map(({ id }) => id)),
    original_criterion: summary(before, changed, "absent"),
    revised_criterion: summary(after, changed, "removed"),
  };
}

/** The tasks of both revisions whose title or description differs, other than in its spacing. */
export function reinstructedTasks(before: Contract, after: Contract): string[] {
  const wordsOf = (contract: Contract, id: string): string =>
    `${indexContract(contract).tasks.get(id)?.title} ${policyOf(contract).tasks?.[id]?.description ?? ""}`.replace(
      /\s+/g,
      " ",
    );
  return after.tasks
    .map(({ id }) => id)
    .filter((id) => indexContract(before).tasks.has(id) && wordsOf(before, id) !== wordsOf(after, id));
}

/** For each criterion, all that decides what a pass of it means. */
function meaningsOf(contract: Contract): Map<string, string> {
  const checks = new Map<string, string[]>(contract.acceptance.criteria.map(({ id }) => [id, []]));
  for (const task of contract.tasks) {
    for (const { criterion, check } of task.gate_intent) checks.get(criterion)?.push(`${task.id} ${check}`);
  }
  return new Map(
    contract.acceptance.criteria.map((criterion) => {
      const settings = {
        silent: false,
        cwd: policyOf(contract).cwd,
        ...policyOf(contract).checks?.[criterion.id],
        ...NO_BEARING,
      };
      const meaning = { criterion, checks: sorted(checks.get(criterion.id) ?? []), settings };
      return [criterion.id, canonicalJson(meaning)];
    }),
  );
}

function summary(contract: Contract, ids: readonly string[], missing: string): string {
  const { criteria } = indexContract(contract);
  const parts = ids.map((id) => `${id}: ${criteria.get(id)?.observable_check ?? missing}`);
  return cut(parts.join("; "), 2000) || "no criterion changed";
}

function sorted(items: readonly string[]): string[] {
  return [...new Set(items)].sort(byCodePoint);
}
