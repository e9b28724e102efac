/* A plan's result on another base. It all happens in git's object store, and moves no ref. */
import { gitBytes, isAncestor } from "@dwp/io/git";
import { changesBetween } from "../git/changes.ts";
import { textOf } from "../git/names.ts";
import { commitTree, gitIn, type Repository } from "../git/repository.ts";
import { withIndexOf } from "../git/scratch-index.ts";
import { mergeTrees } from "./merge.ts";

export interface NewBase {
  readonly commit: string;
  /** Commits of the result whose changes are not wanted: where its work began, and what has landed before. */
  readonly known: readonly string[];
}

/** Paths are from the top of the repository. In a conflict, the tree has the files with their markers. */
export interface Merged {
  readonly tree: string;
  readonly conflicts: readonly string[];
}

/** The changes of some commits, each against its first parent, that are to become one commit. */
export interface Patch {
  readonly commits: readonly string[];
}

export interface Replayed<P extends Patch> extends Merged {
  readonly patch: P;
  /** What it changes. */
  readonly paths: readonly string[];
}

export const treeOf = (repository: Repository, commit: string): Promise<string> =>
  gitIn(repository, ["rev-parse", `${commit}^{tree}`]);

/** The files that the base has once it gains the result's own changes. */
export async function mergeOnto(repository: Repository, result: string, base: NewBase): Promise<Merged> {
  const parents = [...new Set([base.commit, ...base.known])];
  return mergeFromTop(repository, await standIn(repository, `${base.commit}^{tree}`, parents), result);
}

/**
 * Splits the way from `base` to the tree `end` into one step for each patch that changes something. Where a patch does
 * not fit, the file is as it is in the end, so the last step is always `end` itself.
 */
export async function replay<P extends Patch>(
  repository: Repository,
  patches: readonly P[],
  { base, end }: { base: string; end: string },
): Promise<Replayed<P>[]> {
  const start = await treeOf(repository, base);
  const drafts: Replayed<P>[] = [];
  for (const patch of patches) {
    const before = drafts.at(-1)?.tree ?? start;
    const { tree, conflicts } = await applyPatch(repository, patch, before, end);
    drafts.push({ patch, tree, conflicts, paths: await pathsBetween(repository, before, tree) });
  }

  // What is still unlike the end goes to the last step that changes it.
  const rest = await pathsBetween(repository, drafts.at(-1)?.tree ?? start, end);
  const changesLater = (path: string, at: number): boolean =>
    drafts.some(({ paths }, other) => other > at && paths.includes(path));
  const steps: Replayed<P>[] = [];
  for (const [at, draft] of drafts.entries()) {
    const isSettled = (path: string): boolean =>
      drafts.some(({ paths }) => paths.includes(path)) && !changesLater(path, at);
    const tree =
      at === drafts.length - 1 ? end : await withFilesOf(repository, draft.tree, end, rest.filter(isSettled));
    const paths = await pathsBetween(repository, steps.at(-1)?.tree ?? start, tree);
    if (paths.length > 0) steps.push({ ...draft, tree, paths });
  }
  return steps;
}

/**
 * Merges the base into the result, taking the base's side of each conflict. `reopen` then gives a commit on top of that
 * merge which has some of those files with their markers, for an agent to resolve.
 */
export async function takeInBase(
  repository: Repository,
  result: string,
  base: NewBase & { readonly name: string },
): Promise<{
  commit: string;
  conflicts: readonly string[];
  reopen(paths: readonly string[], message: string): Promise<string>;
}> {
  const isTakenIn = await isAncestor(repository.top, base.commit, result);
  const { tree, conflicts } = isTakenIn
    ? { tree: result, conflicts: [] }
    : await mergeOnto(repository, result, base);
  const commit = isTakenIn
    ? result
    : await commitTree(repository, {
        tree: await withFilesOf(repository, tree, base.commit, conflicts),
        parents: [result, base.commit],
        message: `Merge branch '${base.name}'\n`,
      });
  const reopen = async (paths: readonly string[], message: string): Promise<string> =>
    commitTree(repository, {
      tree: await withFilesOf(repository, commit, tree, paths),
      parents: [commit],
      message,
    });
  return { commit, conflicts, reopen };
}

/** The tree of `into`, with these paths as `from` has them, or lacks them. */
export async function withFilesOf(
  repository: Repository,
  into: string,
  from: string,
  paths: readonly string[],
): Promise<string> {
  if (paths.length === 0) return treeOf(repository, into);
  const wanted = new Set(paths);
  const flags = ["-r", "-z", "--no-renames", "--ignore-submodules=none"];
  const listing = (await gitBytes(repository.top, ["diff-tree", ...flags, into, from, "--"])).toString(
    "latin1",
  );
  const entries = Array.from(listing.matchAll(/:\d+ (\d+) \w+ (\w+) \w\0([^\0]*)\0/g))
    .filter(([, , , name = ""]) => wanted.has(textOf(name)))
    .map(([, mode, id, name]) => `${mode} ${id}\t${name}\0`);
  return withIndexOf(repository, into, async (env) => {
    const input = Buffer.from(entries.join(""), "latin1");
    await gitIn(repository, ["update-index", "-z", "--index-info"], { env, input });
    return gitIn(repository, ["write-tree"], { env });
  });
}

export async function pathsBetween(repository: Repository, from: string, to: string): Promise<string[]> {
  return (await changesBetween(repository, from, to)).map(({ name }) => textOf(name));
}

async function applyPatch(repository: Repository, patch: Patch, onto: string, end: string): Promise<Merged> {
  const conflicts: string[] = [];
  let tree = onto;
  for (const commit of patch.commits) {
    // As children of the commit's parent, the two sides have that for their merge base.
    const ours = await standIn(repository, tree, [`${commit}^`]);
    const merged = await mergeFromTop(repository, ours, commit);
    conflicts.push(...merged.conflicts);
    tree = await withFilesOf(repository, merged.tree, end, merged.conflicts);
  }
  return { tree, conflicts };
}

const mergeFromTop = (repository: Repository, ours: string, theirs: string): Promise<Merged> =>
  mergeTrees({ ...repository, prefix: "" }, ours, theirs);

const standIn = (repository: Repository, tree: string, parents: readonly string[]): Promise<string> =>
  commitTree(repository, { tree, parents, message: "For one merge\n" });
