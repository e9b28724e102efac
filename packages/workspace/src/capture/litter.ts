/* Which of an agent's changes are in scope, and which of the others are mere litter. */
import { posix } from "node:path";
import { isManifest } from "../file-kinds.ts";
import { listFiles } from "../git/checkout-git.ts";
import { foldersOf, shown } from "../git/names.ts";
import type { Workspace } from "../workspace.ts";
import type { Survey } from "./survey.ts";
import type { CaptureTerms } from "./terms.ts";

/** All names are raw. The workspace's index must be at the commit that was surveyed. */
export async function sortByScope(
  workspace: Workspace,
  { added, edited, deleted }: Survey,
  terms: CaptureTerms,
): Promise<{ isInScope(name: string): boolean; litter: ReadonlySet<string>; setAside: string[] }> {
  const pathOf = (name: string): string => shown(workspace.repository, name);
  const changed = [...deleted, ...edited, ...added];
  const outside = changed.filter((name) => !terms.inScope(pathOf(name)));
  const gone = new Set(deleted);
  const tracked = outside.length > 0 ? await listFiles(workspace, []) : [];
  const work = { changed: changed.map(pathOf), kept: tracked.filter((name) => !gone.has(name)).map(pathOf) };
  const followers = new Set(outside.filter((name) => terms.follows?.(pathOf(name), work)));
  const isInScope = (name: string): boolean => followers.has(name) || terms.inScope(pathOf(name));

  // To set aside a file that was moved out of the scope would be to merge its deletion alone.
  const goneNames = new Set(deleted.map((name) => posix.basename(name)));
  const wasMoved = (name: string): boolean => goneNames.has(posix.basename(name)) && !isManifest(name);
  const isUnwanted = (name: string): boolean => !isInScope(name) || terms.isScratch?.(pathOf(name)) === true;
  const litter = new Set(added.filter((name) => isUnwanted(name) && !wasMoved(name)));
  const others = litter.size > 1 ? [...tracked, ...added.filter((name) => !litter.has(name))] : [];
  return { isInScope, litter, setAside: byFolder(litter, others, pathOf) };
}

/** A folder that holds several of the files and none of the `others`, such as a build's, is named once. */
function byFolder(
  files: ReadonlySet<string>,
  others: readonly string[],
  pathOf: (name: string) => string,
): string[] {
  const taken = new Set(["", ...others.flatMap(foldersOf)]);
  const groups = new Map<string, string>();
  for (const name of files) {
    const folder = foldersOf(name).findLast((one) => !taken.has(one)) ?? name;
    groups.set(folder, groups.has(folder) ? `${pathOf(folder) || "."}/` : pathOf(name));
  }
  return [...groups.values()];
}
