/* Release 0.1 put agents in linked worktrees of the person's repository, or in its checkout. This takes in what they left. */
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isDirectory } from "@dwp/io";
import { isAncestor, tryGit } from "@dwp/io/git";
import { type Captured, commitFiles } from "./capture/capture.ts";
import { survey } from "./capture/survey.ts";
import type { CaptureTerms } from "./capture/terms.ts";
import { gitIn, type Repository, tryGitIn } from "./git/repository.ts";
import { moveAside, type Saved, saveCommit } from "./save.ts";
import type { Shelf, Workspace } from "./workspace.ts";

export interface LinkedWorktree {
  readonly path: string;
  /** The task, the delegation or the review that it was made for. */
  readonly name: string;
  readonly head: string;
}

export async function linkedWorktreesOf({ repository, plan }: Shelf): Promise<LinkedWorktree[]> {
  if (!isDirectory(join(repository.commonDir, "worktrees"))) return [];
  const listing = await gitIn(repository, ["worktree", "list", "--porcelain", "-z"]);
  return Array.from(listing.matchAll(/worktree ([^\0]*)\0HEAD (\w+)\0/g))
    .filter(
      ([, path = ""]) =>
        basename(dirname(path)) === plan &&
        /(\/dwp\/worktrees\/\w+|\.worktrees)$/.test(dirname(dirname(path))),
    )
    .map(([, path = "", head = ""]) => ({ path, name: basename(path), head }));
}

/** Captures a checkout that is no workspace, and changes nothing in it. `work` is the head of its task's branch. */
export function captureCheckout(
  shelf: Shelf,
  { path, head, work }: { path: string; head: string; work: string },
  terms: CaptureTerms & { readonly onto: string },
): Promise<Captured> {
  return asWorkspace(shelf, path, async (workspace) => {
    const merging = await tryGit(path, ["rev-parse", "--verify", "--quiet", "MERGE_HEAD"]);
    const base = await gitIn(shelf.repository, [
      "merge-base",
      terms.onto,
      head,
      ...(merging ? [merging] : []),
    ]);
    const parents = (await isAncestor(shelf.repository.top, base, work)) ? [work] : [work, base];
    return commitFiles(workspace, { base, parents, readyAt: Infinity }, terms);
  });
}

/** Removes a linked worktree. One that holds more than `captured` does is moved aside whole. */
export async function retireLinkedWorktree(
  shelf: Shelf,
  { path, name: owner, head }: LinkedWorktree,
  captured: string,
): Promise<Saved[]> {
  const { repository, plan } = shelf;
  const saved: Saved[] = [];
  if ((await gitIn(repository, ["rev-list", "-1", head, "--not", "--branches", captured])) !== "")
    saved.push({
      owner,
      what: "the agent's own commits",
      where: await saveCommit(repository, `${plan}/${owner}`, head),
    });
  if (isDirectory(path) && (await holdsMore(shelf, path, captured)))
    saved.push({ owner, what: "its worktree", where: moveAside({ path, aside: shelf.aside }, owner, [""]) });
  await removeWorktree(repository, path);
  return saved;
}

export function holdsMore(shelf: Shelf, path: string, captured: string): Promise<boolean> {
  return asWorkspace(shelf, path, async (workspace) => {
    const { edited, added, hidden, submodules } = await survey(workspace, captured, 0);
    const others = await tryGit(path, ["ls-files", "--others", "--exclude-standard"]);
    const hasNested =
      submodules.some(({ isPresent }) => isPresent) || others === undefined || /\/"?$/m.test(others);
    return edited.length + added.length + hidden.length > 0 || hasNested;
  });
}

async function removeWorktree(repository: Repository, path: string): Promise<void> {
  rmSync(path, { recursive: true, force: true });
  await tryGitIn(repository, ["worktree", "remove", "--force", "--force", path]);
}

async function asWorkspace<T>(
  shelf: Shelf,
  path: string,
  use: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  mkdirSync(shelf.dir, { recursive: true });
  const dir = mkdtempSync(join(shelf.dir, "linked-"));
  try {
    return await use({ ...shelf, dir, path, cwd: resolve(path, shelf.repository.prefix) });
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
