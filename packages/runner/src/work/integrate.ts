/* Merging a delegate's work into the person's checkout, because they ask for it. */

import type { Task } from "@dwp/contract";
import { type Delegation, delegationNamed, delegationsOf, isOpen } from "@dwp/delegation";
import { openForLaunch, type Run, readRun, transactDelegation } from "@dwp/delegation/internal";
import { tryGit } from "@dwp/io/git";
import type { Plan, PlanRef } from "@dwp/ledger";
import { type Transaction, workMerged } from "@dwp/ledger/internal";
import { findTask } from "@dwp/ledger/queries";
import { approvalRefusal, confinementOf, envOf } from "@dwp/ledger/rules";
import { denied, orThrow, Refusal, someOf } from "@dwp/wire";
import { type Captured, openRepository } from "@dwp/workspace";
import { commitAt, isManifest, mergeWork, runSetup } from "@dwp/workspace/internal";
import { fastForwardCheckout } from "./fast-forward.ts";
import { scopeRefusal } from "./scope.ts";
import { leftOutRecords, markersRefusal, messagesOf, TRAILER, withheldRefusal } from "./terms.ts";
import { captureRun } from "./worktree.ts";

export interface IntegrateRequest {
  /** The delegation. It must have ended, in any state. */
  readonly id: string;
  readonly signal?: AbortSignal;
}

export interface Integration {
  readonly id: string;
  readonly task: string;
  readonly outcome: "merged" | "already_merged" | "no_changes";
  /** The merge commit. Its first parent is the checkout as it was. */
  readonly commit?: string;
  /** What this call brought in. */
  readonly files: readonly string[];
  /** The new files outside the task's scope, which were not merged. */
  readonly setAside: readonly string[];
  /** `setup` ran again, as a manifest or a lockfile changed. If it failed, the merge still stands. */
  readonly setup?: "passed" | Refusal;
}

/**
 * Checks a delegate's work against its scope and merges it, once. It runs no gate and keeps the workspace.
 * A refusal is recorded, and leaves the plan's checkout as it was.
 */
export async function integrate(ref: PlanRef, { id, signal }: IntegrateRequest): Promise<Integration> {
  const plan = await openForLaunch(ref);
  const task = orThrow(findTask(plan, orThrow(endedDelegation(plan, id)).task));
  const captured = await captureRun(ref, plan, orThrow(writingRun(plan, id, task)));

  // Under the lock, which has just checked the lead's epoch, merges also take turns.
  const merged = await transactDelegation(ref, async (transaction) => {
    const result = busyRefusal(transaction.plan) ?? (await mergeOnce(transaction, id, task, captured));
    if (result instanceof Refusal)
      throw transaction.refuse({ subject: `integrate ${task.id}`, stage: "dispatch" }, result);
    for (const event of captured ? leftOutRecords(transaction.plan, task.id, captured, envOf(ref)) : [])
      transaction.append(event);
    return { id, task: task.id, ...result, setAside: captured?.setAside ?? [] };
  });
  const { setup = [], shell, cwd: folder } = plan.policy;
  if (setup.length === 0 || !merged.files.some(isManifest)) return merged;
  return {
    ...merged,
    setup:
      (await runSetup(setup, {
        cwd: plan.root,
        env: envOf(ref),
        shell,
        folder,
        confinement: confinementOf(plan),
        signal,
      })) ?? "passed",
  };
}

async function mergeOnce(
  { plan, append }: Transaction,
  id: string,
  task: Task,
  captured: Captured | undefined,
): Promise<Omit<Integration, "id" | "task" | "setAside"> | Refusal> {
  const record = (commit: string): void => {
    if (delegationNamed(plan, id)?.merge !== commit) append(workMerged.draft({ id, task: task.id, commit }));
  };
  const withheld = captured && withheldRefusal(plan, task, captured.withheld);
  if (withheld) return withheld;
  const repository = await openRepository(plan.root);
  const onto = await commitAt(repository, "HEAD");
  const merge = await mergeWork(repository, {
    work: captured?.commit ?? onto,
    onto,
    messages: messagesOf(plan, task, id),
  });
  if ("conflicts" in merge) return conflictRefusal(merge.conflicts, onto);
  if ("markers" in merge) return markersRefusal(merge.markers);
  if (merge.files.length === 0) {
    const commit = await mergeOf(plan, id);
    if (commit) record(commit);
    return { outcome: commit ? "already_merged" : "no_changes", commit, files: [] };
  }
  const refusal =
    approvalRefusal(plan, "denied") ??
    scopeRefusal(plan, task, merge.files) ??
    (await fastForwardCheckout(plan.root, merge.commit));
  if (refusal) return refusal;
  record(merge.commit);
  return { outcome: "merged", ...merge };
}

/** The commit in the plan's HEAD that merged this delegation, if there is one. */
async function mergeOf({ root, contract }: Plan, id: string): Promise<string | undefined> {
  const trailer = `^${TRAILER}: ${contract.plan}/${id.replaceAll(".", "\\.")}$`;
  return (await tryGit(root, ["rev-list", "--merges", "-1", `--grep=${trailer}`, "HEAD", "--"])) || undefined;
}

function conflictRefusal(files: readonly string[], head: string): Refusal {
  return denied(
    "merge_conflict",
    `the work conflicts with what the plan's checkout has committed since: ${someOf(files)}`,
    `In the workspace, commit the work, run \`git merge ${head.slice(0, 12)}\` and resolve the conflict.`,
  );
}

function endedDelegation(plan: Plan, id: string): Delegation | Refusal {
  const delegation = delegationNamed(plan, id);
  if (!delegation) return denied("unknown_delegation", `there is no delegation ${id}`, "dwp delegate list");
  const worktree = delegation.launch?.worktree;
  const open = delegationsOf(plan)
    .filter(isOpen)
    .find((other) => other.id === id || (worktree && other.launch?.worktree === worktree));
  if (!open) return delegation;
  return denied("delegation_open", `delegation ${open.id} is still open`, `dwp delegate wait ${open.id}`);
}

function writingRun(plan: Plan, id: string, task: Task): Run | Refusal {
  const run = readRun(plan, id);
  if (run?.mode === "worktree" && run.worktree) return run;
  return denied(
    "no_worktree",
    `dwp made no writing workspace for ${id}, so it has nothing to merge`,
    `dwp done ${task.id}`,
  );
}

/** A merge would change files under an agent that is reading in the plan's own checkout. */
function busyRefusal(plan: Plan): Refusal | undefined {
  const inCheckout = ({ id, launch }: Delegation): boolean =>
    !launch?.worktree && !readRun(plan, id)?.worktree;
  const busy = delegationsOf(plan).filter(isOpen).find(inCheckout);
  return (
    busy &&
    denied(
      "checkout_busy",
      `delegation ${busy.id} is at work in the plan's checkout`,
      `dwp delegate wait ${busy.id}`,
    )
  );
}
