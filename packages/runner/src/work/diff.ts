import type { Task } from "@dwp/contract";
import { tryGit } from "@dwp/io/git";
import type { Plan } from "@dwp/ledger";
import { takeTree } from "@dwp/ledger/internal";
import { attemptOf } from "@dwp/ledger/queries";
import { isRefusal } from "@dwp/wire";
import { openRepository } from "@dwp/workspace";
import { branchOf, stateOfBranch } from "@dwp/workspace/internal";

/** What an unfinished task has changed: on its branch, or by hand in the checkout. Nothing where git cannot tell. */
export async function pendingDiff(plan: Plan, task: Task): Promise<string | undefined> {
  const repository = await openRepository(plan.root).catch((error) =>
    isRefusal(error, "not_a_repository") ? undefined : Promise.reject(error),
  );
  if (!repository) return undefined;
  const { head: work } = await stateOfBranch(repository, branchOf(plan, task.id));
  const { head: onto = "HEAD" } = await stateOfBranch(repository, branchOf(plan));
  const { baseline = "HEAD" } = attemptOf(plan, task.id) ?? {};
  const range = work ? [`${onto}...${work}`] : [baseline, await takeTree(plan, task)];
  const flags = ["--patch-with-stat", "--no-color", "--no-ext-diff", "--no-textconv"];
  return tryGit(repository.top, ["diff", ...flags, ...range, "--"]);
}
