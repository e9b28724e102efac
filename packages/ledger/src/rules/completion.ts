import { isRunnable, type Task } from "@dwp/contract";
import { describeTampering } from "@dwp/journal";
import { denied, Refusal, type RefusalCode, someOf } from "@dwp/wire";
import type { Plan } from "../plans/open.ts";
import type { Attempt } from "../records/types.ts";
import { runKey } from "../records/vocabulary.ts";
import { heldRefusal } from "./blocker.ts";
import { type Closure, closuresOf } from "./closure.ts";
import { type InvariantStanding, invariantFinding, invariantStandings, invariantStep } from "./invariants.ts";
import { AMEND_HINT, approvalRefusal, gateCommand, notStarted, signoffCommand } from "./preconditions.ts";
import { openDelegations, openEscalations } from "./task-state.ts";

/** What the disk says of one piece of evidence. */
export interface EvidenceCheck {
  readonly criterion: string;
  readonly kind: "gate" | "control";
  readonly seq: number;
  /** Why it cannot be believed: its log was changed, or a later run went missing. */
  readonly forgery?: string;
  /** The files that were already there and changed while it ran. */
  readonly rewritten: readonly string[];
  /** The files that have changed since. Undefined if the tree differs and the old one is gone. */
  readonly changedSince: readonly string[] | undefined;
}

/** A refusal of `complete` that is about one run or control, which has to be repeated. */
export class EvidenceRefusal extends Refusal {
  readonly criterion: string;
  readonly evidence: EvidenceCheck["kind"];

  constructor({ criterion, kind }: EvidenceCheck, code: RefusalCode, message: string, next: string) {
    super({ kind: "denied", code, message, next });
    this.criterion = criterion;
    this.evidence = kind;
  }
}

/** Why the records do not allow the task to complete, leaving aside the invariants that dwp checks itself. */
export function recordsRefusal(plan: Plan, task: Task): Refusal | undefined {
  const attempt = plan.records.attempts.get(task.id);
  const refusal =
    heldRefusal(plan, task.id) ?? approvalRefusal(plan, "denied") ?? delegationsRefusal(plan, task);
  if (refusal || !attempt) return refusal ?? unstartedRefusal(task);
  if (attempt.ours && task.gate_intent.length === 0) {
    return denied(
      "no_check",
      `${task.id} has no check, so nothing can show that it is done`,
      `To give it one, ${AMEND_HINT}.`,
    );
  }
  const asked = invariantStandings(plan, attempt.startSeq).filter(({ check }) => check === undefined);
  return (
    escalationRefusal(plan, task, attempt) ??
    outdatedRefusal(plan, task, attempt) ??
    invariantsRefusal(asked, attempt) ??
    criteriaRefusal(plan, task) ??
    editedLineRefusal(plan, task, attempt)
  );
}

export function invariantsRefusal(
  standings: readonly InvariantStanding[],
  { startSeq }: Attempt,
): Refusal | undefined {
  const first = standings.find(({ state }) => state !== "pass");
  if (!first) return undefined;
  const findings = standings.flatMap((standing) => invariantFinding(standing, startSeq) ?? []);
  return denied(
    "invariant_not_verified",
    `invariant(s) not verified for this attempt: ${findings.join("; ")}`,
    invariantStep(first),
  );
}

export function evidenceRefusal(task: Task, check: EvidenceCheck): EvidenceRefusal | undefined {
  const { criterion, kind, seq, forgery, rewritten, changedSince } = check;
  const subject = `the ${kind} of ${criterion} at seq ${seq}`;
  const rerun = kind === "gate" ? gateCommand(task.id, criterion) : controlCommand(task.id, criterion);
  if (forgery)
    return new EvidenceRefusal(check, "evidence_edited", `${subject} cannot be trusted: ${forgery}`, rerun);
  if (rewritten.length > 0) {
    return new EvidenceRefusal(
      check,
      "tree_changed_during_run",
      `files changed while ${subject} ran: ${someOf(rewritten)}`,
      `If the check writes them, git-ignore them or ${AMEND_HINT} to list them in the policy's \`outputs\`. Otherwise: ${rerun}`,
    );
  }
  if (changedSince?.length === 0) return undefined;
  return new EvidenceRefusal(
    check,
    "tree_changed",
    `files changed since ${subject}${changedSince ? `: ${someOf(changedSince)}` : ""}`,
    rerun,
  );
}

