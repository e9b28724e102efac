/* The plan's branches at the start and the end of a run, and when a task is done. */
import { rmSync } from "node:fs";
import { currentBranch, isAncestor } from "@dwp/io/git";
import type { Plan } from "@dwp/ledger";
import { branchedFrom } from "@dwp/ledger/internal";
import { mergesOfDoneTasks, openTasks } from "@dwp/ledger/queries";
import { isRefusal, someOf } from "@dwp/wire";
import {
  advanceBranch,
  branchOf,
  bringCheckoutTo,
  catchUpBranch,
  clearRefLocks,
  commitAt,
  hasDiverged,
  listBranches,
  missingMerges,
  retireBranch,
  reuniteBranch,
  stateOfBranch,
} from "@dwp/workspace/internal";
import { type Lead, readPlan, write } from "../context.ts";
import type { EffectOf, Happening, Unmerged } from "../rules/effects.ts";
import { logsOf } from "./commit-checks.ts";
import { takeInOldCheckouts } from "./old-checkouts.ts";

export async function clearLocks({ shelf }: Lead): Promise<void> {
  clearRefLocks(shelf.repository, shelf.plan);
}

export async function openBranches(lead: Lead): Promise<Happening> {
  const { repository } = lead.shelf;
  const plan = readPlan(lead.ref);
  const main = branchOf(plan);
  const { head } = await reuniteBranch(repository, await stateOfBranch(repository, main));
  lead.tip = head ?? (await commitAt(repository, "HEAD"));
  if (!head) {
    const branch = await currentBranch(repository.top);
    if (branch) await write(lead.ref, ({ append }) => append(branchedFrom.draft({ branch })));
    await advanceBranch(repository, main, { from: lead.tip, to: lead.tip });
  }

  await takeInOldCheckouts(lead, plan);
  const open = new Set(openTaskIds(plan).map((id) => branchOf(plan, id)));
  for (const state of await listBranches(repository, branchOf(plan, "")))
    if (state.standIn && open.has(state.branch)) await reuniteBranch(repository, state);
  return { kind: "branches_opened", unmerged: await findUnmerged(lead, plan) };
}

function openTaskIds(plan: Plan): string[] {
  return openTasks(plan).map(({ id }) => id);
}

/** A merge that was gated on this very head needs no second gate: the branch only has to move. */
async function findUnmerged(lead: Lead, plan: Plan): Promise<Unmerged[]> {
  const { repository } = lead.shelf;
  const merges = mergesOfDoneTasks(plan);
  const missing = await missingMerges(
    repository,
    merges.map(({ commit }) => commit),
    [lead.tip],
  );
  const unmerged: Unmerged[] = [];
  for (const { task, id, commit } of merges.filter(({ commit }) => missing.includes(commit))) {
    if ((await commitAt(repository, `${commit}^1`)) === lead.tip) {
      await advanceBranch(repository, branchOf(plan), { from: lead.tip, to: commit });
      lead.tip = commit;
      lead.say("notice", `its work was not on ${branchOf(plan)}, and is now`, task);
    } else unmerged.push({ task, run: id, work: await commitAt(repository, `${commit}^2`) });
  }
  return unmerged;
}

export async function restoreBranch(
  { shelf }: Lead,
  { task, commit }: EffectOf<"restore_branch">,
): Promise<void> {
  await advanceBranch(shelf.repository, branchOf({ contract: shelf }, task), { from: commit, to: commit });
}

/** Frees the lanes and deletes the branches of done tasks. */
export async function clearTasks(
  lead: Lead,
  { tasks }: Pick<EffectOf<"clear_tasks">, "tasks">,
): Promise<void> {
  const { workspaces, shelf } = lead;
  const prefix = branchOf({ contract: shelf }, "");
  const done = new Set(tasks);
  await tidily(lead, async () => {
    for (const owner of workspaces.laneOwners()) if (done.has(owner)) await workspaces.vacate(owner);
    const states =
      tasks.length === 1
        ? [await stateOfBranch(shelf.repository, `${prefix}${tasks[0]}`)]
        : await listBranches(shelf.repository, prefix);
    for (const state of states) {
      if (!done.has(state.branch.slice(prefix.length))) continue;
      if (await hasDiverged(shelf.repository, state))
        lead.ref.warn?.(
          `What you committed to ${state.branch} while its agent worked is not in the result, so that branch is kept.`,
        );
      else (await retireBranch(shelf.repository, state, lead.tip)).forEach(workspaces.announce);
    }
  });
}

/** Leaves the branches where the person expects them, and no workspace that nothing waits for. */
export async function closeBranches(lead: Lead, { showsResult }: EffectOf<"close_branches">): Promise<void> {
  const { workspaces, tip } = lead;
  const { repository } = workspaces;
  const plan = readPlan(lead.ref);
  const main = branchOf(plan);
  const open = new Set(openTaskIds(plan));
  // The person may have deleted the branch, or moved it back, since its last merge.
  const { head } = await stateOfBranch(repository, main);
  if (head !== tip && !(head && (await isAncestor(repository.top, tip, head))))
    await advanceBranch(repository, main, { from: tip, to: tip });
  await tidily(lead, async () => {
    const behind = showsResult ? await bringCheckoutTo(repository, main, lead.checkoutAtStart) : [];
    const { branch: before } = lead.checkoutAtStart;
    if (showsResult && before !== main && (await currentBranch(repository.top)) === main)
      lead.say("notice", `your checkout is now on ${main}. To go back: git checkout -`);
    if (behind.length > 0)
      lead.say(
        "notice",
        `the result moves ${someOf(behind)}. To follow it: git submodule update --init --recursive`,
      );
    for (const state of await listBranches(repository, branchOf(plan, "")))
      await catchUpBranch(repository, state);
  });
  // Release 0.1 gated on the branch `trial`.
  await clearTasks(lead, { tasks: [...plan.index.tasks.keys(), "trial"].filter((name) => !open.has(name)) });
  rmSync(logsOf(lead), { recursive: true, force: true });
  await tidily(lead, () => workspaces.drain((owner) => open.has(owner)));
}

/** The next run tidies up too, and a result must not be lost for want of it. */
async function tidily({ ref }: Lead, tidy: () => Promise<void>): Promise<void> {
  try {
    await tidy();
  } catch (error) {
    if (!isRefusal(error, "git_failed", "git_killed", "interrupted")) throw error;
    ref.warn?.(`Something was not tidied away. ${error.message}`);
  }
}
