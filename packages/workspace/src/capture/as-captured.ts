import { listFiles } from "../git/checkout-git.ts";
import { entryIn, foldersOf, isWithin } from "../git/names.ts";
import { isAsLeft, preparedOf } from "../prepare/prepared.ts";
import type { Note, Workspace } from "../workspace.ts";
import { mayHoldCommits } from "./agents-git.ts";

/**
 * Whether a lane has nothing but its captured commit and what preparing it left, as most have. One git can tell,
 * because a capture leaves the index at that commit. False only means that it needs a closer look.
 */
export async function isAsCaptured(workspace: Workspace, note: Note): Promise<boolean> {
  const { path } = workspace;
  if (note.holds_more !== false || mayHoldCommits(path) || entryIn(path, ".gitmodules")) return false;
  const { copied = [], made = [], leftovers = [] } = preparedOf(workspace) ?? {};
  const prepared = new Set([...copied, ...made]);
  // Naming the commit makes git fail if that is gone, and the files are then the only copy.
  const flags = [`--with-tree=${note.work}`, "-t", "--cached", "--modified", "--others", "--directory"];
  const lines = await listFiles(workspace, flags);
  const isAccountedFor = (line: string): boolean => {
    const name = line.slice(2);
    if (/^[HS]/.test(line) || (leftovers.includes(name) && isAsLeft(workspace, name))) return true;
    return line.startsWith("?") && isWithin(prepared, name);
  };
  const folders = new Set(lines.flatMap((line) => foldersOf(line.slice(2))));
  return (
    lines.every(isAccountedFor) &&
    [...folders].every((folder) => folder === "" || !entryIn(path, `${folder}/.git`))
  );
}
