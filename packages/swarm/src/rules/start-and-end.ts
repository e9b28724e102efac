/* What a lead does first, whether it follows a crash, a handover or nothing at all, and what it does last. */

import { isPlanComplete, type Plan } from "@dwp/ledger";
import { criticalReviewOf, isCircumstance, isTaskDone } from "@dwp/ledger/queries";
import type { Question } from "@dwp/mail/internal";
import type { Verification } from "@dwp/outcomes";
import { branchOf } from "@dwp/workspace/internal";
import { type Effect, type HappeningOf, type Known, record, say } from "./effects.ts";
import { circumstance } from "./needs.ts";
import { newBaseDue } from "./new-base.ts";
import { progressFold } from "./progress.ts";
import { withdrawing } from "./questions.ts";
import { reviewEvent } from "./reviews.ts";
import { unconcludedRuns } from "./runs.ts";
import { turnEnded } from "./statements.ts";
import { CHECK_TOPIC, CHILD_TOPIC, REVIEW_TOPIC } from "./topics.ts";

export function afterTakingTheLead({ plan }: Known, { isStandby }: HappeningOf<"took_the_lead">): Effect[] {
  const runs = unconcludedRuns(plan);
  // The runs of tasks that the plan still has are collected by a `conclude` step.
  const dropped = runs.filter(({ task }) => !plan.index.tasks.has(task));
  const triesSetup = !isStandby && !isPlanComplete(plan) && (plan.policy.setup ?? []).length > 0;
  return [
    { kind: "accept_lead_packet" },
    // Every agent is gone before any workspace is touched, so that there are never two in one.
    { kind: "stop_agents", runs: runs.map(({ id }) => id) },
    { kind: "clear_locks" },
    { kind: "open_branches" },
    ...dropped.map(collectionOf),
    ...newBaseDue(plan),
    // Only running a child plan or a check again can tell whether it is still stuck.
    ...withdrawing(plan, (topic) => topic === CHILD_TOPIC || topic === CHECK_TOPIC),
    ...(triesSetup ? [{ kind: "try_setup" } as const] : []),
  ];
}

export function collectionOf(run: ReturnType<typeof unconcludedRuns>[number]): Effect {
  return { kind: run.launch?.worktree === null ? "collect_review" : "collect_turn", run: run.id };
}

/** Done means merged. Work that the plan's branch has lost is gated and merged again, with no new turn. */
export function afterBranchesOpened(
  { plan, tip }: Known,
  { unmerged }: HappeningOf<"branches_opened">,
): Effect[] {
  // Last first, since a task can only start while its prerequisites are done.
  const reopenings = unmerged
    .toReversed()
    .flatMap(({ task, run, work }): Effect[] => [
      { kind: "restore_branch", task, commit: work },
      { kind: "start", task, commit: tip, restart: true },
      record(turnEnded.draft({ task, id: run, ending: "finished", commit: work })),
      say("notice", `its work is no longer on ${branchOf(plan)}, so it is merged again`, task),
    ]);
  const done = plan.contract.tasks.filter(
    (task) => isTaskDone(plan, task) && !unmerged.some((one) => one.task === task.id),
  );
  return [...reopenings, { kind: "clear_tasks", tasks: done.map(({ id }) => id) }];
}

/** The Final Review must stand, and every check must pass on the final tree. */
export function afterAllDone({ plan, tip }: Known): Effect[] {
  const { finalReview } = plan.history.stateOf(progressFold);
  const critical = criticalReviewOf(plan);
  const isReviewed = finalReview?.commit === tip;
  // A finding that is still open is not wiped out by the lack of a second reviewer.
  if (critical) return [{ kind: "park", needs: [criticalFinding(plan, critical.finding)] }];
  const finding = "no reviewer was available";
  const missing = [
    record(reviewEvent({ state: "missing", finding }, { commit: tip })),
    say("review", `REVIEW: missing: ${finding}`),
  ];
  return [
    ...(isReviewed ? [] : missing),
    ...withdrawing(plan, (topic) => topic === REVIEW_TOPIC),
    { kind: "verify" },
  ];
}

export function afterVerify({ plan }: Known, { verification }: HappeningOf<"verified">): Effect[] {
  if (verification.ok)
    return [...withdrawing(plan, isCircumstance), { kind: "end", result: { outcome: "done", verification } }];
  const failing = verification.reruns.flatMap(({ exitCode, subjects }) => (exitCode === 0 ? [] : subjects));
  const checks = plan.index.order.flatMap(({ id: task }) => {
    const criterion = failing.find((subject) => subject.task === task)?.id;
    return criterion === undefined ? [] : { task, criterion };
  });
  // A failing run of a task's own gate is what reopens it.
  return [checks.length > 0 ? { kind: "recheck", checks, verification } : parkOn(verification)];
}

export function afterRecheck(_known: Known, { results, verification }: HappeningOf<"rechecked">): Effect[] {
  const broken = results.filter(({ exitCode }) => exitCode !== 0);
  if (broken.length === 0) return [parkOn(verification)];
  return broken.map(({ task, criterion, exitCode, tail, log }) => {
    const cause = `Later work broke ${criterion}, which now fails with exit ${exitCode}.`;
    return { kind: "send_back", setback: { task, criterion, cause, detail: tail, log } };
  });
}

function parkOn({ findings }: Verification): Effect {
  return { kind: "park", needs: findings.map((finding) => circumstance("C5", "verify", finding)) };
}

function criticalFinding(plan: Plan, finding: string): Question {
  const question = `The Final Review has a critical finding: ${finding}
Fix it on ${branchOf(plan)}, or answer why it may stand: either way the diff is reviewed again.`;
  return { class: "C4", topic: REVIEW_TOPIC, question };
}
