import { checkTried, criterionKey, keepRun } from "@dwp/ledger/internal";
import { baseOf, isRealFailure } from "@dwp/ledger/queries";
import { lacksStartValue, recordStartValue } from "@dwp/outcomes/internal";
import { type CommitRun, type Lead, readPlan } from "../context.ts";
import type { EffectOf, Happening, TriedCheck } from "../rules/effects.ts";
import { checksToTry } from "../rules/tries.ts";
import { recordWithLog, runOnCommit } from "./commit-checks.ts";

/** Runs each of a task's checks before any work, since one that has never failed may be one that cannot. */
export async function tryChecks(lead: Lead, { task }: EffectOf<"try_checks">): Promise<Happening> {
  const plan = readPlan(lead.ref);
  const checks = checksToTry(plan, task);
  const commit = lead.tip;
  const runs = await runOnCommit(lead, plan, { commit, checks });
  const tried: TriedCheck[] = [];
  for (const [at, check] of checks.entries()) {
    const run = runs[at] as CommitRun;
    const facts = {
      task: task.id,
      criterion: check.id,
      check: criterionKey(plan, check.id, check.command),
      failed: isRealFailure(run.exitCode),
    };
    const slot = { task: task.id, criterion: check.id, check: check.command, pairing: "before" } as const;
    keepRun(plan, slot, { files: commit, passed: run.exitCode === 0, report: run.report });
    const place = { run, folder: task.id, name: `before-${check.id}` };
    const log = await recordWithLog(lead, plan, place, (log) => checkTried.draft({ ...facts, log }));
    if (
      run.measured !== undefined &&
      commit === (baseOf(plan) ?? commit) &&
      lacksStartValue(lead.ref, plan, check)
    )
      await recordStartValue(lead.ref, check, commit, run.measured);
    tried.push({ ...run, check, log });
  }
  return { kind: "checks_tried", task, tried };
}
