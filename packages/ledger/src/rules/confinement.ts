import { join } from "node:path";
import type { Confinement } from "@dwp/io/process";
import { rootOf } from "../plans/folder.ts";
import type { Plan } from "../plans/open.ts";
import { PERSONS_HIDDEN_DIR, TESTERS_HIDDEN_DIR } from "../records/hidden-tests.ts";

/** What holds for all that a plan runs in a sandbox. Nothing if it asks for none. */
export function confinementOf({ policy, dir }: Pick<Plan, "policy" | "dir">): Confinement | undefined {
  const hasHiddenTests = Object.values(policy.checks ?? {}).some(({ hidden }) => hidden);
  // A gate's log shows the hidden tests that failed.
  const hidden = hasHiddenTests
    ? [join(rootOf(dir), PERSONS_HIDDEN_DIR), join(dir, TESTERS_HIDDEN_DIR), join(dir, "gates")]
    : undefined;
  return policy.sandbox ? { hosts: policy.hosts ?? [], hidden } : undefined;
}

/** What the plan says of preparing a workspace. */
export function preparationOf(plan: Plan): Pick<Plan["policy"], "setup" | "shell" | "copy"> & {
  folder?: string;
  confinement: ReturnType<typeof confinementOf>;
} {
  const { setup, shell, cwd: folder, copy } = plan.policy;
  return { setup, shell, folder, copy, confinement: confinementOf(plan) };
}
