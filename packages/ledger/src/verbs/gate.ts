import { basename, resolve } from "node:path";
import { redactSecrets } from "@dwp/io";
import type { JournalEvent } from "@dwp/journal";
import type { TestReport } from "@dwp/proof";
import { cut, digestOf, float, orThrow, Refusal } from "@dwp/wire";
import { isDeclaredCheck } from "../check/declared-check.ts";
import type { ObjectionKind } from "../check/empty-pass.ts";
import { keepRun } from "../check/kept-runs.ts";
import { runCheck } from "../check/run-check.ts";
import { openPlan, type Plan, type PlanRef } from "../plans/open.ts";
import type { RunMark } from "../records/marks.ts";
import type { Run } from "../records/types.ts";
import { criterionKey } from "../records/vocabulary.ts";
import { closureOf } from "../rules/closure.ts";
import { AMEND_HINT, executionRefusal, findIntent, findTask, type Intent } from "../rules/preconditions.ts";
import { takeTree, takeTreeBefore } from "../tree/tree.ts";
import { envOf } from "../write/access.ts";
import { assertNotHandedOff } from "../write/own-packet.ts";
import { openForWork, transact } from "../write/transaction.ts";
import { assertStillCurrent, checkSettings, interrupted } from "./check-settings.ts";
import { indexRun } from "./evidence-index.ts";
import { forgeryOf } from "./inspect-evidence.ts";
import { logSlug, withStagedLog } from "./staged-log.ts";

/** The variables whose change makes a pass unfit for reuse. */
const TOOLCHAIN_VARIABLES = [
  "PATH",
  "LANG",
  "LC_ALL",
  "NODE_ENV",
  "NODE_OPTIONS",
  "PYTHONPATH",
  "VIRTUAL_ENV",
];

export interface GateRequest {
  readonly task: string;
  readonly criterion: string | undefined;
  /** What the caller believes the check to be. Only the declared check ever runs. */
  readonly command?: string | readonly string[];
  readonly timeoutSeconds?: number;
  /** A label that tells otherwise equal runs apart in the cache. */
  readonly selection?: string;
  /** Default: true. */
  readonly reuse?: boolean;
  readonly signal?: AbortSignal;
}

export interface GateResult {
  readonly task: string;
  readonly criterion: string;
  readonly seq: number;
  readonly exitCode: number;
  /** The newest run had passed on this very tree, so nothing ran. */
  readonly reused: boolean;
  readonly fingerprint: string;
  /** Relative to the plan. */
  readonly log: string;
  /** Why dwp itself failed the run: a timeout or an empty pass. */
  readonly reason?: string;
  /** Set where the check exited 0 and dwp failed it. */
  readonly objection?: ObjectionKind;
  /** The last lines of output; empty if reused. */
  readonly tail: string;
  /** Each test's result, if the runner gave them and the run was not reused. */
  readonly report?: TestReport;
}

