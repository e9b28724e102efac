/* Hidden tests are tried on the old code, laid over each candidate, and kept out of what a writer is told. */

import { posix } from "node:path";
import type { Task } from "@dwp/contract";
import { redactSecrets } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { hiddenPathsOf } from "@dwp/ledger/internal";
import { hiddenTestsOf } from "@dwp/ledger/queries";
import type { FinishStep } from "@dwp/outcomes";
import { hiddenFilesOf, tryHiddenTests, whichFailed, withHiddenFiles } from "@dwp/outcomes/internal";
import { messagesOf } from "@dwp/runner/internal";
import { summaryOf } from "@dwp/runner/internal/briefs";
import { denied, type Refusal } from "@dwp/wire";
import { type Merge, mergeFilesOf, type Obstacle } from "@dwp/workspace/internal";
import { type Lead, readPlan } from "../context.ts";
import { exclusiveOf } from "../rules/check-slots.ts";
import type { Candidate, EffectOf, Happening, Work } from "../rules/effects.ts";
import { disputeIn } from "../rules/hidden-tests.ts";
import { checksToTry } from "../rules/tries.ts";
import { workspacesToShare } from "./check-workspaces.ts";

export async function tryHidden(lead: Lead, { task }: EffectOf<"try_hidden">): Promise<Happening> {
  const plan = readPlan(lead.ref);
  const isTesters = hiddenFilesOf(plan, task).files.some(({ by }) => by === "tester");
  return { kind: "hidden_tried", task, isTesters, refusal: await tryOn(lead, plan, task, lead.tip) };
}

/** The merge with the task's hidden tests in it. Those that the person has edited since are tried again first. */
export async function withHiddenTests(
  lead: Lead,
  plan: Plan,
  { task, turn, onto }: Work,
  merged: Merge | Obstacle,
): Promise<Merge | Obstacle | Refusal> {
  const { files, missing, digest } = hiddenFilesOf(plan, task);
  if (!("commit" in merged) || files.length + missing.length === 0) return merged;
  const refusal =
    digest === hiddenTestsOf(plan, task.id)?.digest ? undefined : await tryOn(lead, plan, task, onto);
  if (refusal) return refusal;
  const { repository } = lead.workspaces;
  const commit = await withHiddenFiles(repository, merged.commit, files);
  return mergeFilesOf(repository, { commit, onto, messages: messagesOf(plan, task, turn.id) });
}

/** The failure as its writer may hear of it. Refuses if the writer has disputed a hidden test. */
export function concealing(
  lead: Lead,
  plan: Plan,
  { task, turn }: Candidate,
  failed: FinishStep,
): FinishStep {
  const paths = hiddenPathsOf(plan.policy, task);
  const report = failed.kind === "gate" ? failed.report : undefined;
  const mayShowThem =
    plan.policy.checks?.[failed.criterion]?.hidden ??
    report ??
    paths.find((path) => failed.tail.includes(posix.basename(path)));
  if (paths.length === 0 || !mayShowThem) return failed;
  const dispute = disputeIn(summaryOf(plan, turn.id) ?? "");
  if (dispute)
    throw denied("hidden_test_disputed", redactSecrets(dispute, lead.ref.env), "A reviewer rules on it.");
  const recourse = "If you hold that a hidden test is wrong, end with a line `DISPUTE: <the test, and why>`.";
  return { ...failed, tail: `${whichFailed({ report })}\n${recourse}` };
}

async function tryOn(lead: Lead, plan: Plan, task: Task, old: string): Promise<Refusal | undefined> {
  const { ref, signal } = lead;
  const context = { ref, plan, signal, shared: workspacesToShare(lead, plan) };
  const exclusive = exclusiveOf(plan, checksToTry(plan, task));
  const { result } = await lead.slots.use({ exclusive, signal }, () =>
    tryHiddenTests(context, task, hiddenFilesOf(plan, task), old),
  );
  return result;
}
