/* Merges in git's object store, which touch no checkout. */

import { posix } from "node:path";
import { diffBetween } from "../git/changes.ts";
import { isKnownAncestor, madeCommit } from "../git/made-commits.ts";
import { rawOf, shown, textOf } from "../git/names.ts";
import { commitTree, fileAt, gitIn, type Repository } from "../git/repository.ts";
import { editedCommit } from "../git/scratch-index.ts";

export interface Merge {
  /** `onto` itself, if the work adds nothing to it. */
  readonly commit: string;
  /** What the work changes, from the plan's root. */
  readonly files: readonly string[];
}

/** The files, from the plan's root, that keep work from being merged. */
export type Obstacle = { readonly conflicts: readonly string[] } | { readonly markers: readonly string[] };

const MARKER = /(?:^|[\r\n])(?:<{7}|>{7})(?=[ \r\n]|$)/g;

/** In a conflict, the tree has the files with their markers. */
export async function mergeTrees(
  repository: Repository,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const flags = ["--write-tree", "--name-only", "--no-messages", "-z"];
  const output = await gitIn(repository, ["merge-tree", ...flags, ours, theirs], { answersWith: 1 });
  const [tree = "", ...conflicts] = output.split("\0").filter(Boolean);
  return { tree, conflicts: conflicts.map((path) => shown(repository, rawOf(path))) };
}

/** Brings `onto` into a task's work. The conflicts are left in the commit, for the task's agent. */
export async function catchUp(
  repository: Repository,
  { work, onto }: { work: string; onto: string },
): Promise<{ commit: string; conflicts: string[] }> {
  const base = work === onto ? onto : await gitIn(repository, ["merge-base", work, onto]);
  if (base === onto || base === work) return { commit: base === onto ? work : onto, conflicts: [] };
  const { tree, conflicts } = await mergeTrees(repository, work, onto);
  const message = "Take in what the plan has gained\n";
  return { commit: await commitTree(repository, { tree, parents: [work, onto], message }), conflicts };
}

/** Makes the commit that merges a task's work. The work goes in as one commit, so no earlier version of it does. */
export async function mergeWork(
  repository: Repository,
  { work, onto, messages }: { work: string; onto: string; messages: { work: string; merge: string } },
): Promise<Merge | Obstacle> {
  const [own, parent, ...more] = await historyOf(repository, work, onto);
  if (!own) return { commit: onto, files: [] };
  const base = parent && more.length === 0 ? parent : await gitIn(repository, ["merge-base", work, onto]);
  const { tree, conflicts } =
    base === onto ? { tree: own, conflicts: [] } : await mergeTrees(repository, onto, work);
  if (conflicts.length > 0) return { conflicts };

  const { changes, output } = await diffBetween(repository, onto, tree, ["--patch", "--unified=0"]);
  if (changes.length === 0) return { commit: onto, files: [] };
  const markers = /<{7}|>{7}/.test(output) ? await markersAdded(repository, onto, tree) : [];
  if (markers.length > 0) return { markers };
  const squashed =
    more.length === 0
      ? work
      : await commitTree(repository, { tree: own, parents: [base], message: messages.work });
  return {
    commit: await commitTree(repository, {
      tree,
      parents: [onto, squashed],
      changes,
      message: messages.merge,
    }),
    files: changes.map(({ name }) => shown(repository, name)),
  };
}

/** The tree and then the parents of each commit that `onto` lacks, newest first. */
async function historyOf(repository: Repository, work: string, onto: string): Promise<string[]> {
  const { tree, parents: [parent, other] = [] } = madeCommit(work) ?? {};
  if (tree && parent && !other && isKnownAncestor(parent, onto) && !isKnownAncestor(work, onto))
    return [tree, parent];
  const format = ["--no-commit-header", "--format=%T %P"];
  return (await gitIn(repository, ["rev-list", ...format, `${onto}..${work}`])).split(/\s/);
}

/** A file whose markers are meant says so as it would for git, with the attribute `conflict-marker-size`. */
async function markersAdded(repository: Repository, from: string, tree: string): Promise<string[]> {
  const count = async (revision: string, name: string): Promise<number> =>
    (await fileAt(repository, revision, name)).toString("latin1").match(MARKER)?.length ?? 0;
  const marked: string[] = [];
  for (const { name } of (await diffBetween(repository, from, tree, ["-G<{7}|>{7}"])).changes) {
    if ((await count(tree, name)) <= (await count(from, name))) continue;
    const size = await gitIn(repository, ["check-attr", "conflict-marker-size", "--", textOf(name)]);
    if (!/: (?!7$)\d+$/.test(size)) marked.push(shown(repository, name));
  }
  return marked;
}

/** A commit that merges the work, except that `paths` are as `onto` has them. */
export async function mergeAround(
  repository: Repository,
  { work, onto, paths }: { work: string; onto: string; paths: readonly string[] },
): Promise<string> {
  const { tree } = await mergeTrees(repository, onto, work);
  const merged = await commitTree(repository, { tree, parents: [onto], message: "Merge\n" });
  const specs = paths.map((path) => `:(literal)${posix.join(repository.prefix, path)}`);
  return editedCommit(repository, merged, async (env) => {
    await gitIn(repository, ["reset", "-q", "--no-refresh", onto, "--", ...specs], { env });
  });
}

/** `mergeWork`, for a commit whose files are already those that the merge should have. */
export async function mergeFilesOf(
  repository: Repository,
  { commit, onto, messages }: { commit: string; onto: string; messages: { work: string; merge: string } },
): Promise<Merge | Obstacle> {
  const work = await commitTree(repository, {
    tree: `${commit}^{tree}`,
    parents: [onto],
    message: messages.work,
  });
  return mergeWork(repository, { work, onto, messages });
}
