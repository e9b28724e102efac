import type { Criterion, Task } from "@dwp/contract";
import type { Closure, Plan } from "@dwp/ledger";
import { closureOf, reviewOf } from "@dwp/ledger/queries";

export interface ClosureEntry {
  readonly criterion: string;
  readonly task: string | null;
  readonly control_kind: string;
  readonly satisfied: boolean;
  readonly mechanism: string;
  readonly evidence_path?: string;
  readonly via_seq?: number;
  readonly verdict?: string;
  readonly trust?: string;
  readonly authority?: string;
}

export interface ClosureReport {
  readonly criteria: readonly ClosureEntry[];
  readonly review: { readonly seq: number; readonly state: string; readonly finding: string } | null;
  readonly review_blocks: boolean;
  readonly plan_blocked: boolean;
}

/** The standard's closure document, by the rule that `complete` uses. `task` narrows only its criteria. */
export function closureReport(plan: Plan, task?: Task): ClosureReport {
  const entries = plan.contract.acceptance.criteria.map((criterion) =>
    entryOf(plan, criterion, plan.index.owners.get(criterion.id)?.[0]),
  );
  const review = reviewOf(plan) ?? null;
  const review_blocks = review?.state === "critical";
  const criteria = task
    ? plan.contract.acceptance.criteria
        .filter(({ id }) => plan.index.owners.get(id)?.includes(task))
        .map((criterion) => entryOf(plan, criterion, task))
    : entries;
  return { criteria, review, review_blocks, plan_blocked: review_blocks || blockedCountOf(plan) > 0 };
}

/** How many criteria more work alone cannot close. The closure document has no field for it. */
export function blockedCountOf(plan: Plan): number {
  return plan.contract.acceptance.criteria.filter(({ id }) => {
    const owner = plan.index.owners.get(id)?.[0];
    return owner && closureOf(plan, owner, id).blocked;
  }).length;
}

function entryOf(plan: Plan, { id, control }: Criterion, owner: Task | undefined): ClosureEntry {
  const subject = { criterion: id, task: owner?.id ?? null, control_kind: control?.kind ?? "none" };
  if (!owner) return { ...subject, satisfied: false, mechanism: "open (no in-window accepted evidence)" };
  const closure = closureOf(plan, owner, id);
  const { satisfied, mechanism } = closure;
  return { ...subject, satisfied, mechanism, ...(satisfied ? groundsOf(closure) : {}) };
}

function groundsOf({ pair, run, authority }: Closure): Partial<ClosureEntry> {
  if (pair) return { evidence_path: pair.evidencePath, verdict: pair.verdict, via_seq: pair.seq };
  return run ? { evidence_path: run.evidencePath, trust: run.trust, via_seq: run.seq } : { authority };
}
