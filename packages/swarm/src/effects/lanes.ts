/* A task's lane: the workspace in which its agents work. The task's branch is what counts, and a lane only follows it. */

import type { Run } from "@dwp/delegation/internal";
import { findPacket } from "@dwp/handoff";
import { git } from "@dwp/io/git";
import type { Plan } from "@dwp/ledger";
import { boundsOf, captureTermsOf, recipeOf } from "@dwp/runner/internal";
import type { Refusal } from "@dwp/wire";
import {
  type Captured,
  type CaptureTerms,
  type CheckoutRequest,
  capture,
  lend,
  type Workspace,
} from "@dwp/workspace";
import {
  advanceBranch,
  branchOf,
  catchUp,
  noteOf,
  onlyCommit,
  type Purpose,
  stateOfBranch,
} from "@dwp/workspace/internal";
import { type Lead, readPlan } from "../context.ts";
import type { EffectOf, Happening } from "../rules/effects.ts";
import { wasSerial } from "../rules/runs.ts";

type Wanted = Pick<CheckoutRequest, "owner" | "commit" | "base" | "work" | "carriesNewFiles">;

/** Claims a workspace, and checks a commit out in it as the plan's policy asks. */
export function checkOutFor(
  lead: Lead,
  plan: Plan,
  purpose: Purpose,
  wanted: Wanted,
): Promise<{ workspace: Workspace; setupFailure?: Refusal }> {
  return lead.workspaces.checkOut(purpose, {
    ...wanted,
    branch: branchOf(plan, purpose === "lane" ? wanted.owner : "trial"),
    branches: lead.tip ? { [branchOf(plan)]: lead.tip } : {},
    recipe: recipeOf(plan, lead.ref.env),
    signal: lead.signal,
  });
}

export async function openLane(lead: Lead, { step }: EffectOf<"open_lane">): Promise<Happening> {
  const { ref, tip, workspaces } = lead;
  const [plan, owner] = [readPlan(ref), step.task.id];
  const branch = branchOf(plan, owner);
  const note = noteOf(workspaces.claim("lane", owner));
  const { head = tip } = await stateOfBranch(workspaces.repository, branch);
  // Edits that are on no branch, and files that a packet describes, must stay as the last agent left them.
  const isAsLeft =
    note?.owner === owner &&
    note.run !== undefined &&
    note.work === head &&
    ((note.holds_more && !note.only_new_files) ||
      note.base === tip ||
      findPacket(ref, { task: owner, pending: true }));
  if (isAsLeft) return { kind: "lane_opened", step, lane: { isFresh: false, conflicts: [] } };

  const { commit, conflicts } = await catchUp(workspaces.repository, { work: head, onto: tip });
  const isFresh = commit === tip;
  const wanted = { owner, commit, base: tip, carriesNewFiles: true };
  const { setupFailure } = await checkOutFor(lead, plan, "lane", wanted);
  // With none of the task's work in it, the failure is the plan's or the machine's.
  if (setupFailure && isFresh) throw setupFailure;
  if (commit !== head) await advanceBranch(workspaces.repository, branch, { from: head, to: commit });
  return { kind: "lane_opened", step, lane: { isFresh, conflicts, setupFailure } };
}

/** Brings the task's branch up to what the run's lane holds. If that lane is not here, the branch is all there is. */
export async function captureLane(lead: Lead, plan: Plan, run: Pick<Run, "id" | "task">): Promise<Captured> {
  const { repository } = lead.workspaces;
  const branch = branchOf(plan, run.task);
  const lane = laneOfRun(lead, run);
  const from = lane && noteOf(lane)?.work;
  if (!lane || !from) {
    const { head = lead.tip } = await stateOfBranch(repository, branch);
    return onlyCommit(head);
  }
  const captured = await capture(lane, termsOf(lead, plan, run));
  await advanceBranch(repository, branch, { from, to: captured.commit });
  return captured;
}

export function termsOf({ ref }: Lead, plan: Plan, run: Pick<Run, "id" | "task">): CaptureTerms {
  const task = plan.index.tasks.get(run.task);
  return captureTermsOf(plan, task && boundsOf(task, wasSerial(plan, run.id)), ref.env);
}

/** The lane in which the run's agent worked, held for its task. */
export function laneOfRun({ workspaces }: Lead, run: Pick<Run, "id" | "task">): Workspace | undefined {
  const lane = workspaces.find("lane", run.task);
  return lane && noteOf(lane)?.run === run.id ? workspaces.claim("lane", run.task) : undefined;
}

export async function captureAgain(lead: Lead, { turn }: EffectOf<"capture_again">): Promise<Happening> {
  const captured = await captureLane(lead, readPlan(lead.ref), { id: turn.id ?? "", task: turn.task });
  return { kind: "captured_again", turn, captured };
}

/** Takes in a worker's commit as if its agent had worked here, and so judges it in the same way. Gives the lane's folder. */
export async function receiveWork(lead: Lead, run: Run, commit: string): Promise<string> {
  const plan = readPlan(lead.ref);
  const { repository } = lead.workspaces;
  const { head: onto = commit } = await stateOfBranch(repository, branchOf(plan));
  const base = await git(repository.top, ["merge-base", commit, onto]);
  const { head: work = base } = await stateOfBranch(repository, branchOf(plan, run.task));
  // A lead that is stopping must still take the work in.
  const wanted = { owner: run.task, commit, base, work };
  const { workspace } = await checkOutFor({ ...lead, signal: lead.leadership.signal }, plan, "lane", wanted);
  lend(workspace, run.id);
  await captureLane(lead, plan, run);
  return workspace.cwd;
}
