/* The one way out. Whatever is about to be overwritten or deleted, and is on no branch, is first put somewhere safe. */
import { mkdirSync, mkdtempSync, renameSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { explained, isDirectory, secretsInFile } from "@dwp/io";
import { git, gitBytes } from "@dwp/io/git";
import { countOf, isRefusal, someOf } from "@dwp/wire";
import { askOwnGit, mayHoldCommits, NOT_THEIRS } from "./capture/agents-git.ts";
import { isAsCaptured } from "./capture/as-captured.ts";
import { LARGEST_FILE_MIB } from "./capture/screen.ts";
import { type Survey, survey } from "./capture/survey.ts";
import { isCache } from "./file-kinds.ts";
import { gitOnFiles, listFiles } from "./git/checkout-git.ts";
import { entryIn, filesBelow, foldersOf, isWithin, pathIn, rawOf, shown } from "./git/names.ts";
import { asOwnRepository } from "./git/private-repository.ts";
import { gitIn, type Repository } from "./git/repository.ts";
import { type Submodule, stateOf } from "./git/submodules.ts";
import { preparedOf } from "./prepare/prepared.ts";
import { type Note, noteOf, notePath, type Workspace } from "./workspace.ts";

/** Something that would have been lost, and where it is now. */
export interface Saved {
  readonly owner: string;
  readonly what: string;
  /** A folder, or a ref of the person's repository. */
  readonly where: string;
}

/** Deletes a workspace, once all that only it holds has been saved. */
export async function discard(workspace: Workspace): Promise<Saved[]> {
  const saved = await vacate(workspace);
  await rm(workspace.dir, { recursive: true, force: true, maxRetries: 3 });
  return saved;
}

/** Saves all that only this workspace holds. It then has no owner, and its files may be overwritten. */
export async function vacate(workspace: Workspace): Promise<Saved[]> {
  const note = noteOf(workspace);
  const touched = note ? touchedCopies(workspace, note.ready_at) : [];
  const wasLent = note?.run !== undefined && isDirectory(workspace.path);
  const isPlain =
    !wasLent || (touched.length === 0 && (await isAsCaptured(workspace, note).catch(() => false)));
  const saved = isPlain ? [] : await saveAgentsWork(workspace, note);
  workspace.repository.signal?.throwIfAborted();
  for (const name of touched) await rm(pathIn(workspace.path, name), { recursive: true, force: true });
  await rm(notePath(workspace.dir), { force: true });
  return saved;
}

/** Whether an agent has left anything in the workspace that the note's `work` lacks. */
export async function holdsUnsaved(workspace: Workspace, { work, ready_at }: Note): Promise<boolean> {
  const found = await survey(workspace, work, ready_at);
  const others = [
    ...(await changedSubmodules(found.submodules)),
    ...(await nestedRepositories(workspace, found)),
  ];
  if ([found.edited, found.deleted, found.added, found.hidden, others].flat().length > 0) return true;
  const own = ["rev-list", "-1", "--all", "--reflog", ...NOT_THEIRS];
  return mayHoldCommits(workspace.path) && (await askOwnGit(workspace.path, own)) !== "";
}

/** Gives a commit a ref that is no branch, and is never published. */
export async function saveCommit(repository: Repository, label: string, commit: string): Promise<string> {
  const ref = `${SAVED_REFS}${label}-${commit.slice(0, 8)}`;
  await gitIn(repository, ["update-ref", ref, commit]);
  return ref;
}

export const SAVED_REFS = "refs/dwp/saved/";

/** Moves files or folders out of a checkout, to a new folder of their own. The empty name is the whole checkout. */
export function moveAside(
  { path, aside }: Pick<Workspace, "path" | "aside">,
  owner: string,
  names: readonly string[],
): string {
  return explained("write", aside, () => {
    mkdirSync(aside, { recursive: true });
    const folder = mkdtempSync(join(aside, `${owner}-`));
    for (const name of names) {
      mkdirSync(pathIn(folder, dirname(name)), { recursive: true });
      renameSync(pathIn(path, name), pathIn(folder, name));
    }
    return folder;
  });
}

/** The copies of the person's files that have been changed since. The next owner gets new ones. */
function touchedCopies(workspace: Workspace, readyAt: number): string[] {
  const isNew = (name: string): boolean => (entryIn(workspace.path, name)?.ctimeMs ?? 0) > readyAt;
  return (preparedOf(workspace)?.copied ?? []).filter((name) =>
    [...filesBelow(workspace.path, name, isCache)].some(isNew),
  );
}

async function saveAgentsWork(workspace: Workspace, { owner, work, ready_at }: Note): Promise<Saved[]> {
  let found: Survey;
  try {
    found = await survey(workspace, work, ready_at);
  } catch (error) {
    if (!isRefusal(error, "git_failed")) throw error;
    return [
      { owner, what: "its whole workspace, which git cannot read", where: moveAside(workspace, owner, [""]) },
    ];
  }
  const files = [...found.edited, ...found.added, ...found.hidden];
  const submodules = await changedSubmodules(found.submodules);
  const commits = await saveCommits(workspace, owner);
  const repositories = [
    ...(await nestedRepositories(workspace, found)),
    ...submodules.map((one) => rawOf(one.path)),
    // A submodule that git checked out keeps its commits here.
    ...(submodules.length > 0 && entryIn(workspace.path, ".git/modules") && commits !== "unfit"
      ? [".git/modules"]
      : []),
    ...(commits === "unfit" ? [".git"] : []),
  ];
  const names = [...files, ...repositories];
  const saved: Saved[] = typeof commits === "object" ? [commits] : [];
  if (names.length === 0) return saved;
  const what = someOf(
    names.map((name) => shown(workspace.repository, name)),
    5,
  );
  return [...saved, { owner, what, where: moveAside(workspace, owner, names) }];
}

/** The `.git` of each folder in which somebody ran `git init` or `git clone`. */
async function nestedRepositories(
  workspace: Workspace,
  { added, hidden, submodules }: Survey,
): Promise<string[]> {
  const { copied = [], made = [] } = preparedOf(workspace) ?? {};
  const known = new Set([...copied, ...made, ...submodules.map((one) => rawOf(one.path))]);
  const names = [
    ...(await listFiles(workspace, ["--cached", "--others", "--directory"])).map((name) => `${name}/`),
    ...added,
    ...hidden,
  ];
  return [...new Set(names.flatMap(foldersOf))]
    .filter(
      (folder) => folder !== "" && entryIn(workspace.path, `${folder}/.git`) && !isWithin(known, folder),
    )
    .map((folder) => `${folder}/.git`);
}

async function changedSubmodules(submodules: readonly Submodule[]): Promise<Submodule[]> {
  const changed: Submodule[] = [];
  for (const submodule of submodules.filter(({ isPresent }) => isPresent)) {
    const state = await stateOf(submodule);
    const own = await askOwnGit(submodule.folder, [
      "rev-list",
      "-1",
      "--all",
      "--reflog",
      ...NOT_THEIRS,
      "--remotes",
    ]);
    if (!state || state.hasEdits || state.hasNewFiles || own !== "") changed.push(submodule);
  }
  return changed;
}

/**
 * The agent's own commits: on any branch, in its stash, or only in its reflog. They are `unfit` for the person's
 * repository if git cannot read them, or if they hold what no commit should.
 */
async function saveCommits(workspace: Workspace, owner: string): Promise<Saved | "unfit" | undefined> {
  const { path, repository, plan } = workspace;
  if (!mayHoldCommits(path)) return undefined;
  const own = ["--all", "--reflog", ...NOT_THEIRS];
  const graph = await askOwnGit(path, ["rev-list", "--parents", ...own]);
  if (graph === "") return undefined;
  if (graph === undefined || (await holdsUnfitFiles(workspace, own))) return "unfit";

  const lines = graph.split("\n").map((line) => line.split(" "));
  const [commits, parents] = [
    new Set(lines.map(([commit = ""]) => commit)),
    new Set(lines.flatMap((line) => line.slice(1))),
  ];
  const tips = [...commits].filter((commit) => !parents.has(commit));
  const input = [
    ...tips,
    ...[...parents].filter((commit) => !commits.has(commit)).map((commit) => `^${commit}`),
  ].join("\n");
  const pack = await gitBytes(
    path,
    [...asOwnRepository(path), "pack-objects", "--quiet", "--revs", "--stdout"],
    { input: `${input}\n` },
  );
  if (pack.length > LARGEST_FILE_MIB * 1024 ** 2) return "unfit";
  await git(repository.top, ["unpack-objects", "-q"], { input: pack });
  const refs: string[] = [];
  for (const tip of tips) refs.push(await saveCommit(repository, `${plan}/${owner}`, tip));
  return { owner, what: `${countOf(commits.size, "commit")} of the agent's own`, where: refs.join(", ") };
}

async function holdsUnfitFiles(workspace: Workspace, commits: readonly string[]): Promise<boolean> {
  const log = (...flags: string[]): Promise<string | undefined> =>
    askOwnGit(workspace.path, [
      "log",
      "-m",
      "--format=",
      "--no-renames",
      "--no-ext-diff",
      "--no-textconv",
      "--no-color",
      ...flags,
      ...commits,
    ]);
  const [patch, listing] = [
    await log("--patch", "--unified=0"),
    await log("--name-only", "--diff-filter=A", "-z"),
  ];
  if (patch === undefined || listing === undefined || secretsInFile(patch, {}).length > 0) return true;
  const names = listing.split("\0").flatMap((name) => (name ? rawOf(name) : []));
  const copied = new Set(preparedOf(workspace)?.copied);
  const query = { names: names.map((name) => `./${name}`), answersWith: 1 };
  return (
    names.some((name) => isWithin(copied, name)) ||
    (await gitOnFiles(workspace, ["check-ignore", "--no-index", "-z", "--stdin"], query)) !== ""
  );
}
