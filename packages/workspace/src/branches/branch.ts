/*
 * A plan's branches, in the person's repository: `dwp/<plan>/main` for the result, and `dwp/<plan>/<task>` for a task's
 * work so far. They only ever move forward.
 *
 * Git cannot move a branch under a checkout that stands on it. While the person's does, or once they have committed to
 * it, the branch's head is a stand-in under `refs/dwp/heads/`.
 */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { isAncestor } from "@dwp/io/git";
import { Refusal, someOf } from "@dwp/wire";
import { isKnownAncestor } from "../git/made-commits.ts";
import { filesBelow, pathIn } from "../git/names.ts";
import { peekAtBranch } from "../git/peek.ts";
import { commitTree, gitIn, type Repository, type Source } from "../git/repository.ts";
import { type Saved, saveCommit } from "../save.ts";
import { mergeTrees } from "./merge.ts";

export interface BranchState {
  readonly branch: string;
  /** Where dwp has got to: the stand-in, else the branch. */
  readonly head?: string;
  /** Where the branch itself is. */
  readonly commit?: string;
  readonly standIn?: string;
  /** The checkout that stands on it. */
  readonly checkout?: string;
}

export function branchOf({ contract }: { contract: { plan: string } }, name = "main"): string {
  return `dwp/${contract.plan}/${name}`;
}

