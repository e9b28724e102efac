/* An agent's new files that are in no commit go along when its lane takes in newer work, for its next turn may need them. */
import { mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDirectory } from "@dwp/io";
import { someOf } from "@dwp/wire";
import { survey } from "./capture/survey.ts";
import { entryIn, foldersOf, pathIn, shown } from "./git/names.ts";
import { moveAside, type Saved } from "./save.ts";
import { type Note, noteOf, type Workspace, writeNote } from "./workspace.ts";

/** File times come from a coarse clock, and these files must count as newer than the checkout. */
const CLOCK_TICK_MS = 20;

/** The files wait among those that were moved aside, so that a crash loses none. */
export async function carryingNewFiles<T>(
  workspace: Workspace,
  { owner, onSaved }: { owner: string; onSaved?(saved: Saved): void },
  checkOut: () => Promise<T>,
): Promise<T> {
  const { path, repository } = workspace;
  const note = noteOf(workspace);
  if (note?.owner !== owner || !note.holds_more || !note.only_new_files || !isDirectory(path))
    return checkOut();
  const { added, hidden } = await survey(workspace, note.work, note.ready_at);
  const waiting = new Set([...added, ...hidden]);
  const where = moveAside(workspace, owner, [...waiting]);
  try {
    const result = await checkOut();
    writeNote(workspace, {
      ...(noteOf(workspace) as Note),
      run: note.run,
      holds_more: true,
      only_new_files: true,
    });
    await setTimeout(CLOCK_TICK_MS);
    for (const name of [...waiting].filter((one) => isFree(path, one))) {
      mkdirSync(pathIn(path, dirname(name)), { recursive: true });
      renameSync(pathIn(where, name), pathIn(path, name));
      waiting.delete(name);
    }
    return result;
  } finally {
    const what = someOf(Array.from(waiting, (name) => shown(repository, name)));
    if (waiting.size > 0) onSaved?.({ owner, what, where });
    else rmSync(where, { recursive: true });
  }
}

function isFree(top: string, name: string): boolean {
  return (
    !entryIn(top, name) && foldersOf(name).every((folder) => entryIn(top, folder)?.isDirectory() ?? true)
  );
}
