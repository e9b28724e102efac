/* The one way in: from an agent's files to a commit in the person's repository. */
import { posix } from "node:path";
import { isDirectory } from "@dwp/io";
import { isAncestor } from "@dwp/io/git";
import { looksLikeSource } from "../file-kinds.ts";
import { gitOnFiles } from "../git/checkout-git.ts";
import { madeCommit } from "../git/made-commits.ts";
import { childrenOf, rawOf, shown } from "../git/names.ts";
import { commitTree, gitIn } from "../git/repository.ts";
import { isFetchable, pointerAt, type Submodule, stateOf } from "../git/submodules.ts";
import { type Note, noteOf, type Workspace, writeNote } from "../workspace.ts";
import { hasWorkElsewhere, mergedFrom, returnToBranch } from "./agents-git.ts";
import { sortByScope } from "./litter.ts";
import { type Objection, screenFor } from "./screen.ts";
import { survey } from "./survey.ts";
import type { CaptureTerms } from "./terms.ts";

export interface Withheld extends Objection {
  readonly path: string;
}

export interface Captured {
  /** It holds all of the work that passed. If there is nothing new, it is the commit that the agent began from. */
  readonly commit: string;
  /** The changes that it lacks. They stay in the workspace. */
  readonly withheld: readonly Withheld[];
  /** The new files outside the task's scope, a whole folder as `out/`. They stay in the workspace too, and the work is whole without them. */
  readonly setAside: readonly string[];
  /** New files in the task's scope that it lacks because git ignores them. */
  readonly hidden: readonly string[];
  /** Those of them that look like source. */
  readonly hiddenSource: readonly string[];
}

/** What there is to take where no workspace is left. */
export function onlyCommit(commit: string): Captured {
  return { commit, withheld: [], setAside: [], hidden: [], hiddenSource: [] };
}

/** Judges the files as they are on disk, and commits those that pass. It moves no ref, and can be repeated. */
export async function capture(workspace: Workspace, terms: CaptureTerms): Promise<Captured> {
  const note = noteOf(workspace) as Note;
  if (!isDirectory(workspace.path)) return onlyCommit(note.work);
  await returnToBranch(workspace, note.branch);
  const merged = terms.onto && (await mergedFrom(workspace, terms.onto));
  const isNewer = merged && !(await isAncestor(workspace.repository.top, merged, note.work));
  const base = isNewer ? merged : note.base;
  const parents = isNewer ? [note.work, merged] : [note.work];
  const captured = await commitFiles(workspace, { base, parents, readyAt: note.ready_at }, terms);
  const holdsWork = captured.withheld.length > 0 || (await hasWorkElsewhere(workspace));
  const holds_more = holdsWork || captured.setAside.length + captured.hidden.length > 0;
  writeNote(workspace, { ...note, base, work: captured.commit, holds_more, only_new_files: !holdsWork });
  return captured;
}

/** `capture`, for any folder. The files are judged by how they differ from `base`. */
export async function commitFiles(
  workspace: Workspace,
  { base, parents, readyAt }: { base: string; parents: readonly string[]; readyAt: number },
  terms: CaptureTerms,
): Promise<Captured> {
  const { repository } = workspace;
  const found = await survey(workspace, base, readyAt, terms.takesLeftover);
  const pathOf = (name: string): string => shown(repository, name);
  const screen = screenFor(workspace, base, terms.env);
  const added = found.added.filter((name) => !terms.isOutput(pathOf(name)));
  const { isInScope, litter, setAside } = await sortByScope(workspace, { ...found, added }, terms);
  const withheld: Withheld[] = [];
  const passing = async (names: readonly string[], judge = screen): Promise<string[]> => {
    const passed: string[] = [];
    for (const name of names) {
      const objection = isInScope(name) ? await judge(name) : OUT_OF_SCOPE;
      if (objection) withheld.push({ ...objection, path: pathOf(name) });
      else passed.push(name);
    }
    return passed;
  };

  const removals = await passing(found.deleted, async () => undefined);
  const entries = removals.map((name) => `0 ${base}\t${name}`);
  const files = await passing([...found.edited, ...added.filter((name) => !litter.has(name))]);
  for (const submodule of found.submodules) {
    const name = rawOf(submodule.path);
    const change = await changeOf(workspace, submodule, base, terms.inScope(pathOf(name)));
    if (change && (await passing([name], async () => change.objection)).length > 0)
      entries.push(`160000 ${change.head}\t${name}`);
  }
  if (entries.length > 0)
    await gitOnFiles(workspace, ["update-index", "-z", "--index-info"], { names: entries });
  if (files.length > 0)
    await gitOnFiles(workspace, ["update-index", "--add", "--replace", "-z", "--stdin"], { names: files });

  const [work = base, ...others] = parents;
  const tree = (await gitOnFiles(workspace, ["write-tree"])).trim();
  const treeBefore = madeCommit(work)?.tree ?? (await gitIn(repository, ["rev-parse", `${work}^{tree}`]));
  const isSame = others.length === 0 && tree === treeBefore;
  const hidden = found.hidden.filter((name) => terms.inScope(pathOf(name)) && !terms.isOutput(pathOf(name)));
  const siblingsOf = (name: string): string[] =>
    childrenOf(workspace.path, posix.dirname(name)).map((one) => one.name);
  return {
    commit: isSame ? work : await commitTree(repository, { tree, parents, message: terms.message }),
    withheld,
    setAside,
    hidden: hidden.map(pathOf),
    hiddenSource: hidden.filter((name) => looksLikeSource(name, siblingsOf(name))).map(pathOf),
  };
}

const OUT_OF_SCOPE: Objection = { cause: "scope", detail: "is outside the task's scope" };

/** Outside the task's scope a submodule's new files are taken for a build's, and are only set aside in the end. */
async function changeOf(
  { repository }: Workspace,
  submodule: Submodule,
  base: string,
  isInScope: boolean,
): Promise<{ head?: string; objection?: Objection } | undefined> {
  if (!submodule.isPresent) return undefined;
  const refused = (detail: string): { objection: Objection } => ({
    objection: { cause: "submodule", detail },
  });
  const state = await stateOf(submodule);
  if (!state) return refused("is a submodule that git can no longer read");
  if (state.hasEdits || (state.hasNewFiles && isInScope))
    return refused("is a submodule with uncommitted changes, which no commit of this repository can hold");
  const { head } = state;
  if (head === (await pointerAt(repository.top, base, submodule))) return undefined;
  if (await isFetchable(submodule, head)) return { head };
  return refused(
    `is a submodule at the commit ${head.slice(0, 12)}, which its remote lacks, so no clone could fetch it`,
  );
}
