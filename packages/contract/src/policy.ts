import { canonicalJson, type Problem, pathText } from "@dwp/wire";
import { validate } from "@dwp/wire/schema";
import type { ZodMiniType } from "zod/mini";
import { perContract } from "./per-contract.ts";
import { type Policy, policySchema } from "./policy-shape.ts";
import * as v1 from "./policy-shape-v1.ts";
import type { Contract, Task } from "./shape.ts";

type Dependency = Contract["dependencies"][number];

const FAMILY = "dwp/policy/";
const [V1, NEWEST] = [`${FAMILY}v1`, `${FAMILY}v2`];
const GENERATIONS = new Map<string, () => ZodMiniType>([
  [V1, v1.policySchema],
  [NEWEST, policySchema],
]);

/** The policy of a contract that was read, and so validated. Parsed once for each contract. */
export const policyOf: (contract: Contract) => Policy = perContract((contract) =>
  JSON.parse(contract.dependencies.find(isPolicyDependency)?.detail ?? "{}"),
);

/** The files that make up a task's checks. */
export function testsOf(policy: Policy, task: Task): readonly string[] {
  return policy.tasks?.[task.id]?.tests ?? [];
}

/** What a task names as its own: the surface that it touches, its tests, and the lockfiles that it shares. */
export function ownPathsOf(policy: Policy, task: Task): string[] {
  return [...task.touched_surface, ...testsOf(policy, task), ...(policy.tasks?.[task.id]?.lockfiles ?? [])];
}

/** In the oldest generation that can hold it, so that as many releases as possible can read the contract. */
export function policyDependency(policy: Policy): Dependency {
  const name = validate(v1.policySchema(), policy).ok ? V1 : NEWEST;
  return { name, kind: "pinned_input", detail: canonicalJson(policy) };
}

export function isPolicyDependency({ name }: Dependency): boolean {
  return name.startsWith(FAMILY);
}

/** A policy that cannot be read is an error, never ignored: it may protect paths or tighten checks. */
export function policyProblems({ dependencies }: Contract): Problem[] {
  const first = dependencies.findIndex(isPolicyDependency);
  return dependencies.flatMap((dependency, at): Problem[] => {
    if (!isPolicyDependency(dependency)) return [];
    const problem = (field: string, message: string): Problem => ({
      path: ["dependencies", at, field],
      message,
    });
    const schema = GENERATIONS.get(dependency.name);
    if (!schema) return [problem("name", `this dwp reads no policy newer than ${NEWEST}; upgrade it`)];
    if (at !== first) return [problem("name", "a contract has one policy at most")];
    if (dependency.kind !== "pinned_input") return [problem("kind", 'must be "pinned_input" for a policy')];
    return detailFaults(dependency.detail, schema()).map((fault) => problem("detail", fault));
  });
}

/** A setting for something that does not exist is most likely a typo. */
export function danglingPolicyProblems(contract: Contract): Problem[] {
  const { checks = {}, tasks = {}, invariants = {} } = policyOf(contract);
  const costs = Object.values(tasks).flatMap(({ cost = {} }) => Object.keys(cost));
  const path = ["dependencies", contract.dependencies.findIndex(isPolicyDependency), "detail"];
  const dangling = (noun: string, named: string[], declared: readonly { id: string }[]): Problem[] => {
    const ids = new Set(declared.map(({ id }) => id));
    return [...new Set(named)]
      .filter((id) => !ids.has(id))
      .map((id) => ({
        path,
        message: `the policy names the ${noun} ${id}, which the contract does not have`,
      }));
  };
  return [
    ...dangling("criterion", Object.keys(checks), contract.acceptance.criteria),
    ...dangling("task", Object.keys(tasks), contract.tasks),
    ...dangling("invariant", Object.keys(invariants), contract.invariants),
    ...dangling("limit", costs, contract.resource_envelope.limits),
  ];
}

function detailFaults(detail: string, schema: ZodMiniType): string[] {
  let value: unknown;
  try {
    value = JSON.parse(detail);
  } catch {
    return ["the policy is not valid JSON"];
  }
  const result = validate(schema, value);
  if (result.ok) return [];
  const isNewer = validate(policySchema(), value).ok;
  return result.problems.map(
    ({ path, message }) => `${pathText("policy", path)}: ${isNewer ? `needs the name ${NEWEST}` : message}`,
  );
}
