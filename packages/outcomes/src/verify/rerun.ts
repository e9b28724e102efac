import { join } from "node:path";
import { closuresOf, type Plan, type PlanRef } from "@dwp/ledger";
import {
  type CheckSettings,
  checkSettings,
  interrupted,
  invariantSettings,
  runCheck,
} from "@dwp/ledger/internal";
import { declaredCheck, invariantStandings, isTaskDone } from "@dwp/ledger/queries";
import { checksRefusal, executionRefusal, gateCommand } from "@dwp/ledger/rules";
import { type Refusal, someOf } from "@dwp/wire";
import { withScratchDir } from "../scratch.ts";
import { type Finding, findingOf } from "./finding.ts";

/** What a check stands for: a criterion of a task, or an invariant. */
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

interface DueCheck {
  readonly subject: Subject;
  readonly settings: CheckSettings;
  readonly next: string;
  readonly refusal: Refusal | undefined;
}

/** Runs each done task's checks, and the invariants', on the present tree. Equal checks run once. */
export async function rerunChecks(
  ref: PlanRef,
  plan: Plan,
  { signal, onRerun }: RerunOptions,
): Promise<{ reruns: Rerun[]; findings: Finding[] }> {
  const due = dueChecks(ref, plan);
  const refusal = due.find((check) => check.refusal)?.refusal;
  if (refusal) return { reruns: [], findings: [findingOf(refusal)] };

  const reruns: Rerun[] = [];
  const findings: Finding[] = [];
  for (const { settings, next, subjects } of merged(due)) {
    const { exitCode, reason, tail, aborted } = await withScratchDir("dwp-rerun-", (dir) =>
      runCheck({ ...settings, cwd: plan.root, logPath: join(dir, "check.log"), signal }),
    );
    if (aborted) throw interrupted();
    const rerun = { subjects, command: settings.command, exitCode, reason, tail };
    reruns.push(rerun);
    onRerun?.(rerun);
    if (exitCode === 0) continue;
    const names = someOf(subjects.map(({ id, task }) => (task ? `${id} (${task})` : id)));
    const message = `The check of ${names} fails on the present tree (exit ${exitCode}): ${settings.command}`;
    findings.push({ code: "rerun_failed", message, next });
  }
  return { reruns, findings };
}

function dueChecks(ref: PlanRef, plan: Plan): DueCheck[] {
  const done = plan.contract.tasks.filter((task) => isTaskDone(plan, task));
  const gates = done.flatMap((task) =>
    closuresOf(plan, task)
      .filter(({ run }) => run?.trust === "observed")
      .map(({ criterion }) => ({
        subject: { id: criterion, task: task.id },
        settings: checkSettings(ref, plan, { criterion, check: declaredCheck(task, criterion) as string }),
        next: `Fix the work and verify again. To reopen the task instead: ${gateCommand(task.id, criterion)}`,
        refusal: executionRefusal(plan, { task, criterion }),
      })),
  );
  const invariants = (done.length === 0 ? [] : invariantStandings(plan)).flatMap(({ id, check }) =>
    check === undefined
      ? []
      : {
          subject: { id },
          settings: invariantSettings(ref, plan, check),
          next: "Fix what the check found and verify again.",
          refusal: checksRefusal(plan),
        },
  );
  return [...gates, ...invariants];
}

function merged(checks: readonly DueCheck[]): Iterable<DueCheck & { subjects: Subject[] }> {
  const bySettings = new Map<string, DueCheck & { subjects: Subject[] }>();
  for (const check of checks) {
    const key = JSON.stringify({ ...check.settings, env: undefined });
    if (!bySettings.has(key)) bySettings.set(key, { ...check, subjects: [] });
    bySettings.get(key)?.subjects.push(check.subject);
  }
  return bySettings.values();
}