/** Runs a criterion's declared check and records the result. The lock is held only to record. */
export async function runGate(ref: PlanRef, request: GateRequest): Promise<GateResult> {
  const plan = await openForWork(ref);
  assertNotHandedOff(ref, plan, request.task);
  const intent = orThrow(findIntent(plan, request.task, request.criterion));
  orThrow(executionRefusal(plan, intent) ?? otherCommandRefusal(intent, request.command));
  const { task, criterion, check } = intent;
  const settings = checkSettings(ref, plan, intent, request.timeoutSeconds);
  if (settings.compare && settings.compare.start === undefined) throw unmeasured(intent);
  const { before, after } = await takeTreeBefore(plan, task);
  const fingerprint = fingerprintOf(ref, plan, before, { ...request, command: request.command ?? check });
  const subject = { task: task.id, criterion, fingerprint };

  const earlier = request.reuse === false ? undefined : reusableRun(plan, intent, fingerprint);
  if (earlier)
    return {
      ...subject,
      seq: earlier.seq,
      exitCode: 0,
      reused: true,
      log: earlier.evidencePath ?? "",
      tail: "",
    };

  return withStagedLog(plan, task.id, async (staged) => {
    const { exitCode, reason, objection, tail, aborted, report } = await runCheck({
      ...settings,
      cwd: plan.root,
      logPath: staged.path,
      signal: request.signal,
    });
    if (aborted) throw interrupted();
    const tree = await after();
    const isBeforeWork = before === intent.attempt.baseline;
    for (const pairing of isBeforeWork ? (["before", "after"] as const) : (["after"] as const))
      keepRun(
        plan,
        { task: task.id, criterion, check, pairing },
        { files: before, passed: exitCode === 0, report },
      );
    const mark: RunMark = {
      check: criterionKey(plan, criterion, check),
      tree,
      before: before === tree ? undefined : before,
      log: staged.digest(),
      fingerprint,
    };

    return transact(ref, {}, ({ plan: now, append }) => {
      assertStillCurrent(plan, now, task.id);
      const command = cut(redactSecrets(check), 500);
      // The log lands first: an event must never cite a file that is not there.
      const log = staged.keep(now.history.nextSeq, logSlug(command));
      const event = append({
        type: "gate_run",
        task: task.id,
        criterion,
        command,
        cwd: resolve(plan.root, settings.folder ?? "."),
        timeout_seconds:
          request.timeoutSeconds === undefined ? settings.timeoutSeconds : float(settings.timeoutSeconds),
        exit_code: exitCode,
        trust: "observed",
        evidence_path: log,
        note: reason && redactSecrets(reason),
        mark,
      });
      indexRun(now, event as JournalEvent<"gate_run">, fingerprint);
      return { ...subject, seq: event.seq, exitCode, reused: false, log, reason, objection, tail, report };
    });
  });
}

/** The run that `runGate` would reuse. With no criterion, any of the task's will do. It writes no event. */
export async function findReusableRun(
  ref: PlanRef,
  request: Pick<GateRequest, "task" | "criterion" | "command" | "selection">,
): Promise<{ readonly fingerprint: string; readonly run: Run | undefined }> {
  const plan = openPlan(ref);
  const task = orThrow(findTask(plan, request.task));
  const tree = await takeTree(plan, task);
  const lookups = task.gate_intent
    .filter(({ criterion }) =>
      [undefined, criterion, criterion.slice("AC-".length)].includes(request.criterion),
    )
    .map(({ criterion, check }) => {
      const fingerprint = fingerprintOf(ref, plan, tree, { ...request, command: request.command ?? check });
      return { fingerprint, run: reusableRun(plan, { task, criterion }, fingerprint) };
    });
  return (
    lookups.find(({ run }) => run) ??
    lookups[0] ?? { fingerprint: fingerprintOf(ref, plan, tree, request), run: undefined }
  );
}

/** Only a pass that `complete` would accept is reused, so a failure is never replayed. */
function reusableRun(
  plan: Plan,
  { task, criterion }: Pick<Intent, "task" | "criterion">,
  fingerprint: string,
): Run | undefined {
  const { run } = closureOf(plan, task, criterion);
  const isSameRun = run?.mark?.fingerprint === fingerprint && run.mark.before === undefined;
  return isSameRun && forgeryOf(plan, task.id, criterion, run) === undefined ? run : undefined;
}

function fingerprintOf(
  ref: PlanRef,
  plan: Plan,
  tree: string,
  { command, selection = "" }: Pick<GateRequest, "command" | "selection">,
): string {
  const env = Object.fromEntries(TOOLCHAIN_VARIABLES.map((name) => [name, envOf(ref)[name] ?? ""]));
  return digestOf({ command, cwd: basename(plan.root), env, selection, tree });
}

function unmeasured({ task, criterion }: Intent): Refusal {
  return new Refusal({
    code: "start_unmeasured",
    message: `${criterion} is compared with the starting commit, where it has not run yet.`,
    next: `To have it run there first: dwp done ${task.id}`,
  });
}

export function otherCommandRefusal(
  { task, criterion, check }: Intent,
  given: GateRequest["command"],
): Refusal | undefined {
  if (given === undefined || isDeclaredCheck(typeof given === "string" ? given : [...given], check))
    return undefined;
  return new Refusal({
    code: "not_the_declared_check",
    message: `That is not the declared check of ${criterion} in ${task.id}, which is: ${check}`,
    next: `Leave the command out to run the declared check. To change the check, ${AMEND_HINT}.`,
  });
}
