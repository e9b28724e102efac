// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas
/* The newest policy: every setting of v1, and those below. Where one is absent, a plan means what it did under v1. */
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
    shell: z.optional(z.enum(["bash", "sh"])),
  });
}

function task() {
  return z.strictObject({
    ...v1.task().shape,
  });
}

function check() {
  return z.strictObject({
    ...v1.check().shape,
  });
}
