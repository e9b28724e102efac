/* The difference between two trees as texts, and commits that hold only a part of it. */
import { posix } from "node:path";
import { git, gitBytes } from "@dwp/io/git";
import type { FileChange } from "@dwp/proof/internal";
import type { Repository } from "@dwp/workspace";
import { editedCommit } from "@dwp/workspace/internal";

/** A file's mode and object id, as an index takes them. Zeros remove it. */
type IndexEntry = string;

/** A file that is large or no text has its object id in place of its content. */
export interface GitChange extends FileChange {
  readonly entries: { readonly before: IndexEntry; readonly after: IndexEntry };
}

const RAW_RECORD = /:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0/g;
const MOST_TEXT_BYTES = 1024 ** 2;

/** Paths are from the plan's root. */
export async function readChanges(
  { top, prefix }: Repository,
  { from, to }: { from: string; to: string },
  isLeftOut: (path: string) => boolean,
): Promise<GitChange[]> {
  const diff = from === to ? "" : await git(top, ["diff-tree", "-r", "-z", "--no-renames", from, to, "--"]);
  const records = Array.from(diff.matchAll(RAW_RECORD), ([, oldMode, newMode, old = "", now = "", name]) => ({
    path: posix.relative(`/${prefix}`, `/${name}`),
    ids: [old, now] as const,
    entries: { before: `${oldMode} ${old}`, after: `${newMode} ${now}` },
  })).filter(({ path }) => !path.startsWith(".dwp/") && !isLeftOut(path));
  const texts = await textsOf(
    top,
    records.flatMap(({ ids }) => ids),
  );
  const textOf = (id: string): string | undefined => (/^0+$/.test(id) ? undefined : (texts.get(id) ?? id));
  return records.map(({ path, ids, entries }) => ({
    path,
    entries,
    before: textOf(ids[0]),
    after: textOf(ids[1]),
  }));
}

async function textsOf(top: string, ids: readonly string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  if (ids.length === 0) return texts;
  const listing = await git(top, ["cat-file", "--batch-check"], { input: ids.join("\n") });
  const blobs = Array.from(listing.matchAll(/^(\w+) blob (\d+)$/gm), ([header, id = "", size]) => ({
    header,
    id,
    size: Number(size),
  })).filter(({ size }) => size <= MOST_TEXT_BYTES);
  const bytes = await gitBytes(top, ["cat-file", "--batch"], { input: blobs.map(({ id }) => id).join("\n") });
  let at = 0;
  for (const { header, id, size } of blobs) {
    const content = bytes.subarray(at + header.length + 1, at + header.length + 1 + size);
    if (!content.includes(0)) texts.set(id, content.toString());
    at += header.length + size + 2;
  }
  return texts;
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
