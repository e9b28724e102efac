import type { Task } from "@dwp/contract";
import { someOf } from "@dwp/wire";
import type { Plan } from "../plans/open.ts";
import { failedAtStartMessage, flakyMessage } from "../records/check-history.ts";
import { criterionKey } from "../records/vocabulary.ts";
import { closuresOf } from "./closure.ts";
import { scrutinyOf } from "./doubts.ts";
import { declaredCheck, liveApproval } from "./preconditions.ts";
import { hasBeenSeenToFail } from "./task-state.ts";

/** Something that a reader should know before trusting the plan's state. It blocks nothing by itself. */
export interface Caveat {
  readonly kind:
    | "unconfirmed"
    | "unproven"
    | "reference"
    | "no_check"
    | "out_of_scope"
    | "flaky"
    | "failed_at_start";
  readonly task?: string;
  readonly criterion?: string;
  readonly message: string;
}

export function caveatsOf(plan: Plan): Caveat[] {
  return [
    ...personCaveats(plan),
    ...checkCaveats(plan),
    ...plan.contract.tasks.flatMap((task) => taskCaveats(plan, task)),
  ];
}

export function outOfScopeMessage(task: Task, paths: readonly string[]): string {
  return `${task.id} changed files outside allowed_paths: ${someOf(paths)}`;
}

export function protectedAtStartMessage(task: Task, paths: readonly string[]): string {
  return `${task.id} started with uncommitted edits to protected files: ${someOf(paths)}`;
}

function pastForecastMessage(task: Task, paths: readonly string[]): string {
  return `${task.id} went past its \`touches\`, within the plan's paths: ${someOf(paths)}`;
}

function setAsideMessage(task: Task, paths: readonly string[]): string {
  return `${task.id} left scratch or new files outside its scope, which were set aside and are not merged: ${someOf(paths)}`;
}

function pulledMessage(task: Task, paths: readonly string[]): string {
  return `a pull during ${task.id} changed protected files: ${someOf(paths)}`;
}

const SCOPE_MESSAGES = [
  ["pulledProtected", pulledMessage],
  ["outOfScope", outOfScopeMessage],
  ["protectedAtStart", protectedAtStartMessage],
  ["pastForecast", pastForecastMessage],
  ["setAside", setAsideMessage],
] as const;

function checkCaveats({ records: { checks } }: Plan): Caveat[] {
  const failed = [...checks.suiteAtStart.values()].filter(
    ({ failures, lacked }) => failures.length > 0 && lacked !== "tests",
  );
  return [
    ...Array.from(
      checks.flaky.values(),
      (one): Caveat => ({ kind: "flaky", task: one.task, message: flakyMessage(one) }),
    ),
    ...failed.map((run): Caveat => ({ kind: "failed_at_start", message: failedAtStartMessage(run) })),
  ];
}

function personCaveats(plan: Plan): Caveat[] {
  const caveats: Caveat[] = [];
  const approval = liveApproval(plan);
  if (approval && !approval.confirmed) {
    const what = plan.contract.revision > 1 ? `amendment to revision ${plan.contract.revision}` : "approval";
    caveats.push(unconfirmed(`the ${what} by ${approval.authority}`));
  }
  const { pool } = plan.records;
  if (pool && !pool.confirmed) caveats.push(unconfirmed(`the pool declared by ${pool.authority}`));
  for (const { task, answer, resolver } of plan.records.escalations.values()) {
    // An answer by dwp itself only withdraws a question that no longer applies, so no person has to confirm it.
    if (!answer || answer.confirmed || answer.by.kind === "helper" || resolver === "lead") continue;
    const by = `${answer.by.kind === "agent" ? "relayed by" : "by"} ${answer.by.identity}`;
    caveats.push({ ...unconfirmed(`the answer at seq ${answer.seq} ${by}`), task });
  }
  return caveats;
}

function taskCaveats(plan: Plan, task: Task): Caveat[] {
  const attempt = plan.records.attempts.get(task.id);
  const caveats: Caveat[] = [];
  if (attempt && !attempt.ours) {
    caveats.push({
      kind: "reference",
      message: `${task.id} was run by the reference ledger alone, and is judged by its looser rule`,
    });
  } else if (task.gate_intent.length === 0) {
    caveats.push({
      kind: "no_check",
      message: `${task.id} has no check, so it cannot complete until an amendment gives it one`,
    });
  }
  for (const [field, messageOf] of SCOPE_MESSAGES) {
    const paths = attempt?.[field] ?? [];
    if (paths.length > 0) caveats.push({ kind: "out_of_scope", message: messageOf(task, paths) });
  }
  for (const { criterion, run, authority } of attempt ? closuresOf(plan, task) : []) {
    if (authority !== undefined && !plan.records.reconciliations.get(criterion)?.confirmed) {
      caveats.push({ ...unconfirmed(`the reconciliation of ${criterion} by ${authority}`), criterion });
    }
    if (run?.trust === "asserted" && run.mark?.confirmed !== "terminal") {
      caveats.push({ ...unconfirmed(`the sign-off of ${criterion} by ${run.actor.identity}`), criterion });
    }
    const why = run?.trust === "observed" && whyUnproven(plan, task, criterion);
    if (why)
      caveats.push({
        kind: "unproven",
        criterion,
        message: `the check of ${criterion} is unproven: ${why}`,
      });
  }
  return caveats.map((caveat) => ({ ...caveat, task: task.id }));
}

function whyUnproven(plan: Plan, task: Task, criterion: string): string | undefined {
  const check = declaredCheck(task, criterion) ?? "";
  const missed = plan.records.missedDefects.get(criterionKey(plan, criterion, check));
  if (missed !== undefined) return `it passed the defect planted at seq ${missed}`;
  const needsWork = scrutinyOf(plan, task.id)?.latest.need_work.includes(criterion);
  return needsWork || hasBeenSeenToFail(plan, criterion, check)
    ? undefined
    : "it has never been seen to fail";
}

function unconfirmed(what: string): Caveat {
  return { kind: "unconfirmed", message: `${what} is unconfirmed: no terminal confirmed it` };
}
