/* From a `--plan` value to a plan, and back. */
import { basename, dirname } from "node:path";
import { findRepositoryRoot } from "@dwp/io";
import { unlessRefused } from "@dwp/wire";
import { withPlanFlag } from "@dwp/wire/internal";
import { plansDirOf } from "../plans/select.ts";
import { locatePlan } from "./locate.ts";

/** What decides which plan is the default. */
interface WorkingContext {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

/** Also gives the repository where the plan's path does not: when `DWP_DIR` keeps the plans outside a `.dwp`. */
export function locatePlanAndRoot(
  selector: string | undefined,
  { cwd, env }: WorkingContext,
): { dir: string; root: string | undefined } {
  const dir = locatePlan(selector, cwd, env);
  const isRelocated = !dirname(dir).endsWith("/.dwp/plans") && dirname(dir) === plansDirOf(cwd, env);
  return { dir, root: isRelocated ? findRepositoryRoot(cwd) : undefined };
}

/** A next step that reaches the plan in `dir`, also where another plan, or none, is the default. */
export function stepForPlan(step: string, dir: string, context: WorkingContext): string {
  return withPlanFlag(step, selectorOf(dir, context));
}

/** What `--plan` has to say for the plan in `dir`; nothing for the default plan. */
export function selectorOf(dir: string, { cwd, env }: WorkingContext): string | undefined {
  if (unlessRefused(() => locatePlan(undefined, cwd, env)) === dir) return undefined;
  return dirname(dir) === plansDirOf(cwd, env) ? basename(dir) : dir;
}
