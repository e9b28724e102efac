/* The plan's checks and its suite on the commit that would land, and whose work a failure goes back to. */
import { join } from "node:path";
import { interrupted, runCheck } from "@dwp/ledger/internal";
import {
  failuresOf,
  type NamedCheck,
  rerunGroups,
  type SuiteResult,
  settingsOf,
  verifyWith,
} from "@dwp/outcomes/internal";
import { cut, Refusal, someOf } from "@dwp/wire";
import type { Workspace } from "@dwp/workspace";
import { workspaceEnv } from "@dwp/workspace/internal";
import type { Fault } from "./faults.ts";
import type { Trial } from "./trial.ts";

export interface Checked {
  readonly passed: readonly NamedCheck[];
  readonly faults: readonly Fault[];
  readonly notes: readonly string[];
}

interface FailedRun {
  readonly check: NamedCheck;
  readonly run: SuiteResult;
}

export async function checkCommit(trial: Trial, commit: string): Promise<Checked> {
  const { ref, plan, request, say } = trial.landing;
  const passed: NamedCheck[] = [];
  const failures: FailedRun[] = [];
  const notes: string[] = [];
  const starts = await measureBase(trial);
  let workspace = await trial.prepared(commit);
  const { findings } = await verifyWith(
    ref,
    { rerun: true, signal: request.signal },
    async (_plan, check) => {
      say(`checking ${nameOf(check)}`);
      let run = await runIn(trial, workspace, check, starts.get(check.id));
      const retries = plan.policy.checks?.[check.id]?.retries ?? plan.policy.retries ?? 0;
      for (let left = retries; left > 0 && run.exitCode !== 0; left--) {
        workspace = await trial.prepared(commit);
        run = await runIn(trial, workspace, check, starts.get(check.id));
        if (run.exitCode === 0) notes.push(`${nameOf(check)} is flaky: it failed, and then passed.`);
      }
      if (run.exitCode === 0) passed.push(check);
      else failures.push({ check, run });
      return run;
    },
  );
  const [other] = findings.filter(({ code }) => code !== "rerun_failed" && code !== "suite_failed");
  if (other) throw new Refusal({ code: "not_ready_to_land", message: other.message, next: other.next });

  const faults = faultsOfCriteria(trial, failures);
  for (const failure of faults.length > 0 ? [] : failures) {
    const fault = await traced(trial, failure);
    if (fault) faults.push(fault);
    else notes.push(`${nameOf(failure.check)} fails, but only as it does on ${trial.onto} without the work.`);
  }
  return { passed, faults, notes };
}

/** By criterion: what each check with `compare` prints without the work. The branch's own growth is no task's fault. */
async function measureBase(trial: Trial): Promise<Map<string, number | undefined>> {
  const { plan, say } = trial.landing;
  const starts = new Map<string, number | undefined>();
  for (const check of rerunGroups(plan)
    .flat()
    .filter(({ id }) => plan.policy.checks?.[id]?.compare)) {
    say(`measuring ${check.id} on ${trial.onto}`);
    const { measured } = await runIn(trial, await trial.prepared(trial.base), check);
    if (measured === undefined) {
      throw new Refusal({
        code: "landing_failed",
        message: `${check.id} gives no number on ${trial.onto}, so there is nothing to compare with.`,
        next: `Make this work there, then land again: ${check.command}`,
      });
    }
    starts.set(check.id, measured);
  }
  return starts;
}

/** A task whose prerequisite fails too is left alone: the run checks it again after that one's fix. */
function faultsOfCriteria({ landing, onto }: Trial, failures: readonly FailedRun[]): Fault[] {
  const failing = new Set(failures.map(({ check }) => check.task));
  return failures.flatMap(({ check, run }) => {
    const task = landing.plan.index.tasks.get(check.task ?? "");
    if (!task || task.prerequisites.some((id) => failing.has(id))) return [];
    const cause = `On top of ${onto}, its check ${check.id} fails with exit ${run.exitCode}.`;
    return { task: task.id, cause, detail: [run.tail, run.reason].filter(Boolean).join("\n") };
  });
}

/** For a check that is no one task's. None if the branch fails in the same ways by itself. */
async function traced(trial: Trial, { check, run }: FailedRun): Promise<Fault | undefined> {
  const keysAt = async (commit: string): Promise<string[]> => {
    const { workspace, setupFailure } = await trial.checkOut(commit);
    return setupFailure ? [] : failuresOf(await runIn(trial, workspace, check)).map(({ key }) => key);
  };
  trial.landing.say(`${nameOf(check)} fails; looking for the cause`);
  const atBase = await keysAt(trial.base);
  const fresh = failuresOf(run).filter(({ key }) => !atBase.includes(key));
  if (fresh.length === 0) return undefined;
  const task = await trial.firstWith(async (commit) => {
    const keys = await keysAt(commit);
    return fresh.some(({ key }) => keys.includes(key));
  });
  const names = someOf(fresh.flatMap(({ name }) => cut(name, 200) || []));
  const cause = `On top of ${trial.onto}, it breaks ${nameOf(check)}${names && `, in ${names}`}.`;
  return { task, cause, detail: run.tail };
}

async function runIn(
  trial: Trial,
  { repository, path, cwd }: Workspace,
  check: NamedCheck,
  start?: number,
): Promise<SuiteResult> {
  const { ref, plan, request } = trial.landing;
  const env = workspaceEnv({ top: repository.top, path }, ref.env);
  const origin = join(repository.top, repository.prefix);
  const settings = settingsOf({ ...ref, root: cwd, origin, env }, plan, check);
  const place = { cwd, logPath: trial.newLog() };
  const run = await runCheck({
    ...{ ...settings, ...place },
    env: { ...settings.env, DWP_BASE: trial.base },
    compare: settings.compare && { ...settings.compare, start },
    signal: request.signal,
  });
  if (run.aborted) throw interrupted();
  return { ...run, ...place };
}

function nameOf({ kind, id, command }: NamedCheck): string {
  return kind === "suite" ? `the suite's \`${cut(command, 200)}\`` : id;
}
