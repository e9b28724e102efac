import type { Problem } from "@dwp/wire";
import { commandName, indexContract, isControlled, isRunnable } from "./lookup.ts";
import { describeOverlap, overlapsAmong } from "./overlap.ts";
import { danglingPolicyProblems } from "./policy.ts";
import type { Contract } from "./shape.ts";

const MOST_OVERLAPS = 20;

/** Matches a check that ends in a command which cannot fail, and so always exits 0. */
const MASKING_END = /(\|\s*(tee|tail|head|cat)\b[^|;&'"()]*|\|\|\s*(true|:)\s*)$/;

/** What would leave a new contract impossible to finish. A recorded one is never refused for these. */
export function draftProblems(contract: Contract): Problem[] {
  return [...unclosableCriteria(contract), ...forbiddenChecks(contract), ...danglingPolicyProblems(contract)];
}

export function draftWarnings(contract: Contract): Problem[] {
  return [...unownedCriteria(contract), ...maskedChecks(contract), ...overlapWarnings(contract)];
}

/** The schema's `number` has no NaN or Infinity, although the reference reads them. */
export function* nonFiniteLimits({ resource_envelope }: Contract): Iterable<Problem> {
  for (const [at, limit] of resource_envelope.limits.entries()) {
    for (const field of ["limit", "reserve"] as const) {
      const value = limit[field];
      if (typeof value !== "number" || Number.isFinite(value)) continue;
      yield { path: ["resource_envelope", "limits", at, field], message: `must be finite, not ${value}` };
    }
  }
}

function* unclosableCriteria(contract: Contract): Iterable<Problem> {
  const { owners } = indexContract(contract);
  for (const [at, criterion] of contract.acceptance.criteria.entries()) {
    if (isControlled(criterion) || !owners.has(criterion.id)) continue;
    if (criterion.accepted_evidence.some((trust) => trust !== "imported")) continue;
    yield {
      path: ["acceptance", "criteria", at, "accepted_evidence"],
      message: `${criterion.id} accepts only imported evidence, so no gate or sign-off can close it; add "observed" or "asserted"`,
    };
  }
}

function* forbiddenChecks(contract: Contract): Iterable<Problem> {
  const { criteria } = indexContract(contract);
  const allowed = new Set(contract.scope.allowed_command_classes);
  for (const [at, task] of contract.tasks.entries()) {
    for (const [nth, { criterion, check }] of task.gate_intent.entries()) {
      const name = commandName(check);
      if (allowed.has(name) || !isRunnable(criteria.get(criterion))) continue;
      yield {
        path: ["tasks", at, "gate_intent", nth, "check"],
        message: `runs ${JSON.stringify(name)}, which is not in scope.allowed_command_classes`,
      };
    }
  }
}

function* unownedCriteria(contract: Contract): Iterable<Problem> {
  const { owners } = indexContract(contract);
  for (const [at, criterion] of contract.acceptance.criteria.entries()) {
    if (isControlled(criterion) || owners.has(criterion.id)) continue;
    yield {
      path: ["acceptance", "criteria", at],
      message: `${criterion.id} is in no task's gate_intent, so ${criterion.accepted_evidence.includes("asserted") ? "the plan is complete only once you sign it off" : "nothing will close it"}`,
    };
  }
}

function* maskedChecks({ tasks }: Contract): Iterable<Problem> {
  for (const [at, task] of tasks.entries()) {
    for (const [nth, { check }] of task.gate_intent.entries()) {
      const ending = MASKING_END.exec(check)?.[0].trim();
      if (ending === undefined || check.includes("pipefail")) continue;
      yield {
        path: ["tasks", at, "gate_intent", nth, "check"],
        message: `ends in \`${ending}\`, so it exits 0 even when its tests fail; drop that, since dwp keeps the log and shows its tail`,
      };
    }
  }
}

function* overlapWarnings(contract: Contract): Iterable<Problem> {
  let count = 0;
  for (const overlap of overlapsAmong(indexContract(contract).order)) {
    const { earlier, later } = overlap;
    count += 1;
    if (count > MOST_OVERLAPS) {
      yield { path: ["tasks"], message: `more than ${MOST_OVERLAPS} pairs of parallel_safe tasks overlap` };
      return;
    }
    yield {
      path: ["tasks", contract.tasks.indexOf(later), "touched_surface"],
      message: `${earlier.id} and ${later.id} are parallel_safe and may run together, but ${describeOverlap(overlap)}`,
    };
  }
}
