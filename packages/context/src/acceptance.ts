import type { Criterion, Task, Trust } from "@dwp/contract";
import { type Closure, closuresOf, type Plan } from "@dwp/ledger";
import { findEvidenceInside } from "@dwp/ledger/folder";
import { closureOf } from "@dwp/ledger/queries";
import type { ContextManifest } from "./types.ts";

type Acceptance = ContextManifest["acceptance"][number];

/** The criteria that this task is the first to declare, in contract order. */
export function acceptanceOf(plan: Plan, task: Task): Acceptance[] {
  return plan.contract.acceptance.criteria
    .filter(({ id }) => plan.index.owners.get(id)?.[0] === task)
    .map((criterion) => {
      const closure = closureOf(plan, task, criterion.id);
      return {
        criterion: criterion.id,
        task: task.id,
        control_kind: controlKind(criterion),
        satisfied: closure.satisfied,
        mechanism: closure.mechanism,
        ...(closure.satisfied && proofOf(closure)),
      };
    });
}

/** The passing runs that count, also for a criterion that still lacks its control. */
export function evidenceOf(plan: Plan, task: Task): ContextManifest["evidence"] {
  const runs = new Map(closuresOf(plan, task).map(({ criterion, run }) => [criterion, run]));
  return [...runs].flatMap(([criterion, run]) => {
    if (!run) return [];
    const { seq, trust, evidencePath = "" } = run;
    const resolves = findEvidenceInside(plan, evidencePath) !== undefined;
    return {
      criterion,
      seq,
      trust: shownTrust(trust),
      evidence_path: evidencePath,
      pointer_resolves: resolves,
    };
  });
}

function proofOf({ pair, run, authority }: Closure): Partial<Acceptance> {
  if (pair) return { via_seq: pair.seq, verdict: "discriminating", evidence_path: pair.evidencePath };
  return run
    ? { via_seq: run.seq, trust: shownTrust(run.trust), evidence_path: run.evidencePath }
    : { authority };
}

// The schema has no word for an exempt control or for imported evidence, so each takes the weaker one that it has.
function controlKind({ control }: Criterion): Acceptance["control_kind"] {
  return control === undefined || control.kind === "exempt" ? "none" : control.kind;
}

function shownTrust(trust: Trust): "observed" | "asserted" {
  return trust === "observed" ? trust : "asserted";
}
