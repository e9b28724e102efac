import { listFiles } from "../git/checkout-git.ts";
import { madeCommit } from "../git/made-commits.ts";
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
  // The commit of an earlier process may be gone, with the clone that had it.
  if (
    !madeCommit(note.work) ||
    note.holds_more !== false ||
    mayHoldCommits(path) ||
    entryIn(path, ".gitmodules")
  )
    return false;
  const { copied = [], made = [], leftovers = [] } = preparedOf(workspace) ?? {};
  const prepared = new Set([...copied, ...made]);
  const lines = await listFiles(workspace, ["-t", "--cached", "--modified", "--others", "--directory"]);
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
