/* The tree leaves ignored files out, but `protect` may name one, such as `.env`. */
import { join } from "node:path";
import { isFile, pathMatcher } from "@dwp/io";
import { tryGit } from "@dwp/io/git";
import type { Plan } from "../plans/open.ts";
import { snapshotSurface, surfaceChanges } from "./surface.ts";

/** An id for the content of the ignored files that `protect` names one by one, if there are any. */
export async function takeIgnored(plan: Plan): Promise<string | undefined> {
  const files = protectedFiles(plan);
  const ignored = files.length > 0 && (await tryGit(plan.root, ["check-ignore", "--", ...files]));
  return ignored ? snapshotSurface(plan, files, []) : undefined;
}

/** Those that were edited or deleted since. One that an amendment has added to `protect` is neither. */
export function ignoredChanges(plan: Plan, taken: string | undefined): string[] {
  if (taken === undefined) return [];
  const changes = surfaceChanges(plan, taken, snapshotSurface(plan, protectedFiles(plan), [])) ?? [];
  return changes
    .flatMap(({ path, change }) => (change === "added" ? [] : path))
    .filter(pathMatcher(plan.policy.protect ?? []));
}

function protectedFiles({ root, policy }: Plan): string[] {
  return (policy.protect ?? []).filter((pattern) => isFile(join(root, pattern)));
}
