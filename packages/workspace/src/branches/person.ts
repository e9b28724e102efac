/* The person's own checkout. A run only looks at it, until the run has ended. */
import { gitIn, type Repository, tryGitIn } from "../git/repository.ts";
import { type BranchState, catchUpBranch, stateOfBranch } from "./branch.ts";

export interface CheckoutState {
  /** `(detached)` if it is on none. */
  readonly branch: string;
  readonly head: string;
  /** Leaving aside the plans' records. */
  readonly isClean: boolean;
}

export async function lookAtCheckout(
  repository: Pick<Repository, "top" | "prefix" | "signal">,
): Promise<CheckoutState> {
  const flags = ["--porcelain=v2", "--branch", "--no-ahead-behind", "--untracked-files=normal"];
  const records = [".dwp", `${repository.prefix}.dwp`].map((folder) => `:(exclude,literal)${folder}`);
  const status = await gitIn(repository, ["--no-optional-locks", "status", ...flags, "--", ".", ...records]);
  const field = (name: string): string =>
    new RegExp(`^# branch\\.${name} (.*)$`, "m").exec(status)?.[1] ?? "";
  return { branch: field("head"), head: field("oid"), isClean: !/^[^#]/m.test(status) };
}

/** Shows the person the result: a checkout that is clean, and is on the branch or as it was `before`, is brought to it. */
export async function bringCheckoutTo(
  repository: Repository,
  branch: string,
  before: CheckoutState,
): Promise<BranchState> {
  const now = await lookAtCheckout(repository);
  const state = await catchUpBranch(repository, await stateOfBranch(repository, branch));
  const isUnused = before.isClean && now.branch === before.branch && now.head === before.head;
  if (!now.isClean) return state;
  // Git refuses either of these rather than overwrite a file, and the checkout then stays as it is.
  if (now.branch === branch && state.standIn) {
    const flags = [
      "--quiet",
      "--ff-only",
      "--no-autostash",
      "--no-overwrite-ignore",
      "--no-verify-signatures",
    ];
    await tryGitIn(repository, ["merge", ...flags, state.standIn]);
  } else if (now.branch !== branch && isUnused && !state.standIn)
    await tryGitIn(repository, ["checkout", "--quiet", "--no-overwrite-ignore", branch, "--"]);
  return catchUpBranch(repository, await stateOfBranch(repository, branch));
}
