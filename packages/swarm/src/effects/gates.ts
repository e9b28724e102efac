/* Checks on a commit, in a workspace in which no agent has worked. */
import { resolve } from "node:path";
import { type GateResult, type Plan, type PlanRef, runGate } from "@dwp/ledger";
import { completeCommit } from "@dwp/ledger/internal";
import { verifyPlan } from "@dwp/outcomes";
import { runChecks } from "@dwp/outcomes/internal";
import { markersRefusal, messagesOf, recipeOf } from "@dwp/runner/internal";
import { denied, someOf } from "@dwp/wire";
import type { Workspace } from "@dwp/workspace";
import { advanceBranch, branchOf, mergeWork, stateOfBranch, workspaceEnv } from "@dwp/workspace/internal";
import { type Lead, readPlan } from "../context.ts";
import type { Candidate, EffectOf, Happening, Sequel } from "../rules/effects.ts";
import { describeCheck, isAboutTheWork } from "../rules/gates.ts";
import { circumstance } from "../rules/needs.ts";
import { writeToJournal } from "./journal.ts";
import { checkOutFor } from "./lanes.ts";

/** Holds a workspace for the plan as a whole. No task can have this name. */
export const WHOLE_PLAN = "plan";

/** The plan as a command in that workspace sees it. */
export function refIn({ ref }: Lead, { repository, path, cwd }: Workspace): PlanRef {
  const origin = resolve(repository.top, repository.prefix);
  return { ...ref, root: cwd, origin, env: workspaceEnv({ top: repository.top, path }, ref.env) };
}

/** A `setup` that cannot succeed stops the run before any agent is paid. */
export async function trySetup(lead: Lead): Promise<void> {
  lead.say("check", "running setup");
  const { setupFailure } = await checkOutTip(lead, readPlan(lead.ref));
  lead.workspaces.release(WHOLE_PLAN);
  if (setupFailure) throw setupFailure;
}

export async function merge(lead: Lead, { task, turn }: EffectOf<"merge">): Promise<Happening> {
  const { tip: onto, workspaces } = lead;
  const plan = readPlan(lead.ref);
  // The branch, not the turn's commit: the person may have fixed the work on it while the task was blocked.
  const { head: work = turn.commit ?? onto } = await stateOfBranch(
    workspaces.repository,
    branchOf(plan, task.id),
  );
  const merged = await mergeWork(workspaces.repository, {
    work,
    onto,
    messages: messagesOf(plan, task, turn.id),
  });
  if ("commit" in merged) return { kind: "merged", candidate: { task, turn, onto, ...merged } };
  const refusal =
    "markers" in merged
      ? markersRefusal(merged.markers)
      : denied(
          "merge_conflict",
          `the work conflicts with what the plan's branch has gained since: ${someOf(merged.conflicts)}`,
          `Resolve the conflict with ${branchOf(plan)}.`,
        );
  return { kind: "work_refused", task, turn, refusal };
}

export function gate(lead: Lead, { candidate }: EffectOf<"gate">): Promise<Happening> {
  const task = candidate.task.id;
  return judging(lead, candidate, async () => {
    const plan = readPlan(lead.ref);
    const { workspace, setupFailure } = await checkOutFor(lead, plan, "check", {
      owner: task,
      commit: candidate.commit,
    });
    if (setupFailure) throw setupFailure;
    const failed = await runChecks(
      refIn(lead, workspace),
      { task, signal: lead.signal, onStep: (step) => lead.say("gate", describeCheck(step), task) },
      { pool: lead.workspaces, recipe: recipeOf(plan, lead.ref.env) },
    );
    return { kind: "gate_ended", candidate, failed };
  });
}

export function land(lead: Lead, { candidate }: EffectOf<"land">): Promise<Happening> {
  const { task, turn, onto, commit, files } = candidate;
  const { workspaces, shelf, signal } = lead;
  const moveBranch = async (): Promise<void> => {
    if (commit === onto) return;
    await advanceBranch(workspaces.repository, branchOf({ contract: shelf }), { from: onto, to: commit });
    lead.tip = commit;
  };
  return judging(lead, candidate, async () => {
    const merge = commit === onto ? undefined : { id: turn.id ?? task.id, commit };
    const ref = refIn(lead, workspaces.claim("check", task.id));
    await completeCommit(ref, { task: task.id, files, merge, moveBranch, signal });
    return { kind: "landed", candidate };
  });
}

export async function verify(lead: Lead): Promise<Sequel> {
  const { workspace, setupFailure } = await checkOutTip(lead, readPlan(lead.ref));
  if (setupFailure)
    return writeToJournal(lead, { kind: "park", needs: [circumstance("C5", "verify", setupFailure)] });
  const verification = await verifyPlan(refIn(lead, workspace), {
    complete: true,
    rerun: true,
    signal: lead.signal,
  });
  return { kind: "verified", verification };
}

export async function recheck(lead: Lead, { checks, verification }: EffectOf<"recheck">): Promise<Happening> {
  const ref = refIn(lead, lead.workspaces.claim("check", WHOLE_PLAN));
  const results: GateResult[] = [];
  for (const check of checks)
    results.push(await runGate(ref, { ...check, reuse: false, signal: lead.signal }));
  return { kind: "rechecked", results, verification };
}

function checkOutTip(lead: Lead, plan: Plan): ReturnType<typeof checkOutFor> {
  return checkOutFor(lead, plan, "check", { owner: WHOLE_PLAN, commit: lead.tip });
}

async function judging(
  lead: Lead,
  { task, turn }: Candidate,
  judge: () => Promise<Happening>,
): Promise<Happening> {
  try {
    return await judge();
  } catch (error) {
    if (isAboutTheWork(error) && !lead.signal.aborted)
      return { kind: "work_refused", task, turn, refusal: error };
    throw error;
  }
}
