/* The branch on which a plan lands, and how much of the plan's branch is meant for it. */
import { currentBranch, isAncestor, tryGit } from "@dwp/io/git";
import { baseOf, landingsOf } from "@dwp/ledger/queries";
import { Refusal, someOf } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { type NewBase, type OwnBranch, ownBranches } from "@dwp/workspace/internal";
import type { Landing } from "./request.ts";

export async function targetName(landing: Landing): Promise<string> {
  const { plan, repository, request } = landing;
  const { startBranch } = landingsOf(plan);
  const branches = (await ownBranches(repository)).map(({ name }) => name);
  const remembered = branches.find((name) => name === startBranch);
  const name = request.onto ?? remembered;
  if (name !== undefined) return name;

  // Release 0.1 did not record the branch, and a run may start from none.
  const start = baseOf(plan);
  const holders = start ? (await ownBranches(repository, ["--contains", start])).map((one) => one.name) : [];
  const current = await currentBranch(repository.top);
  const only = holders.length === 1 ? holders[0] : holders.find((one) => one === current);
  if (only !== undefined && startBranch === undefined) return only;
  const why = startBranch
    ? `The plan started from ${startBranch}, which is gone.`
    : "Nothing says which branch the plan started from.";
  throw new Refusal({
    code: "which_branch",
    message: `${why}${holders.length > 0 ? ` Its start is on ${someOf(holders)}.` : ""}`,
    next: "dwp land --onto BRANCH",
  });
}

export async function localBranch({ repository }: Landing, name: string): Promise<OwnBranch> {
  const branches = await ownBranches(repository);
  const branch = branches.find((one) => one.name === name);
  if (branch) return branch;
  throw new Refusal({
    code: "no_such_branch",
    message: `${name} is not a local branch of yours. Those are: ${someOf(branches.map((one) => one.name)) || "none"}.`,
    next: `Name one with --onto, or make it: git branch ${shellWord(name)} START`,
  });
}

/**
 * What the plan began from is not its work, and neither is what has landed. But where the local branch has the plan's
 * start and `commit`, the remote's, does not, the commits between were never pushed, and go with the work.
 */
export async function newBaseOf(
  { plan, repository, result }: Landing,
  name: string,
  commit: string,
): Promise<NewBase> {
  const { top } = repository;
  const { earlierBases, landed } = landingsOf(plan);
  const known: string[] = [];
  for (const base of [...earlierBases, baseOf(plan) ?? result]) {
    // A task that was begun by hand may start from a snapshot, which is on no branch.
    const start = await tryGit(top, ["merge-base", base, result]);
    if (start && !(await isAncestor(top, start, `refs/heads/${name}`))) known.push(start);
  }
  for (const one of landed) if (await isAncestor(top, one.commit, commit)) known.push(one.result);
  return { commit, known };
}
