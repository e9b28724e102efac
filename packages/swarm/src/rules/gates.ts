/* From finished work to a done task: it is merged, the merge is gated, and only then does the plan's branch move. */
import type { FinishStep } from "@dwp/outcomes";
import { checkOf } from "@dwp/outcomes/internal";
import { isRefusal, type Refusal, someOf } from "@dwp/wire";
import { branchOf } from "@dwp/workspace/internal";
import { afterPassingAgain, isRepeatDue } from "./check-slots.ts";
import { afterDoubts, afterIdleTurn } from "./doubts.ts";
import { type Effect, type HappeningOf, type Known, say } from "./effects.ts";
import { afterAmendment, faultOfMerge, namingLeftOut, refuse, UNFIXABLE } from "./faults.ts";
import { afterDispute } from "./hidden-tests.ts";
import { judgementsDue } from "./needs.ts";
import { failing, queued } from "./queue.ts";
import { ifToldTooLate } from "./steering.ts";

/** The refusals of a gate or of `complete` that an agent can fix. */
const FIXABLE = [
  "out_of_scope",
  "protected_path_changed",
  "invariant_not_verified",
  "criteria_open",
  "artifact_missing",
  "setup_failed",
  "doubt_open",
  "escalation_open",
  "hidden_test_disputed",
  "instructions_amended",
] as const;

/** Any other error says nothing about the work. */
export function isAboutTheWork(error: unknown): error is Refusal {
  return isRefusal(error, ...FIXABLE, ...UNFIXABLE);
}

export function afterMerge({ plan }: Known, { candidate }: HappeningOf<"merged">): Effect[] {
  const fault = faultOfMerge(plan, candidate);
  if (fault) return [failing(candidate, fault)];
  const { task, refreshed } = candidate;
  const news =
    refreshed &&
    say("gate", `its checks refreshed ${someOf(refreshed)}, so they run once more with that`, task.id);
  return [...(news ? [news] : []), queued(candidate), { kind: "gate", candidate, failures: [] }];
}

export function afterGate({ plan, env }: Known, happening: HappeningOf<"gate_ended">): Effect[] {
  const { candidate, failed, hadCompany, failures: earlier } = happening;
  if (!failed) return [...afterPassingAgain(earlier), queued(candidate, [{ kind: "land", candidate }])];
  const failures = [...earlier, { check: checkOf(candidate.task, failed.criterion), hadCompany }];
  // The repeat waits for the head, because work that is ahead may yet fail and be the cause.
  if (isRepeatDue(plan, failures)) return [queued(candidate, [{ kind: "gate", candidate, failures }])];
  const { task, criterion, tail } = failed;
  const log = failed.kind === "gate" ? failed.log : undefined;
  const setback = { task, criterion, cause: `${describeCheck(failed)}.`, detail: tail, log };
  if (happening.idleWords !== undefined)
    return [failing(candidate, afterIdleTurn({ plan, env }, setback, happening.idleWords))];
  return [failing(candidate, [{ kind: "send_back", setback: namingLeftOut(setback, candidate.turn) }])];
}

export function afterRefusal({ plan }: Known, { work, refusal }: HappeningOf<"work_refused">): Effect[] {
  const { task } = work;
  if (isRefusal(refusal, "doubt_open")) return [failing(work, afterDoubts(plan, task))];
  if (isRefusal(refusal, "instructions_amended")) return [failing(work, afterAmendment(task))];
  if (isRefusal(refusal, "hidden_test_disputed")) return [failing(work, afterDispute(task, refusal))];
  // The task is blocked, and the answer brings it back.
  if (isRefusal(refusal, "escalation_open")) return [failing(work, [])];
  const mayNeedPerson = isRefusal(refusal, "criteria_open", "invariant_not_verified");
  const due = mayNeedPerson ? judgementsDue(plan, task, branchOf(plan, task.id)) : [];
  const asks = due.map((question): Effect => ({ kind: "ask", question }));
  return [failing(work, asks.length > 0 ? asks : refuse(task, refusal))];
}

export function afterLanding({ plan }: Known, { candidate }: HappeningOf<"landed">): Effect[] {
  const task = candidate.task.id;
  return [
    // What has been reported must outlive this machine.
    { kind: "publish" },
    say("done", "done", task),
    ...ifToldTooLate(plan, task),
    { kind: "close_mailbox", task },
    { kind: "clear_tasks", tasks: [task] },
  ];
}

export function describeCheck(step: FinishStep): string {
  if (step.kind === "control") return `the control of ${step.criterion} is ${step.verdict} (${step.reason})`;
  if (step.exitCode === 0) return `${step.criterion} passes`;
  return `${step.criterion} fails with exit ${step.exitCode}${step.reason ? ` (${step.reason})` : ""}`;
}
