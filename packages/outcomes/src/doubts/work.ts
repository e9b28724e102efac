/* The difference between two trees as texts, and commits that hold only a part of it. */
import { posix } from "node:path";
import { git } from "@dwp/io/git";
import type { FileChange } from "@dwp/proof/internal";
import type { Repository } from "@dwp/workspace";
import { changesBetween, editedCommit, shown } from "@dwp/workspace/internal";
import { textsOf } from "./texts.ts";

/** A file's mode and object id, as an index takes them. Zeros remove it. */
type IndexEntry = string;

/** A file that is large or no text has its object id in place of its content. */
export interface GitChange extends FileChange {
  readonly entries: { readonly before: IndexEntry; readonly after: IndexEntry };
}

/** Paths are from the plan's root. */
export async function readChanges(
  repository: Repository,
  { from, to }: { from: string; to: string },
  isLeftOut: (path: string) => boolean,
): Promise<GitChange[]> {
  const changes = (await changesBetween(repository, from, to))
    .map(({ name, before, after }) => ({ path: shown(repository, name), before, after }))
    .filter(({ path }) => !path.startsWith(".dwp/") && !isLeftOut(path));
  const isFile = (id: string): boolean => !/^0+$/.test(id);
  const texts = await textsOf(
    repository.top,
    changes.flatMap(({ before, after }) => [before.id, after.id]).filter(isFile),
  );
  return changes.map(({ path, before, after }) => ({
    path,
    entries: { before: `${before.mode} ${before.id}`, after: `${after.mode} ${after.id}` },
    before: texts.get(before.id),
    after: texts.get(after.id),
  }));
}

/** A commit on top of `parent` in which each changed file has the text that `choose` gives it. */
export async function commitWith<Change extends GitChange>(
  repository: Repository,
  parent: string,
  changes: readonly Change[],
  choose: (change: Change) => string | undefined,
): Promise<string> {
  const entries = new Map<string, IndexEntry>();
  for (const change of changes) {
    const text = choose(change);
    if (text === change.after) continue;
    const isOld = text === change.before;
    entries.set(change.path, isOld ? change.entries.before : await entryFor(repository, text ?? ""));
  }
  return commitOfEntries(repository, parent, entries);
}

export async function entryFor({ top }: Repository, content: string | Uint8Array): Promise<IndexEntry> {
  return `100644 ${await git(top, ["hash-object", "-w", "--stdin"], { input: content })}`;
}

export function commitOfEntries(
  repository: Repository,
  parent: string,
  entries: ReadonlyMap<string, IndexEntry>,
): Promise<string> {
  const lines = [...entries].map(([path, entry]) => `${entry}\t${posix.join(repository.prefix, path)}\0`);
  return editedCommit(repository, parent, (env) =>
    git(repository.top, ["update-index", "--replace", "-z", "--index-info"], { env, input: lines.join("") }),
  );
}
