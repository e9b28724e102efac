import { join } from "node:path";
import { closuresOf, type Plan, type PlanRef } from "@dwp/ledger";
import { checkKey, interrupted, runCheck } from "@dwp/ledger/internal";
import { baseOf, doneTasks, invariantStandings, suiteAtStartOf } from "@dwp/ledger/queries";
import { checksRefusal, executionRefusal, gateCommand } from "@dwp/ledger/rules";
import { Refusal, someOf } from "@dwp/wire";
import { checkOf, type NamedCheck, runKeyOf, settingsOf, suiteOf } from "../named-checks.ts";
import { withScratchDir } from "../scratch.ts";
import { failuresOf, newFailuresOf, type SuiteResult } from "../suite.ts";
import { runAtCommit, type Trial } from "../trials/leg.ts";
import { type Finding, findingOf } from "./finding.ts";

/** What a check stands for: a criterion of a task, an invariant, or `suite`. */
export interface Subject {
  readonly id: string;
  readonly task?: string;
}

export interface Rerun {
  /** Several may share one check. */
  readonly subjects: readonly Subject[];
  readonly command: string;
  readonly exitCode: number;
  readonly reason?: string;
  readonly tail: string;
}

export interface RerunOptions {
  readonly signal?: AbortSignal;
  readonly onRerun?: (rerun: Rerun) => void;
}

export type CheckRunner = (plan: Plan, check: NamedCheck) => Promise<SuiteResult>;

/** Runs each done task's checks, the invariants' and the suite on the present tree. Equal checks run once. */
export async function rerunChecks(
  ref: PlanRef,
  plan: Plan,
  { signal, onRerun }: RerunOptions,
  runElsewhere?: CheckRunner,
): Promise<{ reruns: Rerun[]; findings: Finding[] }> {
  const groups = rerunGroups(plan);
  const due = groups.length > 0 ? [...groups.flat(), ...suiteOf(plan)] : [];
  const refusal = due.map((check) => refusalOf(plan, check)).find(Boolean);
  if (refusal) return { reruns: [], findings: [findingOf(refusal)] };

  const reruns: Rerun[] = [];
  const findings: Finding[] = [];
  await withScratchDir("dwp-rerun-", async (dir) => {
    const [logPath, cwd] = [join(dir, "check.log"), plan.root];
    for (const equals of alike(ref, plan, due)) {
      const [check] = equals as [NamedCheck];
      const settings = settingsOf(ref, plan, check);
      const run = runElsewhere
        ? await runElsewhere(plan, check)
        : { ...(await runCheck({ ...settings, cwd, logPath, signal })), logPath };
      const { exitCode, reason, tail, aborted } = run;
      if (aborted) throw interrupted();
      const subjects = equals.map(({ id, task }) => (task ? { id, task } : { id }));
      const rerun = { subjects, command: settings.command, exitCode, reason, tail };
      reruns.push(rerun);
      onRerun?.(rerun);
      if (exitCode === 0) continue;
      if (check.kind !== "suite") findings.push(findingOfFailure(check, rerun));
      else findings.push(...(await suiteFindings({ plan, settings, signal }, run, join(dir, "start.log"))));
    }
  });
  return { reruns, findings };
}

/** The checks of each done task, in their order, and then each invariant's. */
export function rerunGroups(plan: Plan): NamedCheck[][] {
  const done = doneTasks(plan);
  const gates = done.map((task) =>
    closuresOf(plan, task).flatMap(({ run, criterion }) =>
      run?.trust === "observed" ? checkOf(task, criterion) : [],
    ),
  );
  const invariants = (done.length === 0 ? [] : invariantStandings(plan)).flatMap(
    ({ id, check }): NamedCheck[][] =>
      check === undefined ? [] : [[{ kind: "invariant", id, command: check }]],
  );
  return [...gates, ...invariants];
}

function refusalOf(plan: Plan, { id: criterion, task: id = "" }: NamedCheck): Refusal | undefined {
  const task = plan.index.tasks.get(id);
  return task ? executionRefusal(plan, { task, criterion }) : checksRefusal(plan);
}

function alike(ref: PlanRef, plan: Plan, checks: readonly NamedCheck[]): Iterable<NamedCheck[]> {
  const byKey = new Map<string, NamedCheck[]>();
  for (const check of checks) {
    const key = runKeyOf(settingsOf(ref, plan, check));
    if (!byKey.get(key)?.push(check)) byKey.set(key, [check]);
  }
  return byKey.values();
}

function findingOfFailure({ id, task }: NamedCheck, { subjects, exitCode, command }: Rerun): Finding {
  const names = someOf(subjects.map((one) => (one.task ? `${one.id} (${one.task})` : one.id)));
  return {
    code: "rerun_failed",
    message: `The check of ${names} fails on the present tree (exit ${exitCode}): ${command}`,
    next: task
      ? `Fix the work and verify again. To reopen the task instead: ${gateCommand(task, id)}`
      : "Fix what the check found and verify again.",
  };
}

/** Work by hand leaves no record of the suite at the start, so it runs there now. */
async function suiteFindings(trial: Trial, run: SuiteResult, logPath: string): Promise<Finding[]> {
  const { plan, settings: check } = trial;
  const base = suiteAtStartOf(plan).has(checkKey(check.command)) ? undefined : baseOf(plan);
  const atStart = base === undefined ? undefined : await runAtCommit(trial, base, logPath);
  const known = atStart && !(atStart instanceof Refusal) ? failuresOf({ ...atStart, logPath }) : undefined;
  const fresh = newFailuresOf(
    plan,
    check.command,
    run,
    known?.map(({ key }) => key),
  );
  if (fresh.length === 0) return [];
  const names = someOf(fresh.flatMap(({ name }) => name || []));
  const message = `The suite fails on the present tree, as it did not at the start: ${check.command}${names && `: ${names}`}`;
  return [{ code: "suite_failed", message, next: "Fix what it found and verify again." }];
}