/** The command that would close an open criterion. */
export function closingStep(plan: Plan, task: Task, { criterion, needs, blocked }: Closure): string {
  if (needs === "control" && blocked) {
    return `If its old leg cannot be made to run, ${AMEND_HINT} to exempt the criterion. Otherwise fix that, then: ${controlCommand(task.id, criterion)}`;
  }
  if (needs === "control") return controlCommand(task.id, criterion);
  return isRunnable(plan.index.criteria.get(criterion))
    ? gateCommand(task.id, criterion)
    : signoffCommand(criterion);
}

function controlCommand(taskId: string, criterion: string): string {
  return `dwp outcomes control --task ${taskId} --criterion ${criterion}`;
}

/** A question with a topic is dwp's own, and the rule that raised it decides whether it still matters. */
function escalationRefusal(plan: Plan, task: Task, { ours }: Attempt): Refusal | undefined {
  const open = openEscalations(plan).find((asked) => asked.task === task.id && asked.topic === undefined);
  if (!open || !ours) return undefined;
  return denied(
    "escalation_open",
    `it waits for a person's answer to the ${open.class} escalation at seq ${open.seq}`,
    `A person answers: dwp answer --seq ${open.seq} "THE ANSWER"`,
  );
}

/** Whoever works by hand under the terms of plan-file v1 is trusted to have read the amendment. */
function outdatedRefusal(
  { policy }: Plan,
  task: Task,
  { isOutdated, byAgent }: Attempt,
): Refusal | undefined {
  const isHeldTo = byAgent || (policy.doubts && !policy.tasks?.[task.id]?.child);
  if (!isOutdated || !isHeldTo) return undefined;
  return denied(
    "instructions_amended",
    `its instructions were amended after the work began. It is now: ${task.title}`,
    `Bring the work into line with them, then: dwp start ${task.id} --restart`,
  );
}

function delegationsRefusal(plan: Plan, task: Task): Refusal | undefined {
  const open = openDelegations(plan, task.id).sort();
  if (open.length === 0) return undefined;
  return denied(
    "delegation_open",
    `delegation(s) still open: ${open.join(", ")} — each must be collected or cancelled first`,
    "dwp delegate list",
  );
}

/** An edited run does no harm, since a newer run replaces it. Any other edited line may hide a reason to refuse the task. */
function editedLineRefusal(
  { history, records }: Plan,
  task: Task,
  { startSeq }: Attempt,
): Refusal | undefined {
  const runs = task.gate_intent.flatMap(
    ({ criterion }) => records.runs.get(runKey(task.id, criterion))?.seqs ?? [],
  );
  const edit = history.head.tampering.find(
    ({ kind, seq, acknowledged }) =>
      kind === "edited" && !acknowledged && seq >= startSeq && !runs.includes(seq),
  );
  return (
    edit &&
    denied(
      "journal_edited",
      describeTampering(edit),
      "Restore the line, or put the edit on record: dwp ledger repair",
    )
  );
}

function criteriaRefusal(plan: Plan, task: Task): Refusal | undefined {
  const open = closuresOf(plan, task).filter(({ satisfied }) => !satisfied);
  if (!open[0]) return undefined;
  const ids = open.map(({ criterion }) => criterion);
  const reasons = open.map(
    ({ criterion, mechanism, needs }) =>
      `${criterion} is ${mechanism}${needs === "signoff" ? ": it waits for a person's sign-off" : ""}`,
  );
  return denied("criteria_open", lackOfEvidence(ids, reasons), closingStep(plan, task, open[0]));
}

function unstartedRefusal(task: Task): Refusal {
  const { code, message, next } = notStarted(task);
  const ids = task.gate_intent.map(({ criterion }) => criterion);
  return denied(code, ids.length > 0 ? lackOfEvidence(ids, [message]) : message, next);
}

/**
 * The journal records the first line. Programs match that line and "(zero-test control)", so neither may be
 * reworded.
 */
function lackOfEvidence(criteria: readonly string[], reasons: readonly string[]): string {
  return [
    `criteria without in-window accepted evidence: ${criteria.join(", ")}`,
    ...reasons,
    "Nothing is done without evidence (zero-test control).",
  ].join("\n  ");
}
