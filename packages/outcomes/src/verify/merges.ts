import { git, tryGit } from "@dwp/io/git";
import type { Plan } from "@dwp/ledger";
import { mergesOfDoneTasks } from "@dwp/ledger/queries";
import { branchOf, missingMerges, stateOfBranch } from "@dwp/workspace/internal";
import type { Finding } from "./finding.ts";

/** A task that `dwp run` finished is done only while its work is on the plan's branch, or once that is gone, on another. */
export async function mergeFindings(plan: Plan): Promise<Finding[]> {
  const merges = mergesOfDoneTasks(plan);
  const top = merges.length > 0 && (await tryGit(plan.root, ["rev-parse", "--show-toplevel"]));
  if (!top) return [];
  const { branch, commit, standIn } = await stateOfBranch({ top }, branchOf(plan));
  const own = [commit, standIn].flatMap((head) => head ?? []);
  const heads = own.length > 0 ? own : await otherHeads(top, plan);
  const missing =
    heads.length > 0
      ? await missingMerges(
          { top },
          merges.map((one) => one.commit),
          heads,
        )
      : [];
  return merges
    .filter((one) => missing.includes(one.commit))
    .map(({ task, commit: merge }) => ({
      code: "work_not_merged",
      message: `${task} is recorded as done, but its work (${merge.slice(0, 12)}) is ${own.length > 0 ? `not on ${branch}` : "on no branch"}.`,
      next: "To have it gated and merged again: dwp run",
    }));
}

async function otherHeads(top: string, plan: Plan): Promise<string[]> {
  const others = [`--exclude=${branchOf(plan, "*")}`, "--branches", "--remotes"];
  const listing = await git(top, ["rev-list", "--no-walk", "--ignore-missing", "HEAD", ...others]);
  return listing.split("\n").filter(Boolean);
}
