import { join } from "node:path";
import { type Run, readRun } from "@dwp/delegation/internal";
import { isDirectory, isFile } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { isLeadsRun } from "@dwp/ledger/internal";
import { latestDelegationOf } from "@dwp/ledger/queries";
import { dirOf, noteOf } from "@dwp/workspace/internal";

/** A run's workspace, while it is there and has not gone to another run. */
export function keptPath(run: Run | undefined): string | undefined {
  const path = run?.worktree?.path;
  if (!run || !path || !isDirectory(path)) return undefined;
  const isLinkedWorktree = isFile(join(path, ".git"));
  return isLinkedWorktree || noteOf({ dir: dirOf(path) })?.run === run.id ? path : undefined;
}

/** The task's newest delegation, if it completed and its worktree still waits to be integrated. */
export function awaitingIntegration(plan: Plan, task: string): string | undefined {
  const { id, state } = latestDelegationOf(plan, task) ?? {};
  const run = id && state === "completed" && !isLeadsRun(id) ? readRun(plan, id) : undefined;
  return run?.mode === "worktree" && keptPath(run) ? id : undefined;
}
