/* The person's own checkout. A run only looks at it, until the run has ended. */
import { relative } from "node:path";
import { gitIn, type Repository, tryGitIn } from "../git/repository.ts";
import { catchUpBranch, stateOfBranch } from "./branch.ts";

export interface CheckoutState {
  /** `(detached)` if it is on none. */
  readonly branch: string;
  readonly head: string;
  /** Leaving aside the plans' records, and the plan file. */
  readonly isClean: boolean;
  /** The run's own plan file, absolute. New or edited, as by an amendment, it is no work that the run would miss. */
  readonly planFile?: string | undefined;
}

export async function lookAtCheckout(
  repository: Pick<Repository, "top" | "prefix" | "signal">,
  planFile?: string,
): Promise<CheckoutState> {
  const flags = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--untracked-files=normal"];
  const records = [".dwp", `${repository.prefix}.dwp`].map((folder) => `:(exclude,literal)${folder}`);
  const own = planFile === undefined ? "../" : relative(repository.top, planFile);
  const overlooked = own.startsWith("../") ? records : [...records, `:(exclude,literal)${own}`];
  const status = await gitIn(repository, [
    "--no-optional-locks",
    "status",
    ...flags,
    "--",
    ".",
    ...overlooked,
  ]);
  const field = (name: string): string =>
    new RegExp(`(?:^|\0)# branch\\.${name} ([^\0]*)`).exec(status)?.[1] ?? "";
  const isClean = status.split("\0").every((entry) => entry === "" || entry.startsWith("#"));
  return { branch: field("head"), head: field("oid"), isClean, planFile };
}

/**
 * Shows the person the result: a checkout that is clean, and is on the branch or as it was `before`, is brought to it.
 * Gives the submodules that this leaves behind, as any checkout does.
 */
export async function bringCheckoutTo(
  repository: Repository,
  branch: string,
  before: CheckoutState,
): Promise<string[]> {
  const now = await lookAtCheckout(repository, before.planFile);
  const { standIn } = await catchUpBranch(repository, await stateOfBranch(repository, branch));
  const isUnused = before.isClean && now.branch === before.branch && now.head === before.head;
  const isOnIt = now.branch === branch;
  if (!now.isClean || !(isOnIt ? standIn : isUnused && !standIn)) return [];
  // Git refuses either of these rather than overwrite a file, and the checkout then stays as it is.
  const move = standIn
    ? ["merge", "--ff-only", "--no-autostash", "--no-verify-signatures", standIn]
    : ["checkout", branch];
  await tryGitIn(repository, [...move, "--quiet", "--no-overwrite-ignore", "--"]);
  await catchUpBranch(repository, await stateOfBranch(repository, branch));
  const behind = await gitIn(repository, ["diff-files", "--raw", "-z", "--ignore-submodules=dirty"]);
  return Array.from(behind.matchAll(/:160000 [^\0]*\0([^\0]*)\0/g), ([, path = ""]) => path);
}
