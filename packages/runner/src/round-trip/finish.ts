import { openForLaunch, type Run, readRun } from "@dwp/delegation/internal";
import type { PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import { type Collected, collectRun } from "../runs/collect.ts";
import { keptPath } from "../runs/kept.ts";
import { awaitRun, awaitSupervisor, stopRun } from "../runs/watch.ts";
import { type IntegrateRequest, type Integration, integrate } from "../work/integrate.ts";
import { captureRun, holdsWork, retireWorktree } from "../work/worktree.ts";

export interface Finished extends Collected {
  /** The worktree, while it is there. */
  readonly worktree: string | undefined;
}

/** Waits for a run and collects it. Aborting `cancel`, before or during the wait, stops the agent instead. */
export async function finishDelegation(ref: PlanRef, run: Run, cancel?: AbortSignal): Promise<Finished> {
  // Whoever may not record the end may not bring it about.
  const plan = await openForLaunch(ref);
  const env = envOf(ref);
  if (!(await awaitRun(run, { env, signal: cancel }))) {
    const reason = typeof cancel?.reason === "string" ? cancel.reason : "interrupted";
    await stopRun(run, { reason, env });
  }
  await awaitSupervisor(run);
  const collected = await collectRun(ref, run);
  // A Herdr peer is never stopped, so it may still write there.
  const mayBeAtWork = run.via === "herdr" && collected.outcome.started;
  if (run.mode === "worktree" && !mayBeAtWork) {
    const captured = await captureRun(ref, plan, run);
    if (collected.state !== "completed" && captured && !holdsWork(run, captured))
      await retireWorktree(ref, plan, run);
  }
  return { ...collected, worktree: keptPath(run) };
}

/** Integrates, then removes the workspace. */
export async function landDelegation(
  ref: PlanRef,
  request: IntegrateRequest,
): Promise<Integration & Pick<Finished, "worktree">> {
  const integration = await integrate(ref, request);
  const plan = await openForLaunch(ref);
  const run = readRun(plan, request.id);
  if (run?.worktree) await retireWorktree(ref, plan, run);
  return { ...integration, worktree: keptPath(run) };
}
