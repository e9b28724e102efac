/* Checks on a candidate, in a workspace in which no agent has worked, and its landing. */
import { join } from "node:path";
import type { Task } from "@dwp/contract";
import { redactSecrets } from "@dwp/io";
import type { GateResult, Plan } from "@dwp/ledger";
import { completeCommit } from "@dwp/ledger/internal";
import { invariantStandings, latestObservedRunOf } from "@dwp/ledger/queries";
import type { FinishStep } from "@dwp/outcomes";
import { checkOf, runChecks } from "@dwp/outcomes/internal";
import { Refusal } from "@dwp/wire";
import type { Workspace } from "@dwp/workspace";
import { advanceBranch, branchOf } from "@dwp/workspace/internal";
import { type Lead, readPlan } from "../context.ts";
import { exclusiveOf } from "../rules/check-slots.ts";
import type { Candidate, EffectOf, Happening, Sequel } from "../rules/effects.ts";
import { describeCheck, isAboutTheWork } from "../rules/gates.ts";
import { checksToTry } from "../rules/tries.ts";
import { gateOwnerOf } from "../state/merge-queue.ts";
import { refIn, WHOLE_PLAN, workspacesToShare } from "./check-workspaces.ts";
import { remember } from "./commit-checks.ts";
import { examine, idleWordsOf } from "./examine.ts";
import { concealing } from "./hidden-tests.ts";
import { checkOutFor } from "./lanes.ts";
import { mergeRefreshed } from "./merge.ts";

const FILES_RECORDED = 20;

/** A `setup` that cannot succeed stops the run before any agent is paid. */
export async function trySetup(lead: Lead): Promise<void> {
  lead.say("check", "running setup");
  const wanted = { owner: WHOLE_PLAN, commit: lead.tip };
  const { setupFailure } = await checkOutFor(lead, readPlan(lead.ref), "check", wanted);
  lead.workspaces.release(WHOLE_PLAN);
  if (setupFailure) throw setupFailure;
}

export async function gate(lead: Lead, { candidate, failures }: EffectOf<"gate">): Promise<Sequel> {
  const { task } = candidate;
  const dropped = lead.queue.signalOf(task.id);
  const signal = AbortSignal.any([lead.signal, dropped]);
  const plan = readPlan(lead.ref);
  const exclusive = failures.length > 0 || exclusiveOf(plan, checksToTry(plan, task));
  if (failures.length > 0) lead.say("gate", "running its checks again, alone", task.id);
  try {
    return await judging(lead, candidate, async () => {
      const { result, hadCompany } = await lead.slots.use({ exclusive, signal }, async () => {
        const { failed, workspace } = await runGates(lead, plan, candidate, signal);
        const refreshed = await mergeRefreshed(lead, candidate, workspace);
        if (!failed && !refreshed) await examine(lead, candidate, workspace, signal);
        return {
          failed: failed && !refreshed ? concealing(lead, plan, candidate, failed) : failed,
          refreshed,
        };
      });
      const { failed, refreshed } = result;
      const gated = { ...candidate, tree: treeAfterGates(readPlan(lead.ref), task) };
      const idleWords = idleWordsOf(plan, candidate);
      return refreshed ?? { kind: "gate_ended", candidate: gated, failed, idleWords, hadCompany, failures };
    });
  } catch (error) {
    if (dropped.aborted && !lead.signal.aborted && error instanceof Refusal) return undefined;
    throw error;
  }
}

async function runGates(
  lead: Lead,
  plan: Plan,
  { task, commit }: Candidate,
  signal: AbortSignal,
): Promise<{ failed: FinishStep | undefined; workspace: Workspace }> {
  const { workspace, setupFailure } = await checkOutFor(lead, plan, "check", {
    owner: gateOwnerOf(task.id),
    commit,
  });
  if (setupFailure) throw setupFailure;
  const onStep = (step: FinishStep): void => {
    lead.say("gate", describeCheck(step), task.id);
    if (step.kind === "gate" && step.exitCode === 0) rememberPass(step);
  };
  const rememberPass = ({ criterion, tail, report, log }: GateResult): void => {
    const logPath = join(plan.dir, log);
    const run = { exitCode: 0, timedOut: false, aborted: false, hadCompany: false, tail, report, logPath };
    remember(lead, readPlan(lead.ref), commit, checkOf(task, criterion), run);
  };
  const shared = workspacesToShare(lead, plan);
  const failed = await runChecks(refIn(lead, workspace), { task: task.id, signal, onStep }, shared);
  return { failed, workspace };
}

function treeAfterGates(plan: Plan, { id, gate_intent }: Task): string | undefined {
  const runs = gate_intent.flatMap(({ criterion }) => latestObservedRunOf(plan, id, criterion) ?? []);
  return runs.sort((a, b) => a.seq - b.seq).at(-1)?.mark?.tree;
}

export function land(lead: Lead, { candidate }: EffectOf<"land">): Promise<Happening> {
  const { task, turn, onto, commit, files } = candidate;
  const { workspaces, shelf, signal } = lead;
  const moveBranch = async (): Promise<void> => {
    if (lead.tip !== onto)
      throw new Error(`${task.id} was gated on ${onto}, but the plan is at ${lead.tip}.`);
    if (commit === onto) return;
    await advanceBranch(workspaces.repository, branchOf({ contract: shelf }), { from: onto, to: commit });
    lead.tip = commit;
  };
  const named =
    files.length <= FILES_RECORDED ? files.map((path) => redactSecrets(path, lead.ref.env)) : undefined;
  const merge = commit === onto ? undefined : { id: turn.id ?? task.id, commit, onto, files: named };
  const ref = refIn(lead, workspaces.claim("check", gateOwnerOf(task.id)));
  const runsChecks = invariantStandings(readPlan(lead.ref)).some(({ check }) => check !== undefined);
  const tree = runsChecks ? undefined : candidate.tree;
  const complete = (): Promise<unknown> =>
    completeCommit(ref, { task: task.id, files, tree, merge, moveBranch, signal });
  return judging(lead, candidate, async () => {
    await (runsChecks ? lead.slots.use({ exclusive: [], signal }, complete) : complete());
    return { kind: "landed", candidate };
  });
}

async function judging(lead: Lead, work: Candidate, judge: () => Promise<Happening>): Promise<Happening> {
  try {
    return await judge();
  } catch (error) {
    if (isAboutTheWork(error) && !lead.signal.aborted) return { kind: "work_refused", work, refusal: error };
    throw error;
  }
}
