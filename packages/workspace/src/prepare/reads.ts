/*
 * What `setup` reads. No list of manifests could know every ecosystem, but the file system does: reading a file, or
 * listing a folder, moves its access time.
 */
import { lutimesSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isManifest } from "../file-kinds.ts";
import { isEdit } from "../git/changes.ts";
import { listFiles } from "../git/checkout-git.ts";
import type { Change } from "../git/made-commits.ts";
import { entryIn, foldersOf, pathIn } from "../git/names.ts";
import type { Workspace } from "../workspace.ts";

export interface Reads {
  readonly files: readonly string[];
  /** By each tracked folder: whether it was listed. */
  readonly folders: Readonly<Record<string, boolean>>;
}

/** Gives a way to learn which tracked files have been read since. It gives nothing on a disk that keeps no access times. */
export async function watchReads(workspace: Workspace): Promise<() => Reads | undefined> {
  const { path, dir } = workspace;
  if (!keepsAccessTimes(dir)) return () => undefined;
  const files = await listFiles(workspace, []);
  const folders = [...new Set(["", ...files.flatMap(foldersOf)])];
  for (const name of [...files, ...folders]) markUnread(path, name);
  return () => ({
    files: files.filter((name) => wasRead(path, name)),
    folders: Object.fromEntries(folders.map((name) => [`${name}/`, wasRead(path, name)])),
  });
}

/** Whether `setup` could do something else after these changes. Where its reads are unknown, any change may matter. */
export function changesInputs(reads: Reads | undefined, changes: readonly Change[]): boolean {
  if (!reads) return changes.length > 0;
  const files = new Set(reads.files);
  const wasListed = (name: string): boolean | undefined =>
    foldersOf(name)
      .map((folder) => reads.folders[`${folder}/`])
      .find((isListed) => isListed !== undefined);
  return changes.some(
    (change) =>
      isManifest(change.name) || files.has(change.name) || (!isEdit(change) && wasListed(change.name)),
  );
}

function keepsAccessTimes(dir: string): boolean {
  const probe = pathIn(dir, "probe");
  writeFileSync(probe, "x");
  markUnread(dir, "probe");
  readFileSync(probe);
  const isKept = wasRead(dir, "probe");
  rmSync(probe);
  return isKept;
}

function markUnread(folder: string, name: string): void {
  const entry = entryIn(folder, name);
  if (entry) lutimesSync(pathIn(folder, name), 0, entry.mtimeMs / 1000);
}

const wasRead = (folder: string, name: string): boolean => (entryIn(folder, name)?.atimeMs ?? 0) > 0;
