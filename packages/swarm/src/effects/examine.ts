import type { Plan } from "@dwp/ledger";
import { doubtRefusal } from "@dwp/ledger/internal";
import { examineWork } from "@dwp/outcomes/internal";
import { summaryOf } from "@dwp/runner/internal/briefs";
import { orThrow } from "@dwp/wire";
import type { Workspace } from "@dwp/workspace";
import { type Lead, readPlan } from "../context.ts";
import type { Candidate } from "../rules/effects.ts";
import { progressOf } from "../rules/progress.ts";
import { refIn, workspacesToShare } from "./check-workspaces.ts";

/** Refuses a candidate whose checks have passed in `workspace`, if its work is in doubt. */
export async function examine(
  lead: Lead,
  { task, turn, onto, commit }: Candidate,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<void> {
  const plan = readPlan(lead.ref);
  const candidate = {
    onto,
    commit,
    shared: workspacesToShare(lead, plan),
    lastWords: summaryOf(plan, turn.id) ?? "",
    // With no agent behind it, this is merged work that is only gated again, or a child plan's.
    mayBeEmpty: turn.id === undefined || progressOf(plan, task.id).feedback?.may_stand === true,
  };
  await examineWork(refIn(lead, workspace), { task: task.id, signal, candidate });
  orThrow(doubtRefusal(readPlan(lead.ref), task));
}

/** The last message of an agent that changed no file, if the plan's policy raises doubts. */
export function idleWordsOf(plan: Plan, { turn, files }: Candidate): string | undefined {
  const isIdle = files.length === 0 && !turn.set_aside && !turn.hidden && turn.id !== undefined;
  return isIdle && plan.policy.doubts ? (summaryOf(plan, turn.id) ?? "") : undefined;
}
