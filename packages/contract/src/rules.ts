import { type FieldPath, type Problem, someOf } from "@dwp/wire";
import { orderTasks } from "./graph.ts";
import { contractId } from "./identity.ts";
import { policyProblems } from "./policy.ts";
import type { Contract } from "./shape.ts";

/** The rules that hold at every load, for a contract whose shape is right. */
export function loadProblems(contract: Contract): Problem[] {
  return [
    ...identityProblems(contract),
    ...repeatedIds(contract.acceptance.criteria, ["acceptance", "criteria"]),
    ...repeatedIds(contract.invariants, ["invariants"]),
    ...repeatedIds(contract.resource_envelope.limits, ["resource_envelope", "limits"]),
    ...repeatedIds(contract.tasks, ["tasks"]),
    ...emptySurfaces(contract),
    ...contradictoryGrants(contract),
    ...excessiveReserves(contract),
    ...danglingReferences(contract),
    ...cycleProblems(contract),
    ...policyProblems(contract),
  ];
}

function* identityProblems(contract: Contract): Iterable<Problem> {
  const { contract_id, parent_contract_id, revision } = contract;
  if (contract_id && contract_id !== contractId(contract)) {
    const message = `does not match the content, whose id is ${contractId(contract)}; the contract was edited after it was stamped`;
    yield { path: ["contract_id"], message };
  }
  if (revision === 1 && parent_contract_id) {
    yield { path: ["parent_contract_id"], message: "revision 1 has no parent" };
  }
  if (revision > 1 && !parent_contract_id) {
    yield { path: ["parent_contract_id"], message: `is missing; revision ${revision} must name its parent` };
  }
}

function* repeatedIds(items: readonly { id: string }[], path: FieldPath): Iterable<Problem> {
  const seen = new Set<string>();
  for (const [at, { id }] of items.entries()) {
    if (seen.has(id)) yield { path: [...path, at, "id"], message: `duplicate id ${id}` };
    seen.add(id);
  }
}

function* emptySurfaces({ scope, tasks }: Contract): Iterable<Problem> {
  const message = "must not be empty";
  if (scope.allowed_paths.length === 0) yield { path: ["scope", "allowed_paths"], message };
  for (const [at, task] of tasks.entries()) {
    if (task.touched_surface.length === 0) yield { path: ["tasks", at, "touched_surface"], message };
  }
}

function* contradictoryGrants({ permissions }: Contract): Iterable<Problem> {
  for (const [at, capability] of permissions.not_granted.entries()) {
    if (!permissions.granted.includes(capability)) continue;
    yield {
      path: ["permissions", "not_granted", at],
      message: `${capability} is both granted and not granted`,
    };
  }
}

function* excessiveReserves({ resource_envelope }: Contract): Iterable<Problem> {
  for (const [at, { limit, reserve = 0 }] of resource_envelope.limits.entries()) {
    if (Number(reserve) > Number(limit)) {
      const message = `reserve ${reserve} exceeds the limit ${limit}`;
      yield { path: ["resource_envelope", "limits", at, "reserve"], message };
    }
  }
}

function* danglingReferences({ tasks, acceptance }: Contract): Iterable<Problem> {
  const taskIds = new Set(tasks.map(({ id }) => id));
  const criterionIds = new Set(acceptance.criteria.map(({ id }) => id));
  for (const [at, task] of tasks.entries()) {
    for (const [nth, id] of task.prerequisites.entries()) {
      if (!taskIds.has(id))
        yield { path: ["tasks", at, "prerequisites", nth], message: `unknown task ${id}` };
    }
    for (const [nth, { criterion }] of task.gate_intent.entries()) {
      if (criterionIds.has(criterion)) continue;
      yield {
        path: ["tasks", at, "gate_intent", nth, "criterion"],
        message: `unknown criterion ${criterion}`,
      };
    }
  }
}

function* cycleProblems({ tasks }: Contract): Iterable<Problem> {
  const [first, ...rest] = orderTasks(tasks).cycle ?? [];
  if (!first) return;
  const through = rest.length === 0 ? "" : ` through ${someOf(rest.map(({ id }) => id))}`;
  yield {
    path: ["tasks", tasks.indexOf(first), "prerequisites"],
    message: `prerequisite cycle: ${first.id} requires itself${through}`,
  };
}
