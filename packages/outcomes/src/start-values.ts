/* The number that a check with `compare` prints on the plan's starting commit. */
import type { Task } from "@dwp/contract";
import { openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import { type CheckResult, measureKey, startMeasured, transact } from "@dwp/ledger/internal";
import { baseOf } from "@dwp/ledger/queries";
import { checksRefusal } from "@dwp/ledger/rules";
import { orThrow, Refusal } from "@dwp/wire";
import { checkOf, type NamedCheck, settingsOf } from "./named-checks.ts";
import { runAtCommit, type Trial } from "./trials/leg.ts";

/** Runs each of these checks there that lacks its number. */
export async function measureAtStart(
  ref: PlanRef,
  {
    task,
    criteria,
    signal,
    shared,
  }: Pick<Trial, "shared"> & { task: Task; criteria: readonly string[]; signal?: AbortSignal },
): Promise<void> {
  for (const criterion of criteria) {
    const [plan, check] = [openPlan(ref), checkOf(task, criterion)];
    if (!lacksStartValue(ref, plan, check)) continue;
    orThrow(checksRefusal(plan));
    const commit = baseOf(plan);
    const trial = { plan, settings: settingsOf(ref, plan, check), signal, shared };
    const run = commit === undefined ? undefined : await runAtCommit(trial, commit);
    if (commit === undefined || run instanceof Refusal || run?.measured === undefined)
      throw unmeasured(criterion, run);
    await recordStartValue(ref, check, commit, run.measured);
  }
}

export function lacksStartValue(ref: PlanRef, plan: Plan, check: NamedCheck): boolean {
  const { compare } = settingsOf(ref, plan, check);
  return compare !== undefined && compare.start === undefined;
}

export async function recordStartValue(
  ref: PlanRef,
  check: NamedCheck,
  commit: string,
  value: number,
): Promise<void> {
  await transact(ref, {}, ({ plan, append }) =>
    append(
      startMeasured.draft({
        check: measureKey(plan.policy, check.id, check.command),
        commit,
        value: String(value),
      }),
    ),
  );
}

function unmeasured(criterion: string, run: CheckResult | Refusal | undefined): Refusal {
  const output = run instanceof Refusal ? run.message : (run?.tail ?? "");
  return new Refusal({
    kind: "denied",
    code: "start_unmeasured",
    message:
      `${criterion} gives no number on the starting commit, so there is nothing to compare with\n${output}`.trim(),
    next: "Amend the plan with a check that passes there too and prints a number, or take its `compare` out.",
  });
}
