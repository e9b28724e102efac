/* What a plan has left on this machine: folders on its shelf, and refs in the person's repository. */
import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { isDirectory, listDir } from "@dwp/io";
import { isAncestor } from "@dwp/io/git";
import { captureProcess } from "@dwp/io/process";
import { isRefusal } from "@dwp/wire";
import { gitIn, type Repository, tryGitIn } from "./git/repository.ts";
import {
  holdsMore,
  type LinkedWorktree,
  linkedWorktreesOf,
  retireLinkedWorktree,
} from "./linked-worktree.ts";
import { discard, holdsUnsaved, type Saved } from "./save.ts";
import { noteOf, type Shelf, workspaceOn } from "./workspace.ts";

export type Leftover =
  /** `aside` is what was moved there to be kept, or any other folder that is no workspace. */
  | { readonly kind: "workspace" | "aside"; readonly name: string; readonly bytes: number }
  | { readonly kind: "ref"; readonly name: string; readonly commit: string; readonly checkout?: string };

/** How many of the person's branches, newest first, are searched for work that was squashed or rebased. */
const MOST_SEARCHED = 10;

/** A folder's name is its path. */
export async function leftoversOn(shelf: Shelf): Promise<Leftover[]> {
  const { repository, plan, dir } = shelf;
  const linked = new Set((await linkedWorktreesOf(shelf)).map(({ name }) => name));
  const leftovers: Leftover[] = [];
  for (const name of listDir(dir).filter((one) => listDir(join(dir, one)).length > 0)) {
    const isWorkspace = linked.has(name) || (name !== "aside" && isDirectory(join(dir, name, "checkout")));
    const path = join(dir, name);
    leftovers.push({ kind: isWorkspace ? "workspace" : "aside", name: path, bytes: await sizeOf(path) });
  }
  const folders = ["heads/dwp", "dwp/heads", "dwp/saved", "dwp/starts"].map((one) => `refs/${one}/${plan}/`);
  const format = "--format=%(refname) %(objectname) %(worktreepath)%00";
  const listing = await gitIn(repository, ["for-each-ref", format, ...folders]);
  for (const [, name = "", commit = "", checkout] of listing.matchAll(/(\S+) (\w+) ([^\0]*)\0/g))
    leftovers.push({ kind: "ref", name, commit, checkout: checkout || undefined });
  return leftovers;
}

/** Whether it may hold something that is neither on a branch of the person's nor in `result`. When in doubt, true. */
export async function holdsUnmerged(shelf: Shelf, leftover: Leftover, result?: string): Promise<boolean> {
  const lacks = async (commit: string): Promise<boolean> =>
    !(await isMerged(shelf.repository, commit, result));
  try {
    if (leftover.kind === "ref") return await lacks(leftover.commit);
    if (leftover.kind === "aside") return true;
    const linked = await linkedAt(shelf, leftover.name);
    if (linked) return (await lacks(linked.head)) || (await holdsMore(shelf, linked.path, linked.head));
    const workspace = workspaceOn(shelf, basename(leftover.name));
    const note = noteOf(workspace);
    return note?.run !== undefined && ((await lacks(note.work)) || (await holdsUnsaved(workspace, note)));
  } catch (error) {
    if (isRefusal(error, "git_failed", "unknown_format")) return true;
    throw error;
  }
}

/** A ref that has moved since it was listed stays, and what a workspace has gained since is saved. */
export async function removeLeftover(shelf: Shelf, leftover: Leftover): Promise<Saved[]> {
  if (leftover.kind === "ref") {
    await gitIn(shelf.repository, ["update-ref", "-d", leftover.name, leftover.commit]);
    return [];
  }
  const linked = await linkedAt(shelf, leftover.name);
  const saved = linked
    ? await retireLinkedWorktree(shelf, linked, linked.head)
    : await discard(workspaceOn(shelf, basename(leftover.name)));
  if (listDir(shelf.dir).length === 0) rmSync(shelf.dir, { recursive: true, force: true });
  return saved;
}

async function linkedAt(shelf: Shelf, path: string): Promise<LinkedWorktree | undefined> {
  return (await linkedWorktreesOf(shelf)).find(({ name }) => name === basename(path));
}

/** A squash or a rebase keeps the work and not the commit, so work also counts as merged if merging it would change nothing. */
async function isMerged(
  repository: Repository,
  commit: string,
  result: string | undefined,
): Promise<boolean> {
  const branches = async (...flags: string[]): Promise<string[]> =>
    (await gitIn(repository, ["for-each-ref", "--format=%(refname)", ...flags, "refs/heads/"]))
      .split("\n")
      .filter((name) => name !== "" && !name.startsWith("refs/heads/dwp/"));
  if (result && (await isAncestor(repository.top, commit, result))) return true;
  if ((await branches("--contains", commit)).length > 0) return true;
  const recent = (await branches("--sort=-committerdate")).slice(0, MOST_SEARCHED);
  for (const head of [...(result ? [result] : []), ...recent]) {
    const merged = await tryGitIn(repository, ["merge-tree", "--write-tree", head, commit]);
    if (merged === (await gitIn(repository, ["rev-parse", `${head}^{tree}`]))) return true;
  }
  return false;
}

async function sizeOf(path: string): Promise<number> {
  const { stdout } = await captureProcess({ command: ["du", "-sk", path], cwd: "/" });
  return (Number.parseInt(stdout, 10) || 0) * 1024;
}
