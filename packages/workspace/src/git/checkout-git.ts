/*
 * How dwp reads and writes a workspace's files: through the person's repository, with an index of its own. So the
 * person's filters, line endings and sparse patterns apply, and nothing that an agent does to the workspace's `.git`
 * can mislead us.
 */
import { copyFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { gitBytes } from "@dwp/io/git";
import { LOOK_AT_THE_DISK } from "@dwp/io/internal";
import type { Repository } from "./repository.ts";

/** What git needs of a `Workspace`. */
interface Checkout {
  readonly repository: Repository;
  readonly dir: string;
  readonly path: string;
}

export const indexOf = ({ dir }: Checkout): string => join(dir, "index");

/** Names go in and come out raw. */
export async function gitOnFiles(
  workspace: Checkout,
  args: readonly string[],
  { names, answersWith }: { names?: readonly string[]; answersWith?: number } = {},
): Promise<string> {
  const { repository, path } = workspace;
  repository.signal?.throwIfAborted();
  // One caller has a workspace at a time, so a lock here is a dead git's.
  rmSync(`${indexOf(workspace)}.lock`, { force: true });
  const env = { GIT_DIR: repository.gitDir, GIT_WORK_TREE: path, GIT_INDEX_FILE: indexOf(workspace) };
  const input = names && Buffer.from(names.map((name) => `${name}\0`).join(""), "latin1");
  const settings = [...LOOK_AT_THE_DISK, "-c", "index.sparse=false", "-c", "submodule.recurse=false"];
  return (await gitBytes(path, [...settings, ...args], { env, input, answersWith })).toString("latin1");
}

/** By index file: the commit that this process read into it, and the file's stamp then. */
const lastRead = new Map<string, string>();

/** Makes the index hold `commit`, and with `-u` the tracked files too. */
export async function readTree(workspace: Checkout, commit: string, mode: "-i" | "-u"): Promise<void> {
  const index = indexOf(workspace);
  // Git writes a new file for every change to an index.
  const state = (): string => {
    const file = statSync(index, { bigint: true, throwIfNoEntry: false });
    return `${commit} ${file?.ino} ${file?.ctimeNs} ${file?.size}`;
  };
  if (mode === "-i" && lastRead.get(index) === state()) return;
  await gitOnFiles(workspace, ["read-tree", "--reset", mode, commit]);
  lastRead.set(index, state());
}

/** A folder's name loses its final slash. */
export async function listFiles(workspace: Checkout, flags: readonly string[]): Promise<string[]> {
  const listing = await gitOnFiles(workspace, ["ls-files", "-z", ...flags]);
  return listing.split("\0").flatMap((name) => name.replace(/\/$/, "") || []);
}

/** Gives the workspace's own git our index. Git rereads the files that are as new as its index, so the time goes too. */
export function shareIndex(
  workspace: Checkout,
  seconds = Math.floor(statSync(indexOf(workspace)).mtimeMs / 1000),
): void {
  const index = join(workspace.path, ".git/index");
  copyFileSync(indexOf(workspace), index);
  utimesSync(index, seconds, seconds);
}
