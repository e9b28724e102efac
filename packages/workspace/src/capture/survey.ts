/* What a workspace's files are, next to a commit. */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isCache, isPlanRecord, mayBeHandwritten } from "../file-kinds.ts";
import { gitOnFiles, listFiles, readTree } from "../git/checkout-git.ts";
import { entryIn, filesBelow, foldersOf, isWithin, pathIn, rawOf, shown } from "../git/names.ts";
import { fileAt } from "../git/repository.ts";
import { type Submodule, submodulesIn } from "../git/submodules.ts";
import { isAsLeft, preparedOf } from "../prepare/prepared.ts";
import type { Workspace } from "../workspace.ts";

/** All names are raw. Nothing that preparing the workspace left is among them, unless somebody has changed it since. */
export interface Survey {
  readonly edited: readonly string[];
  readonly deleted: readonly string[];
  /** With the files of nested repositories, which are files like any others. */
  readonly added: readonly string[];
  /** Ignored, written since the workspace was ready, and perhaps by hand. */
  readonly hidden: readonly string[];
  readonly submodules: readonly Submodule[];
}

const isIgnoreFile = (name: string): boolean => /(^|\/)\.gitignore$/.test(name);
const isGitFolder = (name: string): boolean => /(^|\/)\.git$/.test(name);

/** Leaves the workspace's index at `commit`. */
export async function survey(
  workspace: Workspace,
  commit: string,
  readyAt: number,
  takesLeftover?: (path: string) => boolean,
): Promise<Survey> {
  const { path, repository } = workspace;
  await readTree(workspace, commit, "-i");
  const [changes, ignored, submodules] = await Promise.all([
    listFiles(workspace, ["-t", "--modified", "--others", "--exclude-standard"]),
    listFiles(workspace, ["--others", "--ignored", "--exclude-standard", "--directory"]),
    submodulesIn(path),
  ]);
  const { copied = [], made = [], leftovers = [] } = preparedOf(workspace) ?? {};
  const [brought, left] = [new Set(copied), new Set(leftovers)];
  const elsewhere = new Set([...made, ...submodules.map((one) => rawOf(one.path))]);
  const tagged = (tag: string): string[] =>
    changes
      .flatMap((line) => (line.startsWith(tag) ? line.slice(2) : []))
      .filter(
        (name) => !left.has(name) || !isAsLeft(workspace, name) || takesLeftover?.(shown(repository, name)),
      );
  const isSkipped = (name: string): boolean => isGitFolder(name) || isWithin(elsewhere, name);

  const untracked = tagged("? ");
  const files = untracked.flatMap((name) => [...filesBelow(path, name, isSkipped)]);
  const inTheWay = new Set(files);
  const isGone = (name: string): boolean => {
    const entry = entryIn(path, name);
    return (
      !entry ||
      foldersOf(name).some((folder) => inTheWay.has(folder)) ||
      files.some((file) => entry.isDirectory() && file.startsWith(`${name}/`))
    );
  };
  const changed = tagged("C ").filter((name) => !submodules.some((one) => rawOf(one.path) === name));
  const deleted = changed.filter(isGone);
  const edited = changed.filter((name) => !isGone(name) && !entryIn(path, name)?.isDirectory());

  const ignoreFiles = [...changed, ...files].filter(isIgnoreFile);
  const mayDiffer = ignoreFiles.length > 0 || untracked.some((name) => !inTheWay.has(name));
  const stillIgnored = mayDiffer
    ? await ignoredAmong(workspace, files, commit, ignoreFiles)
    : new Set<string>();
  const isAdded = (name: string): boolean =>
    !stillIgnored.has(name) && !isWithin(brought, name) && !isPlanRecord(name, rawOf(repository.prefix));
  const isNew = (name: string): boolean => (entryIn(path, name)?.ctimeMs ?? 0) > readyAt;
  const unseen = ignored.flatMap((name) => [
    ...filesBelow(path, name, (one) => isCache(one) || isSkipped(one)),
  ]);
  return {
    edited,
    deleted,
    added: files.filter(isAdded),
    hidden: [...new Set([...unseen, ...files.filter((name) => !isAdded(name))])]
      .filter(mayBeHandwritten)
      .filter(isNew),
    submodules,
  };
}

/**
 * The files that the rules on disk ignore, or that those of `commit` did. Dropping a rule does not let a file in,
 * since generators rewrite `.gitignore` without a thought. A new `!` line does.
 */
async function ignoredAmong(
  workspace: Workspace,
  files: readonly string[],
  commit: string,
  changedRules: readonly string[],
): Promise<Set<string>> {
  const { path, dir, repository } = workspace;
  const rules = join(dir, "rules");
  rmSync(rules, { recursive: true, force: true });
  mkdirSync(rules);
  const tracked = (await listFiles(workspace, [])).filter(isIgnoreFile);
  for (const name of new Set([...tracked, ...changedRules])) {
    const before = (await fileAt(repository, commit, name)).toString("latin1").split(/\r?\n/);
    const now = entryIn(path, name)?.isFile()
      ? readFileSync(pathIn(path, name), "latin1").split(/\r?\n/)
      : [];
    const exceptions = now.filter((line) => line.startsWith("!") && !before.includes(line));
    mkdirSync(pathIn(rules, dirname(name)), { recursive: true });
    writeFileSync(pathIn(rules, name), [...before, ...exceptions].join("\n"), "latin1");
  }
  const ignoredIn = async (folder: string): Promise<string[]> => {
    // The dot keeps a name from being read as a pathspec.
    const names = files.map((name) => `./${name}`);
    const listing = await gitOnFiles(
      { ...workspace, path: folder },
      ["check-ignore", "--no-index", "-z", "--stdin"],
      { names, answersWith: 1 },
    );
    return listing.split("\0").map((name) => name.slice(2));
  };
  return new Set([...(await ignoredIn(rules)), ...(await ignoredIn(path))]);
}
