/* From finished work to a done task: it is merged, the merge is gated, and only then does the plan's branch move. */
import type { Task } from "@dwp/contract";
import type { Plan } from "@dwp/ledger";
import type { FinishStep } from "@dwp/outcomes";
import { boundsOf, scopeRefusal, withheldRefusal } from "@dwp/runner/internal";
import { isRefusal, type Refusal, someOf } from "@dwp/wire";
import { branchOf } from "@dwp/workspace/internal";
import { type Effect, type HappeningOf, type Known, record, say } from "./effects.ts";
import { judgementsDue } from "./needs.ts";
import { progressOf, sentBack, type Turn } from "./progress.ts";
import { wasSerial } from "./runs.ts";

/** The refusals of a gate or of `complete` that an agent can fix. */
const FIXABLE = [
  "out_of_scope",
  "protected_path_changed",
  "invariant_not_verified",
  "criteria_open",
  "artifact_missing",
  "setup_failed",
] as const;
/** Those that only a change to the plan can. */
const UNFIXABLE = ["tree_changed", "tree_changed_during_run", "evidence_edited"] as const;

/** Any other error says nothing about the work. */
export function isAboutTheWork(error: unknown): error is Refusal {
  return isRefusal(error, ...FIXABLE, ...UNFIXABLE);
}

/** What must be done about finished work before it is worth a review or a gate, if anything. */
export function faultOfWork(plan: Plan, task: Task, turn: Turn): Effect[] | undefined {
  const { review, knowsHidden } = progressOf(plan, task.id);
  if (turn.withheld) {
    const refusal = withheldRefusal(plan, boundsOf(task, wasSerial(plan, turn.id)), turn.withheld);
    // With no refusal, an amendment has widened the scope since.
    return refusal
      ? refuse(task, refusal, `What was refused is on no branch, but still in ${turn.lane}.`)
      : [{ kind: "capture_again", turn }];
  }
  // The files may be a build's after all, so this costs no retry, and is said once.
  if (turn.hidden_source && !knowsHidden) {
    const cause = hiddenNote(turn.hidden_source);
    return [
      record(sentBack.draft({ task: task.id, cause, names_hidden: true })),
      say("retry", `sent back: ${cause}`, task.id),
    ];
  }
  if (!review || review.commit !== turn.commit || review.state !== "critical") return undefined;
  const cause = "The review has a critical finding, which stops the merge.";
  return [{ kind: "send_back", setback: { task: task.id, cause, detail: review.statement } }];
}

/** The person may have added to the task's branch, or an amendment narrowed its scope, so the merge is judged too. */
export function afterMerge({ plan }: Known, { candidate }: HappeningOf<"merged">): Effect[] {
  const { task, turn, files } = candidate;
  const refusal = scopeRefusal(plan, boundsOf(task, wasSerial(plan, turn.id)), files);
  return refusal ? refuse(task, refusal) : [{ kind: "gate", candidate }];
}

export function afterGate({ tip }: Known, { candidate, failed }: HappeningOf<"gate_ended">): Effect[] {
  // A candidate that was made from an older head is simply made again.
  if (!failed) return candidate.onto === tip ? [{ kind: "land", candidate }] : [];
  const { task, criterion, tail } = failed;
  const { hidden } = candidate.turn;
  const cause = `${describeCheck(failed)}.${hidden ? ` ${hiddenNote(hidden)}` : ""}`;
  const log = failed.kind === "gate" ? failed.log : undefined;
  return [
    {
      kind: "send_back",
      setback: { task, criterion, cause, detail: tail, log, names_hidden: hidden && true },
    },
  ];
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

function refuse({ id: task }: Task, refusal: Refusal, whereabouts = ""): Effect[] {
  const [first = "", ...rest] = refusal.message.split("\n");
  const setback = {
    task,
    cause: `The work was refused: ${first}`,
    detail: rest.join("\n"),
    remedy: `${refusal.next} ${whereabouts}`.trim(),
    needsPerson: isRefusal(refusal, ...UNFIXABLE),
  };
  return [{ kind: "send_back", setback }];
}

function hiddenNote(paths: readonly string[]): string {
  return `Git ignores these new files, so they are not part of the work and no check sees them: ${someOf(paths)}. To keep one, move it, or add a \`!\` line for it to .gitignore if you may change that.`;
}
