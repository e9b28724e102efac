/* The workspace of a delegation by hand, from its making to its end. */

import type { Run, Worktree } from "@dwp/delegation/internal";
import type { Plan, PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import {
  type Captured,
  capture,
  checkOut,
  discard,
  findSupplies,
  lend,
  openRepository,
  type Repository,
  type Saved,
  shelfOf,
  workspaceOn,
} from "@dwp/workspace";
import {
  advanceBranch,
  branchOf,
  captureCheckout,
  commitAt,
  dirOf,
  leftOutNotice,
  linkedWorktreesOf,
  noteOf,
  onlyCommit,
  retireBranch,
  retireLinkedWorktree,
  stateOfBranch,
  workspaceAt,
} from "@dwp/workspace/internal";
import { keptPath } from "../runs/kept.ts";
import { captureTermsOf, recipeOf } from "./terms.ts";

/** Names a workspace and creates nothing, so that a launch can be on record before its workspace exists. */
export async function planWorktree(plan: Plan, id: string, env: NodeJS.ProcessEnv): Promise<Worktree> {
  const repository = await openRepository(plan.root);
  const { path, cwd } = workspaceOn(shelfOf(repository, plan.contract.plan, env), id);
  return { path, cwd, branch: branchOf(plan, id), base: await commitAt(repository, "HEAD") };
}

/** Checks the run's workspace out and prepares it. A failure leaves no folder and no branch. */
export async function createWorktree(
  ref: PlanRef,
  plan: Plan,
  run: Run,
  signal?: AbortSignal,
): Promise<void> {
  const { path, base, branch = "" } = run.worktree as Worktree;
  const repository = await openRepository(plan.root);
  const workspace = workspaceAt(repository, plan.contract.plan, path);
  try {
    const supplies = await findSupplies(repository, recipeOf(plan, envOf(ref)));
    const notice = leftOutNotice(supplies);
    if (notice) ref.warn?.(notice);
    const failure = await checkOut(workspace, { owner: run.id, commit: base, branch, supplies, signal });
    if (failure) throw failure;
  } catch (error) {
    await discard(workspace);
    throw error;
  }
  lend(workspace, run.id);
  await advanceBranch(repository, branch, { from: base, to: base });
}

/** Brings the run's branch up to what its workspace holds. Nothing if both are gone. */
export async function captureRun(ref: PlanRef, plan: Plan, run: Run): Promise<Captured | undefined> {
  const { path, branch = "" } = run.worktree as Worktree;
  const repository = await openRepository(plan.root);
  const { head: work } = await stateOfBranch(repository, branch);
  if (!keptPath(run)) return work === undefined ? undefined : onlyCommit(work);

  const onto = await commitAt(repository, "HEAD");
  const terms = { ...captureTermsOf(plan, plan.index.tasks.get(run.task), envOf(ref)), onto };
  const shelf = shelfOf(repository, plan.contract.plan, envOf(ref));
  const linked = (await linkedWorktreesOf(shelf)).find((one) => one.path === path);
  const captured = linked
    ? await captureCheckout(shelf, { ...linked, work: work ?? linked.head }, terms)
    : await capture(workspaceAt(repository, plan.contract.plan, path), terms);
  await advanceBranch(repository, branch, { from: captured.commit, to: captured.commit });
  return captured;
}

/** Whether the agent of a run that has been captured left anything at all. */
export function holdsWork({ worktree }: Run, { commit, withheld, setAside, hidden }: Captured): boolean {
  const note = worktree && noteOf({ dir: dirOf(worktree.path) });
  return (
    commit !== worktree?.base ||
    withheld.length + setAside.length + hidden.length > 0 ||
    note?.holds_more === true
  );
}

/** Removes the run's workspace and its branch. What the plan's checkout lacks of them is saved, and the person is told where. */
export async function retireWorktree(ref: PlanRef, plan: Plan, run: Run): Promise<void> {
  const { path, branch = "", base } = run.worktree as Worktree;
  const repository = await openRepository(plan.root);
  const { head = base } = await stateOfBranch(repository, branch);
  const saved = [
    ...(keptPath(run) ? await removeCheckout(ref, plan, repository, path, head) : []),
    ...(await retireBranch(repository, await stateOfBranch(repository, branch), "HEAD")),
  ];
  for (const { what, where } of saved) ref.warn?.(`Of ${run.id}, dwp kept ${what} in ${where}`);
}

async function removeCheckout(
  ref: PlanRef,
  plan: Plan,
  repository: Repository,
  path: string,
  head: string,
): Promise<Saved[]> {
  const shelf = shelfOf(repository, plan.contract.plan, envOf(ref));
  const linked = (await linkedWorktreesOf(shelf)).find((one) => one.path === path);
  return linked
    ? retireLinkedWorktree(shelf, linked, head)
    : discard(workspaceAt(repository, plan.contract.plan, path));
}
