/* Which folder a plan's paths start from, where its file does not say. */
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { literalBase, resolveInside } from "@dwp/io";
import { listOf, type PlanFile } from "../file/schema.ts";

interface Places {
  readonly root: string;
  /** Where `dwp new` was run. */
  readonly cwd: string;
  readonly file: string;
}

/**
 * The folder in which the plan was made, unless its paths fit another better: the root, for a plan that is only kept
 * in a folder such as `docs/`, or the file's own folder.
 */
export function likelyCwd(plan: PlanFile, { root, cwd, file }: Places): string {
  const paths = plan.tasks.flatMap((task) => [...listOf(task.touches), ...listOf(task.tests)]);
  const isKeptElsewhere = resolveInside(root, file) !== undefined && resolveInside(cwd, file) === undefined;
  const candidates = (isKeptElsewhere ? [root, dirname(file), cwd] : [cwd, root, dirname(file)])
    .flatMap((folder) => resolveInside(root, folder) ?? [])
    .map((folder) => relative(resolveInside(root, ".") ?? root, folder) || ".")
    .filter((folder) => !/^\.dwp(\/|$)/.test(folder));
  const [first = ".", ...others] = new Set(candidates);
  if (others.length === 0) return first;
  const fitOf = (folder: string): number =>
    paths.reduce((sum, path) => sum + namesFound(join(root, folder), path), 0);
  const fits = [first, ...others].map((folder) => ({ folder, fit: fitOf(folder) }));
  return fits.reduce((best, one) => (one.fit > best.fit ? one : best)).folder;
}

/** How many of a path's leading names exist. A file that the plan will create still has folders that do. */
function namesFound(folder: string, path: string): number {
  const names = literalBase(path).split("/");
  const isFound = (name: string, at: number): boolean =>
    name !== "" && name !== ".." && existsSync(join(folder, ...names.slice(0, at + 1)));
  return names.filter(isFound).length;
}
