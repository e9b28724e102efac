// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas
import { canonicalJson, type Problem, pathText } from "@dwp/wire";
import { text, validate, withKeywords } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { criterionId, invariantId, limitId, taskId } from "./ids.ts";
import type { Contract, Task } from "./shape.ts";

type Dependency = Contract["dependencies"][number];

/** Settings that the closed contract has no field for. They travel inside it, so approval covers them. */
export type Policy = z.output<ReturnType<typeof policySchema>>;

const FAMILY = "dwp/policy/";
const NAME = `${FAMILY}v1`;

export function policySchema() {
  const texts = z.optional(z.array(text()));
  const seconds = z.optional(z.number().check(z.gt(0, "must be a number of seconds above 0")));
  const pattern = withKeywords(text().check(z.refine(isPattern, "must be a regular expression")), {
    minLength: 1,
  });
  const check = z.strictObject({
    timeout: seconds,
    silent: z.optional(z.boolean()),
    expect: z.optional(pattern),
  });
  const task = z.strictObject({
    tests: texts,
    cost: z.optional(z.record(limitId(), z.number().check(z.gte(0)))),
    child: z.optional(z.strictObject({ repo: text(), plan: text() })),
  });
  return z.strictObject({
    setup: texts,
    copy: texts,
    outputs: texts,
    protect: texts,
    review: z.optional(z.enum(["each", "final"])),
    timeout: seconds,
    checks: z.optional(z.record(criterionId(), check)),
    tasks: z.optional(z.record(taskId(), task)),
    invariants: z.optional(z.record(invariantId(), z.strictObject({ check: z.optional(text()) }))),
  });
}

const policies = new WeakMap<Contract, Policy>();

/** The policy of a contract that was read, and so validated. Parsed once for each contract. */
export function policyOf(contract: Contract): Policy {
  const policy: Policy =
    policies.get(contract) ?? JSON.parse(contract.dependencies.find(isPolicyDependency)?.detail ?? "{}");
  policies.set(contract, policy);
  return policy;
}

/** The files that make up a task's checks. */
export function testsOf(policy: Policy, task: Task): readonly string[] {
  return policy.tasks?.[task.id]?.tests ?? [];
}

/** What a task names as its own: the surface that it touches, and its tests. */
export function ownPathsOf(policy: Policy, task: Task): string[] {
  return [...task.touched_surface, ...testsOf(policy, task)];
}

export function policyDependency(policy: Policy): Dependency {
  return { name: NAME, kind: "pinned_input", detail: canonicalJson(policy) };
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
    if (dependency.name !== NAME) return [problem("name", `this dwp reads ${NAME} only; upgrade it`)];
    if (at !== first) return [problem("name", "a contract has one policy at most")];
    if (dependency.kind !== "pinned_input") return [problem("kind", 'must be "pinned_input" for a policy')];
    return detailFaults(dependency.detail).map((fault) => problem("detail", fault));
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

function detailFaults(detail: string): string[] {
  let value: unknown;
  try {
    value = JSON.parse(detail);
  } catch {
    return ["the policy is not valid JSON"];
  }
  const result = validate(policySchema(), value);
  return result.ok
    ? []
    : result.problems.map(({ path, message }) => `${pathText("policy", path)}: ${message}`);
}

function isPattern(source: string): boolean {
  try {
    new RegExp(source);
    return true;
  } catch {
    return false;
  }
}
