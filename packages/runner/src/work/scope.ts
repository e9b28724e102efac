/* The ledger's scope rule, as it binds an agent in a workspace. */
import { ownPathsOf, type Task } from "@dwp/contract";
import { pathMatcher } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { protectedRefusal, scopeOf, writablePaths } from "@dwp/ledger/internal";
import { AMEND_HINT } from "@dwp/ledger/rules";
import { denied, type Refusal, someOf } from "@dwp/wire";

type Terms = Pick<Plan, "contract" | "policy">;

/** Whether the task may change a path. A lockfile may follow a manifest among the paths that the work has `changed`. */
export function inScopeOf(
  plan: Terms,
  task: Task,
  changed: readonly string[] = [],
): (path: string) => boolean {
  const [scope, isOutput] = [scopeOf(plan, task), pathMatcher(plan.policy.outputs ?? [])];
  return (path) => isOutput(path) || scope.allows(path, changed);
}

/** A surface keeps lanes apart. Tasks that run one at a time need none, so only the contract's paths bind them. */
export function boundsOf(task: Task, isSerial: boolean): Task {
  return isSerial ? { ...task, touched_surface: [] } : task;
}

/** Why these changes may not be merged as the task's work, if they may not. */
export function scopeRefusal(plan: Terms, task: Task, changed: readonly string[]): Refusal | undefined {
  const [scope, isInScope] = [scopeOf(plan, task), inScopeOf(plan, task, changed)];
  const strays = changed.filter((path) => !isInScope(path));
  if (strays.every(scope.isProtected)) return protectedRefusal(scope, strays);
  return denied(
    "out_of_scope",
    `files outside the surface of ${task.id} were changed: ${someOf(strays)}`,
    `Put them back as they were, or ${AMEND_HINT} to add them to the task's surface.`,
  );
}

/** What a writer's brief says of its scope, a rule to a line. */
export function scopeRules(plan: Terms, task: Task): string[] {
  const { protect = [], lockfiles, scope } = plan.policy;
  const paths = writablePaths(plan, task);
  const isWhole = paths.includes(".");
  const hasForecast = scope === "plan" && !task.touched_surface.includes(".");
  return [
    isWhole
      ? "There, change what the task needs, and delete your scratch files."
      : `There, change only: ${paths.join(", ")}. New files elsewhere are left out; an edit elsewhere sends the work back.`,
    hasForecast &&
      `The task is expected to change ${ownPathsOf(plan.policy, task).join(", ")}. Go beyond that only where it must.`,
    lockfiles && !isWhole && "If you change a package manifest, you may update its lockfile too.",
    protect.length > 0 && `Never change: ${protect.join(", ")}.`,
  ].filter((rule) => typeof rule === "string");
}
