/* "The tree": the content of the files that a check could have read, named by one id. */
import { relative } from "node:path";
import { ownPathsOf, type Task } from "@dwp/contract";
import { pathMatcher } from "@dwp/io";
import { type ChangedPath, changedPaths } from "@dwp/io/git";
import { snapshotTree, watchTree } from "@dwp/io/internal";
import type { Plan } from "../plans/open.ts";
import { isSurfaceId, snapshotSurface, surfaceChanges } from "./surface.ts";

/** In git, the tracked and unignored files. Elsewhere, the paths that the task and the policy name. */
export async function takeTree(plan: Plan, task: Task | undefined): Promise<string> {
  const exclude = excludedPaths(plan);
  const inGit = await snapshotTree(plan.root, { exclude });
  if (inGit !== undefined) return inGit;
  const tasks = task ? [task] : plan.contract.tasks;
  const surface = tasks.flatMap((one) => ownPathsOf(plan.policy, one));
  return snapshotSurface(plan, [...surface, ...(plan.policy.protect ?? [])], exclude);
}

/** `takeTree`, with a quicker way to take it again after a check, which seldom changes it. */
export async function takeTreeBefore(
  plan: Plan,
  task: Task,
): Promise<{ before: string; after(): Promise<string> }> {
  const watched = await watchTree(plan.root, { exclude: excludedPaths(plan) });
  return {
    before: watched?.id ?? (await takeTree(plan, task)),
    after: async () => (watched && (await watched.isUntouched()) ? watched.id : takeTree(plan, task)),
  };
}

/** What differs between two trees, by today's `outputs`. Undefined if one of them can no longer be read. */
export async function treeChanges(plan: Plan, from: string, to: string): Promise<ChangedPath[] | undefined> {
  if (from === to) return [];
  const inGit = !isSurfaceId(from) && !isSurfaceId(to);
  const changes = inGit ? await changedPaths(plan.root, from, to) : surfaceChanges(plan, from, to);
  const isExcluded = pathMatcher(excludedPaths(plan));
  return changes?.filter(({ path }) => !isExcluded(path));
}

export function excludedPaths({ dir, root, policy }: Plan): string[] {
  const planFolder = relative(root, dir);
  const needsExcluding =
    planFolder !== "" && !planFolder.startsWith("../") && !planFolder.startsWith(".dwp/");
  const reports = Object.values(policy.checks ?? {}).flatMap(({ report }) => report ?? []);
  return [...(policy.outputs ?? []), ...reports, ...(needsExcluding ? [planFolder] : [])];
}
