/* From finished work to a done task: it is merged, the merge is gated, and only then does the plan's branch move. */
import type { FinishStep } from "@dwp/outcomes";
import { isRefusal, type Refusal } from "@dwp/wire";
import { branchOf } from "@dwp/workspace/internal";
import { type Effect, type HappeningOf, type Known, say } from "./effects.ts";
import { faultOfMerge, namingLeftOut, refuse, UNFIXABLE } from "./faults.ts";
import { judgementsDue } from "./needs.ts";

/** The refusals of a gate or of `complete` that an agent can fix. */
const FIXABLE = [
  "out_of_scope",
  "protected_path_changed",
  "invariant_not_verified",
  "criteria_open",
  "artifact_missing",
  "setup_failed",
] as const;

/** Any other error says nothing about the work. */
export function isAboutTheWork(error: unknown): error is Refusal {
  return isRefusal(error, ...FIXABLE, ...UNFIXABLE);
}

export function afterMerge({ plan }: Known, { candidate }: HappeningOf<"merged">): Effect[] {
  return faultOfMerge(plan, candidate) ?? [{ kind: "gate", candidate }];
}

export function afterGate({ tip }: Known, { candidate, failed }: HappeningOf<"gate_ended">): Effect[] {
  // A candidate that was made from an older head is simply made again.
  if (!failed) return candidate.onto === tip ? [{ kind: "land", candidate }] : [];
  const { task, criterion, tail } = failed;
  const log = failed.kind === "gate" ? failed.log : undefined;
  const setback = { task, criterion, cause: `${describeCheck(failed)}.`, detail: tail, log };
  return [{ kind: "send_back", setback: namingLeftOut(setback, candidate.turn) }];
}

export function afterRefusal({ plan }: Known, { task, refusal }: HappeningOf<"work_refused">): Effect[] {
  const mayNeedPerson = isRefusal(refusal, "criteria_open", "invariant_not_verified");
  const due = mayNeedPerson ? judgementsDue(plan, task, branchOf(plan, task.id)) : [];
  return due.length > 0 ? due.map((question) => ({ kind: "ask", question })) : refuse(task, refusal);
}

export function afterLanding(_known: Known, { candidate }: HappeningOf<"landed">): Effect[] {
  const task = candidate.task.id;
  return [
    // What has been reported must outlive this machine.
    { kind: "publish" },
    say("done", "done", task),
    { kind: "close_mailbox", task },
    { kind: "clear_tasks", tasks: [task] },
  ];
}

export function describeCheck(step: FinishStep): string {
  if (step.kind === "control") return `the control of ${step.criterion} is ${step.verdict} (${step.reason})`;
  if (step.exitCode === 0) return `${step.criterion} passes`;
  return `${step.criterion} fails with exit ${step.exitCode}${step.reason ? ` (${step.reason})` : ""}`;
}
