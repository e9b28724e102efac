/* A plan file's paths start from its `cwd`, and a contract's from the repository's root. */
import { posix } from "node:path";
import type { CheckEntry, PlanFile, TaskEntry } from "./schema.ts";

export const PLAN_PATHS = ["paths", "copy", "outputs", "protect", "read"] as const;
export const TASK_PATHS = ["touches", "tests", "read"] as const;
const CHECK_PATHS = ["cwd", "report", "hidden"] as const;

type Move = (path: string) => string;

/** The same plan with every path, a check's `cwd` too, written from the root. */
export function seenFromRoot({ cwd = ".", ...plan }: PlanFile): PlanFile {
  const folder = posix.join(cwd, ".").replace(/(.)\/$/, "$1");
  if (folder === ".") return plan;
  return { ...movePaths(plan, (path) => posix.join(folder, path)), cwd: folder };
}

/** Undoes `seenFromRoot`. */
export function seenFromCwd(plan: PlanFile): PlanFile {
  const { cwd } = plan;
  return cwd === undefined ? plan : movePaths(plan, (path) => pathFromCwd(cwd, path));
}

/** A path from the root, as a plan file with this `cwd` writes it. */
export function pathFromCwd(cwd: string | undefined, path: string): string {
  if (cwd === undefined) return path;
  // Deep enough that a path which leaves the repository does not run out of parents.
  const root = "/_".repeat(32);
  const moved = posix.relative(posix.join(root, cwd), posix.join(root, path)) || ".";
  return path.endsWith("/") ? `${moved}/` : moved;
}

function movePaths(plan: PlanFile, moveRelative: Move): PlanFile {
  const move: Move = (path) => (posix.isAbsolute(path) ? path : moveRelative(path));
  const moveCheck = (check: string | CheckEntry): string | CheckEntry =>
    typeof check === "string" ? check : moveFields(check, CHECK_PATHS, move);
  const moveTask = (task: TaskEntry): TaskEntry => ({
    ...moveFields(task, TASK_PATHS, move),
    ...(task.check && { check: moveCheck(task.check) }),
    ...(task.checks && { checks: task.checks.map(moveCheck) }),
    ...(task.child && { child: moveFields(task.child, ["repo"], move) }),
  });
  return { ...moveFields(plan, PLAN_PATHS, move), tasks: plan.tasks.map(moveTask) };
}

function moveFields<T extends object>(entry: T, fields: readonly (keyof T)[], move: Move): T {
  const moved = fields.flatMap((field): [keyof T, unknown][] => {
    const value = entry[field];
    if (typeof value === "string") return [[field, move(value)]];
    return Array.isArray(value) ? [[field, value.map(move)]] : [];
  });
  return { ...entry, ...Object.fromEntries(moved) };
}
