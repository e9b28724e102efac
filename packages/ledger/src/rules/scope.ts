/* Which paths work may change. `dwp run`, `dwp delegate` and `dwp done` all judge by this. */
import { indexContract, ownPathsOf, policyOf, type Task } from "@dwp/contract";
import { followsManifest, lockfileAt, perContract } from "@dwp/contract/internal";
import { pathMatcher } from "@dwp/io";
import { denied, type Refusal, someOf } from "@dwp/wire";
import type { Plan } from "../plans/open.ts";
import type { Attempt } from "../records/types.ts";
import { AMEND_HINT } from "./preconditions.ts";

type Terms = Pick<Plan, "contract" | "policy">;

/** Paths are from the plan's root. */
export interface Scope {
  isProtected(path: string): boolean;
  /** The plan's own paths cover it. */
  names(path: string): boolean;
  /** It is named, or is the lockfile of a manifest that the plan spells out or that is among the `changed` paths. */
  allows(path: string, changed: readonly string[]): boolean;
}

/** What the work changed that is worth a word, though it is no reason to refuse it. */
export interface ScopeNotes {
  /** Outside the contract's paths, where a person may go and an agent may not. */
  readonly outside: readonly string[];
  /** Under `scope: plan`, inside the contract's paths and outside the task's own. */
  readonly pastForecast: readonly string[];
  /** The protected paths that a pull changed, which are not held against the task. */
  readonly pulled?: readonly string[];
}

const PLAN_RECORDS = /(^|\/)\.dwp\//;

/**
 * The files, folders and globs that bind a task. With a surface that is only a forecast, or that the serial lane has
 * lifted, they are the plan's. `scope: task` lets no surface be lifted.
 */
export function writablePaths({ contract, policy }: Terms, task: Task): string[] {
  const declared = policy.scope === "task" ? indexContract(contract).tasks.get(task.id) : undefined;
  const surface = (declared ?? task).touched_surface;
  const isBound = policy.scope !== "plan" && surface.length > 0 && !surface.includes(".");
  const touched_surface = isBound ? surface : contract.scope.allowed_paths;
  return [...new Set(ownPathsOf(policy, { ...task, touched_surface }))];
}

const pathsOfPlan = perContract((contract) => {
  const { allowed_paths } = contract.scope;
  const { tasks = {}, checks = {} } = policyOf(contract);
  const tests = [
    ...Object.values(tasks).flatMap((settings) => settings.tests ?? []),
    ...Object.values(checks).flatMap((settings) => settings.hidden ?? []),
  ];
  return {
    isAllowed: pathMatcher([...allowed_paths, ...tests]),
    patterns: [...allowed_paths, ...contract.tasks.flatMap(({ touched_surface }) => touched_surface)],
  };
});

/** With no task, it is the scope of the plan as a whole. */
export function scopeOf(plan: Terms, task?: Task): Scope {
  const { isAllowed, patterns } = pathsOfPlan(plan.contract);
  if (!task) return scopeWithin(plan, isAllowed, patterns);
  const own = writablePaths(plan, task);
  const isOwn = pathMatcher(own);
  return scopeWithin(plan, (path) => isOwn(path) && isAllowed(path) && !PLAN_RECORDS.test(path), own);
}

export function protectedRefusal(scope: Scope, changed: readonly string[]): Refusal | undefined {
  const paths = changed.filter(scope.isProtected);
  if (paths.length === 0) return undefined;
  return denied(
    "protected_path_changed",
    `protected files changed during the attempt: ${someOf(paths)}`,
    `Put them back as they were, or ${AMEND_HINT} to take them out of the policy's \`protect\`.`,
  );
}

/** Judges all that an attempt changed by the contract's paths. */
export function judgeScope(
  plan: Terms,
  task: Task,
  attempt: Pick<Attempt, "byAgent">,
  changed: readonly string[],
  madeByChecks: readonly string[] = [],
): ScopeNotes | Refusal {
  const scope = scopeOf(plan);
  const refusal = protectedRefusal(scope, changed);
  if (refusal) return refusal;
  const outside = changed.filter((path) => !scope.allows(path, changed));
  const strays = attempt.byAgent ? outside.filter((path) => !madeByChecks.includes(path)) : [];
  if (strays.length > 0) {
    return denied(
      "out_of_scope",
      `files outside allowed_paths changed during an agent's attempt: ${someOf(strays)}`,
      `Put them back as they were, or ${AMEND_HINT} to allow those paths.`,
    );
  }
  const own = ownPathsOf(plan.policy, task);
  const forecast = scopeWithin(plan, pathMatcher(own), own);
  const isPast = (path: string): boolean => scope.allows(path, changed) && !forecast.allows(path, changed);
  return { outside, pastForecast: plan.policy.scope === "plan" ? changed.filter(isPast) : [] };
}

function scopeWithin(
  { policy }: Terms,
  covers: (path: string) => boolean,
  patterns: readonly string[],
): Scope {
  const isProtected = pathMatcher(policy.protect ?? []);
  const names = (path: string): boolean => covers(path) && !isProtected(path);
  const mayFollow = (path: string): boolean =>
    policy.lockfiles === true && lockfileAt(path) !== undefined && !isProtected(path);
  return {
    isProtected,
    names,
    allows: (path, changed) =>
      names(path) ||
      (mayFollow(path) && [...changed, ...patterns].some((one) => followsManifest(path, one) && names(one))),
  };
}