export const standInOf = (branch: string): string => branch.replace(/^dwp\//, "refs/dwp/heads/");

/** The branches at or below a name, such as `dwp/<plan>/`. */
export async function listBranches(repository: Source, name: string): Promise<BranchState[]> {
  const format = "--format=%(refname) %(objectname) %(worktreepath)%00";
  const listing = await gitIn(repository, ["for-each-ref", format, `refs/heads/${name}`, standInOf(name)]);
  const states = new Map<string, BranchState>();
  for (const [, kind, rest, id, checkout] of listing.matchAll(
    /refs\/(heads\/dwp|dwp\/heads)\/(\S+) (\w+) ([^\0]*)\0/g,
  )) {
    const branch = `dwp/${rest}`;
    const found = kind === "dwp/heads" ? { standIn: id } : { commit: id, checkout: checkout || undefined };
    const state = { ...states.get(branch), ...found, branch };
    states.set(branch, { ...state, head: state.standIn ?? state.commit });
  }
  return [...states.values()];
}

export async function stateOfBranch(repository: Source | Repository, branch: string): Promise<BranchState> {
  const plain = "commonDir" in repository && peekAtBranch(repository, branch, standInOf(branch));
  if (plain) return plain.commit ? { branch, commit: plain.commit, head: plain.commit } : { branch };
  return (await listBranches(repository, branch)).find((one) => one.branch === branch) ?? { branch };
}

/** Moves a branch's head to a commit that was built on `from`. */
export async function advanceBranch(
  repository: Repository,
  branch: string,
  { from, to }: { from: string; to: string },
): Promise<void> {
  const { head, commit, standIn, checkout } = await stateOfBranch(repository, branch);
  if (head === to) return;
  const follows = async (id: string): Promise<boolean> => id === from || isAncestor(repository.top, id, to);
  const isFree = !checkout && !standIn && (commit === undefined || (await follows(commit)));
  if (standIn && !(await follows(standIn)))
    await saveCommit(repository, branch.replace(/^dwp\//, ""), standIn);
  const [ref, old] = isFree ? [`refs/heads/${branch}`, commit] : [standInOf(branch), standIn];
  try {
    await gitIn(repository, ["update-ref", ref, to, old ?? ""]);
  } catch (error) {
    // Git may die once its work is done. A move that we did not know of would later pass for the person's commit.
    if ((await stateOfBranch(repository, branch)).head !== to) throw error;
  }
}

/** Brings a branch up to its stand-in, if nothing stands on it and the person has not added to it. */
export async function catchUpBranch(repository: Repository, state: BranchState): Promise<BranchState> {
  const { branch, commit, standIn, checkout } = state;
  if (!standIn) return state;
  const isPassed = commit !== undefined && (await isAncestor(repository.top, standIn, commit));
  const canFollow =
    !isPassed && !checkout && (!commit || (await isAncestor(repository.top, commit, standIn)));
  if (!isPassed && !canFollow) return state;
  if (canFollow) await gitIn(repository, ["update-ref", `refs/heads/${branch}`, standIn, commit ?? ""]);
  await gitIn(repository, ["update-ref", "-d", standInOf(branch), standIn]);
  const head = canFollow ? standIn : commit;
  return { branch, checkout, head, commit: head };
}

/** For the start of a run: merges what the person has committed to a branch with what its stand-in has gained. */
export async function reuniteBranch(repository: Repository, state: BranchState): Promise<BranchState> {
  const { branch, commit, standIn } = await catchUpBranch(repository, state);
  if (!commit || !standIn || (await isAncestor(repository.top, commit, standIn)))
    return stateOfBranch(repository, branch);
  const { tree, conflicts } = await mergeTrees(repository, standIn, commit);
  if (conflicts.length > 0) {
    throw new Refusal({
      code: "merge_conflict",
      message: `Your commits on ${branch} conflict with the work that was done meanwhile: ${someOf(conflicts)}.`,
      next: `git switch ${branch} && git merge ${standInOf(branch)}`,
    });
  }
  const merge = await commitTree(repository, {
    tree,
    parents: [standIn, commit],
    message: `Merge branch '${branch}'\n`,
  });
  await gitIn(repository, ["update-ref", standInOf(branch), merge, standIn]);
  return catchUpBranch(repository, { ...state, standIn: merge, head: merge });
}

/** The person has committed to the branch while its stand-in moved on. */
export async function hasDiverged({ top }: Source, { commit, standIn }: BranchState): Promise<boolean> {
  return commit !== undefined && standIn !== undefined && !(await isAncestor(top, commit, standIn));
}

/** Deletes a branch, unless a checkout stands on it. Commits that `result` lacks are saved first. */
export async function retireBranch(
  repository: Repository,
  state: BranchState,
  result: string,
): Promise<Saved[]> {
  const { branch, commit, standIn, checkout } = state;
  if (checkout) return [];
  const saved: Saved[] = [];
  for (const [ref, id] of [
    [standInOf(branch), standIn],
    [`refs/heads/${branch}`, commit],
  ]) {
    if (!ref || !id) continue;
    if (!isKnownAncestor(id, result) && !(await isAncestor(repository.top, id, result))) {
      const where = await saveCommit(repository, branch.replace(/^dwp\//, ""), id);
      saved.push({
        owner: branch.slice(branch.lastIndexOf("/") + 1),
        what: "the earlier versions of its work",
        where,
      });
    }
    await gitIn(repository, ["update-ref", "-d", ref, id]);
  }
  return saved;
}

/** Removes the locks that a dead git left on a plan's refs. The caller must be the only one who writes those. */
export function clearRefLocks({ commonDir }: Repository, plan: string): void {
  const folders = [`heads/dwp/${plan}`, ...["heads", "saved"].map((kind) => `dwp/${kind}/${plan}`)];
  const refs = join(commonDir, "refs");
  for (const name of folders.flatMap((folder) => [...filesBelow(refs, folder)]))
    if (name.endsWith(".lock")) rmSync(pathIn(refs, name), { force: true });
}

/** Git cannot have both a branch `dwp` and branches under `dwp/`. */
export async function branchNameRefusal(repository: Repository, plan: string): Promise<Refusal | undefined> {
  const listing = await gitIn(repository, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/dwp"]);
  const name = listing.split("\n").find((one) => one === "dwp" || one === `dwp/${plan}`);
  if (name === undefined) return undefined;
  return new Refusal({
    code: "branch_in_the_way",
    message: `The branch ${name} leaves git no room for the run's branch, dwp/${plan}/main.`,
    next: `Rename it: git branch -m ${name} NEW-NAME`,
  });
}
