/* What a run of release 0.1 left outside its branches: edits in linked worktrees, and in the person's checkout. */
import { delegationsOf, isWriter } from "@dwp/delegation";
import { readRun } from "@dwp/delegation/internal";
import type { Plan } from "@dwp/ledger";
import { isTaskDone } from "@dwp/ledger/queries";
import {
  advanceBranch,
  branchOf,
  captureCheckout,
  linkedWorktreesOf,
  lookAtCheckout,
  retireLinkedWorktree,
  stateOfBranch,
} from "@dwp/workspace/internal";
import type { Lead } from "../context.ts";
import { progressOf } from "../rules/progress.ts";
import { unconcludedRuns } from "../rules/runs.ts";
import { termsOf } from "./lanes.ts";

export async function takeInOldCheckouts(lead: Lead, plan: Plan): Promise<void> {
  const { shelf, workspaces } = lead;
  // A delegation by hand is named by its id, and is the person's to integrate.
  for (const worktree of (await linkedWorktreesOf(shelf)).filter(({ name }) =>
    /^(T-|review-|preflight$)/.test(name),
  )) {
    const task = plan.index.tasks.get(worktree.name);
    const captured =
      task && !isTaskDone(plan, task) ? await takeIn(lead, plan, task.id, worktree) : worktree.head;
    (await retireLinkedWorktree(shelf, worktree, captured)).forEach(workspaces.announce);
  }

  const { branch, isClean } = lead.checkoutAtStart;
  const task = branch.slice(branchOf(plan, "").length);
  if (isClean || branch !== branchOf(plan, task) || !wasInCheckout(plan, task)) return;
  if ((await stateOfBranch(shelf.repository, branch)).standIn) return;
  await takeIn(lead, plan, task, {
    path: shelf.repository.top,
    head: (await lookAtCheckout(shelf.repository)).head,
  });
  const text = `an earlier dwp left its agent's edits in your checkout. They are in the task's work now, so you can put them away: git stash -u`;
  lead.say("notice", text, task);
}

/** Whether the task's last agent worked in the person's checkout, and its edits were never committed. */
function wasInCheckout(plan: Plan, task: string): boolean {
  const id = lastWriterOf(plan, task);
  const run = readRun(plan, id);
  const isUnsaved =
    unconcludedRuns(plan).some((one) => one.id === id) || progressOf(plan, task).last?.ending === "handoff";
  return run !== undefined && run.worktree === undefined && isUnsaved;
}

async function takeIn(
  lead: Lead,
  plan: Plan,
  task: string,
  { path, head }: { path: string; head: string },
): Promise<string> {
  const { shelf, tip } = lead;
  const branch = branchOf(plan, task);
  const { head: work = head } = await stateOfBranch(shelf.repository, branch);
  const terms = { ...termsOf(lead, plan, { id: lastWriterOf(plan, task), task }), onto: tip };
  const { commit } = await captureCheckout(shelf, { path, head, work }, terms);
  await advanceBranch(shelf.repository, branch, { from: work, to: commit });
  return commit;
}

function lastWriterOf(plan: Plan, task: string): string {
  return delegationsOf(plan).findLast((one) => one.task === task && isWriter(one))?.id ?? "";
}
