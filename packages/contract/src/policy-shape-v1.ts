// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas
/* Released, and so frozen. New settings go in policy-shape.ts. */
import { text, withKeywords } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { criterionId, invariantId, limitId, taskId } from "./ids.ts";

export function policySchema() {
  return z.strictObject({
    setup: texts(),
    copy: texts(),
    outputs: texts(),
    protect: texts(),
    review: z.optional(z.enum(["each", "final"])),
    timeout: seconds(),
    checks: z.optional(z.record(criterionId(), check())),
    tasks: z.optional(z.record(taskId(), task())),
    invariants: z.optional(z.record(invariantId(), z.strictObject({ check: z.optional(text()) }))),
  });
}

export function task() {
  return z.strictObject({
    tests: texts(),
    cost: z.optional(z.record(limitId(), z.number().check(z.gte(0)))),
    child: z.optional(z.strictObject({ repo: text(), plan: text() })),
  });
}

export function check() {
  const pattern = withKeywords(text().check(z.refine(isPattern, "must be a regular expression")), {
    minLength: 1,
  });
  return z.strictObject({
    timeout: seconds(),
    silent: z.optional(z.boolean()),
    expect: z.optional(pattern),
  });
}

export function texts() {
  return z.optional(z.array(text()));
}

export function seconds() {
  return z.optional(z.number().check(z.gt(0, "must be a number of seconds above 0")));
}

function isPattern(source: string): boolean {
  try {
    new RegExp(source);
    return true;
  } catch {
    return false;
  }
}
