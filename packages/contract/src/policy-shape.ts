// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas
/* The newest policy: every setting of v1, and those below. Where one is absent, a plan means what it did under v1. */
import { patterned, text } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { criterionId, taskId } from "./ids.ts";
import * as v1 from "./policy-shape-v1.ts";

/** Settings that the closed contract has no field for. They travel inside it, so approval covers them. */
export type Policy = z.output<ReturnType<typeof policySchema>>;
export type TaskPolicy = z.output<ReturnType<typeof task>>;
export type CheckPolicy = z.output<ReturnType<typeof check>>;

export function policySchema() {
  return z.strictObject({
    ...v1.policySchema().shape,
    checks: z.optional(z.record(criterionId(), check())),
    tasks: z.optional(z.record(taskId(), task())),
    context: z.optional(text()),
    read: v1.texts(),
    questions: v1.texts(),
    cwd: z.optional(text()),
    quiet: z.optional(z.boolean()),
    shell: z.optional(z.enum(["bash", "sh"])),
    doubts: z.optional(z.boolean()),
    suite: v1.texts(),
    idle: v1.seconds(),
    sandbox: z.optional(z.boolean()),
    hosts: z.optional(z.array(host())),
    retries: z.optional(retries()),
    refresh: z.optional(z.boolean()),
    scope: z.optional(z.enum(["task", "plan"])),
    lockfiles: z.optional(z.boolean()),
  });
}

function task() {
  return z.strictObject({
    ...v1.task().shape,
    changes_tests: z.optional(z.union([z.boolean(), text()])),
    /** Those that the task may change. They are not in its surface, so that tasks which share one can run together. */
    lockfiles: v1.texts(),
    description: z.optional(text()),
    tier: z.optional(tier()),
    read: v1.texts(),
  });
}

function check() {
  return z.strictObject({
    ...v1.check().shape,
    report: z.optional(text()),
    hidden: v1.texts(),
    cwd: z.optional(text()),
    env: z.optional(variables()),
    retries: z.optional(retries()),
    exclusive: z.optional(z.union([z.boolean(), z.array(text())])),
    compare: z.optional(comparison()),
  });
}

export function variables() {
  return z.record(patterned(/^[A-Za-z_]\w*$/, "a variable's name, such as NODE_ENV"), z.string());
}

export function tier() {
  return z.enum(["light", "standard", "strong"]);
}

export function host() {
  return patterned(
    /^((\*\.)?[a-z\d-]+(\.[a-z\d-]+)+|localhost)(:\d{1,5})?$/i,
    "a host such as example.com, *.example.com or example.com:8443, with no scheme or path",
  );
}

export function retries() {
  return z.int().check(z.gte(0), z.lte(5));
}

/** How far a number may, or must, have moved since the starting commit. */
export function comparison() {
  const example = "a change such as 5%, -1% or 200";
  const change = z.optional(
    z.union([z.number(), patterned(/^[+-]?\d+(\.\d+)? ?%$/, example)], `must be ${example}`),
  );
  return z
    .strictObject({ at_most: change, at_least: change })
    .check(z.refine((bounds) => Object.keys(bounds).length > 0, "must have at_most or at_least"));
}
