import type { Policy } from "@dwp/contract";
import type { PlanFile } from "../file/schema.ts";
import { PLAN_FILE_V1 } from "../file/schema-v1.ts";

/**
 * What plan-file v2 means where it is silent, and v1 did not. Each could change a verdict, so it is written into the
 * policy, where the person approves it. A policy without the setting keeps its v1 meaning.
 */
export const NEW_DEFAULTS: Policy = {
  shell: "bash",
  quiet: true,
  retries: 1,
  doubts: true,
  refresh: true,
  lockfiles: true,
};

/** The new defaults that hold for a plan file. `approved` is the policy that it would amend. */
export function newDefaultsFor({ schema }: Pick<PlanFile, "schema">, approved?: Policy): Policy {
  if (schema === PLAN_FILE_V1) return {};
  if (schema !== undefined || approved === undefined) return NEW_DEFAULTS;
  // A file that names no schema may have been approved as v1. Unchanged, it must propose no amendment.
  return Object.fromEntries(Object.entries(NEW_DEFAULTS).filter(([name]) => name in approved));
}
