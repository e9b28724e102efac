/* Which of an agent's changes are in scope, and which of the others are mere litter. */
import { posix } from "node:path";
import { isManifest } from "../file-kinds.ts";
import { listFiles } from "../git/checkout-git.ts";
import { shown } from "../git/names.ts";
import type { Workspace } from "../workspace.ts";
import type { Survey } from "./survey.ts";
import type { CaptureTerms } from "./terms.ts";

/** All names are raw. The workspace's index must be at the commit that was surveyed. */
export async function sortByScope(
  workspace: Workspace,
  { added, edited, deleted }: Survey,
  terms: CaptureTerms,
): Promise<{ isInScope(name: string): boolean; litter: ReadonlySet<string> }> {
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
  return { isInScope, litter: new Set(added.filter((name) => !isInScope(name) && !wasMoved(name))) };
}
