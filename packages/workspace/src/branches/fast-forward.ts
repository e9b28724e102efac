/* Moves a branch of the person's own, and the checkout that stands on it. */
import { gitComplaint } from "@dwp/io/internal";
import { isRefusal, Refusal, someOf } from "@dwp/wire";
import { foldersOf, isWithin } from "../git/names.ts";
import { gitIn, type Repository, tryGitIn } from "../git/repository.ts";
import { lookAtCheckout } from "./person.ts";

export interface OwnBranch {
  readonly name: string;
  readonly commit: string;
  /** The top of the checkout that stands on it. */
  readonly checkout?: string;
}

/** The local branches that are not dwp's. */
export async function ownBranches(
  repository: Repository,
  flags: readonly string[] = [],
): Promise<OwnBranch[]> {
  const format = "--format=%(refname:lstrip=2) %(objectname) %(worktreepath)%00";
  const listing = await gitIn(repository, ["for-each-ref", format, ...flags, "refs/heads"]);
  return Array.from(listing.matchAll(/(\S+) (\w+) ([^\0]*)\0/g), ([, name = "", commit = "", checkout]) => ({
    name,
    commit,
    checkout: checkout || undefined,
  })).filter(({ name }) => !name.startsWith("dwp/PLAN_"));
}

/** Why the branch's checkout cannot have these paths changed, if it cannot. Other uncommitted work is in nobody's way. */
export async function uncommittedRefusal(
  { name, checkout }: OwnBranch,
  paths: readonly string[],
): Promise<Refusal | undefined> {
  if (!checkout) return undefined;
  const flags = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all"];
  const status = await gitIn({ top: checkout }, ["--no-optional-locks", "status", ...flags]);
  const [changed, folders] = [new Set(paths), new Set(paths.flatMap(foldersOf))];
  const inTheWay = status
    .split("\0")
    .map((entry) => entry.slice(3))
    .filter((path) => path !== "" && (isWithin(changed, path) || folders.has(path)));
  if (inTheWay.length === 0) return undefined;
  return new Refusal({
    code: "uncommitted_changes",
    message: `Your checkout of ${name} has uncommitted changes to ${someOf(inTheWay)}, which the work changes too. Nothing was changed.`,
    next: `Commit or stash them in ${checkout}, then: dwp land`,
  });
}

/** `to` must be built on the branch as it was. Git refuses either move rather than lose a commit or overwrite a file. */
export async function fastForward(repository: Repository, was: OwnBranch, to: string): Promise<void> {
  const { name } = was;
  const now = (await ownBranches(repository)).find((branch) => branch.name === name);
  if (now?.commit !== was.commit) {
    throw new Refusal({
      code: "branch_moved",
      message: `${name} moved while the checks ran, so what they proved is out of date. Nothing was changed.`,
      next: "dwp land",
    });
  }
  const merging = [
    "--ff-only",
    "--no-squash",
    "--no-autostash",
    "--no-verify-signatures",
    "--no-overwrite-ignore",
  ];
  try {
    if (now.checkout) await gitIn({ top: now.checkout }, ["merge", "--quiet", ...merging, to]);
    else await fetchFrom(repository, ".", `${to}:refs/heads/${name}`);
  } catch (cause) {
    if (!isRefusal(cause, "git_failed")) throw cause;
    throw new Refusal({
      code: "uncommitted_changes",
      message: `Git would not move ${name}, and nothing was changed: ${gitComplaint(cause)}`,
      next: "See to that, then: dwp land",
      cause,
    });
  }
}

/** Brings in objects, and writes no ref that `refspec` does not name. */
export async function fetchFrom(repository: Repository, source: string, refspec: string): Promise<void> {
  const flags = ["--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules"];
  await gitIn(repository, ["fetch", ...flags, "--", source, refspec]);
}

/** A clean checkout that a run left on the plan's branch goes back to the person's own. Says whether it did. */
export async function leavePlanBranch(
  repository: Repository,
  { from, to, planFile }: { from: string; to: string; planFile?: string },
): Promise<boolean> {
  const { branch, isClean } = await lookAtCheckout(repository, planFile);
  if (branch !== from || !isClean) return false;
  return (
    (await tryGitIn(repository, ["checkout", "--quiet", "--no-overwrite-ignore", to, "--"])) !== undefined
  );
}
