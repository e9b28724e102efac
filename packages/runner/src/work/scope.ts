import { type Task, testsOf } from "@dwp/contract";
import { pathMatcher } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { judgeScope } from "@dwp/ledger/internal";
import { AMEND_HINT } from "@dwp/ledger/rules";
import { Refusal, someOf } from "@dwp/wire";

/** What a task's agent may change. A task that names no surface has the contract's allowed paths. */
export function writablePaths({ contract, policy }: Pick<Plan, "contract" | "policy">, task: Task): string[] {
  const surface = task.touched_surface.length > 0 ? task.touched_surface : contract.scope.allowed_paths;
  return [...new Set([...surface, ...testsOf(policy, task)])];
}

/** Whether one changed path is within what `scopeRefusal` allows. */
export function inScopeOf(plan: Plan, task: Task): (path: string) => boolean {
  return (path) => scopeRefusal(plan, task, [path]) === undefined;
}

/** A surface keeps lanes apart. Tasks that run one at a time need none, so only the contract's paths bind them. */
export function boundsOf(task: Task, isSerial: boolean): Task {
  return isSerial ? { ...task, touched_surface: [] } : task;
}

/** Why these changes may not be merged as the task's work, if they may not. */
export function scopeRefusal(plan: Plan, task: Task, changed: readonly string[]): Refusal | undefined {
  const isOutput = pathMatcher(plan.policy.outputs ?? []);
  const work = changed.filter((path) => !isOutput(path));
  const isWritable = pathMatcher(writablePaths(plan, task));
  const strays = work.filter((path) => !isWritable(path) || /(^|\/)\.dwp\//.test(path));
  if (strays.length > 0) {
    return new Refusal({
      kind: "denied",
      code: "out_of_scope",
      message: `files outside the surface of ${task.id} were changed: ${someOf(strays)}`,
      next: `Put them back as they were, or ${AMEND_HINT} to add them to the task's surface.`,
    });
  }
  const verdict = judgeScope(plan, { byAgent: true }, work);
  return verdict instanceof Refusal ? verdict : undefined;
}
