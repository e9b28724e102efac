import { type Contract, isPolicyDependency, policyOf, type Task } from "@dwp/contract";
import { policyDependency } from "@dwp/contract/internal";
import { pathMatcher } from "@dwp/io";
import { unique, withoutEmpty } from "../values.ts";
import { unmarkOverlapping } from "./parallel.ts";
import { splitTouches } from "./touches.ts";

export interface Widening {
  readonly contract: Contract;
  /** What the task's `touches` and the plan's `paths` have gained. */
  readonly touches: readonly string[];
  readonly paths: readonly string[];
}

/** The live terms, with these paths allowed to one task. `hasPaths`: the plan lists its `paths`, which do not follow `touches`. */
export function widened(live: Contract, task: Task, wanted: readonly string[], hasPaths: boolean): Widening {
  const policy = policyOf(live);
  const settings = policy.tasks?.[task.id];
  const own = [...task.touched_surface, ...(settings?.lockfiles ?? [])];
  const lacking = (patterns: readonly string[]): string[] =>
    wanted.filter((path) => !pathMatcher(patterns)(path));
  const touches = lacking(own);
  const { allowed_paths } = live.scope;
  const followsTouches = !hasPaths && !allowed_paths.includes(".");
  const paths = unique([...lacking(allowed_paths), ...(followsTouches ? touches : [])]).filter(
    (path) => !allowed_paths.includes(path),
  );

  const { surface, lockfiles } = splitTouches([...own, ...touches], policy);
  const tasks = withoutEmpty({ ...policy.tasks, [task.id]: withoutEmpty({ ...settings, lockfiles }) });
  const draft: Contract = {
    ...live,
    scope: { ...live.scope, allowed_paths: [...allowed_paths, ...paths] },
    tasks: live.tasks.map((one) => (one.id === task.id ? { ...one, touched_surface: surface } : one)),
    dependencies: live.dependencies.map((one) =>
      isPolicyDependency(one) && lockfiles.length > 0 ? policyDependency({ ...policy, tasks }) : one,
    ),
  };
  return { contract: unmarkOverlapping(draft, live), touches, paths };
}
