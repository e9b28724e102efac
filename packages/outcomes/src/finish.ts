import { type Criterion, isControlled, isRunnable, type Task } from "@dwp/contract";
import {
  type Completed,
  completeTask,
  type GateResult,
  openPlan,
  type Plan,
  type PlanRef,
  runGate,
} from "@dwp/ledger";
import { judgeCompletion } from "@dwp/ledger/internal";
import { closureOf, findTask, hasStarted, isTaskDone } from "@dwp/ledger/queries";
import { isRefusal, orThrow } from "@dwp/wire";
import { completeExamined } from "./doubts/by-hand.ts";
import { meetHiddenTests } from "./hidden/by-hand.ts";
import { measureAtStart } from "./start-values.ts";
import { type ControlResult, runControlWith } from "./trials/control.ts";
import type { SharedWorkspaces } from "./trials/leg.ts";

export type FinishStep =
  ({ readonly kind: "gate" } & GateResult) | ({ readonly kind: "control" } & ControlResult);

export interface FinishRequest {
  readonly task: string;
  readonly signal?: AbortSignal;
  /** Hears of each gate and control as it ends. */
  readonly onStep?: (step: FinishStep) => void;
}

export type Finished = { readonly completed: Completed } | { readonly failed: FinishStep };

/** Runs a task's gates and controls, stopping at the first that fails, then completes it. A refused `complete` throws. */
export async function finishTask(ref: PlanRef, request: FinishRequest): Promise<Finished> {
  await meetHiddenTests(ref, request);
  const failed = await runChecks(ref, request);
  return failed ? { failed } : { completed: await completeExamined(ref, request) };
}

/** For a caller that has run the gates itself. Under terms with no doubts it runs and records nothing more, as scripts expect. */
export async function completeGated(
  ref: PlanRef,
  request: Pick<FinishRequest, "task" | "signal">,
): Promise<Completed> {
  const { doubts, checks = {} } = openPlan(ref).policy;
  if (doubts === undefined && !Object.values(checks).some(({ hidden }) => hidden))
    return completeTask(ref, request);
  await meetHiddenTests(ref, request);
  return completeExamined(ref, request);
}

/** Gives the first gate or control that fails, if one does. */
export async function runChecks(
  ref: PlanRef,
  given: FinishRequest,
  shared?: SharedWorkspaces,
): Promise<FinishStep | undefined> {
  const request = { ...given, shared };
  const plan = openPlan(ref);
  const task = orThrow(findTask(plan, request.task));
  const hasWork = hasStarted(plan, task.id) && !isTaskDone(plan, task);
  const criteria = hasWork ? runnableCriteria(plan, task) : [];

  await measureAtStart(ref, {
    ...request,
    task,
    criteria: criteria.map(({ id }) => id).filter((id) => plan.policy.checks?.[id]?.compare),
  });
  let failed = await runAll(ref, request, criteria);
  if (failed && (await isProvenByControl(ref, request, failed)))
    failed = await runAll(ref, request, criteria);
  // A check that creates a file outdates the checks that ran before it, and a second round settles that.
  if (!failed && criteria.length > 1 && (await isOutdated(ref, task)))
    failed = await runAll(ref, request, criteria);
  return failed;
}

type CheckRun = FinishRequest & { readonly shared: SharedWorkspaces | undefined };

function runnableCriteria(plan: Plan, task: Task): Criterion[] {
  return [
    ...new Set(task.gate_intent.map(({ criterion }) => plan.index.criteria.get(criterion) as Criterion)),
  ].filter(
    (criterion) => isRunnable(criterion) && closureOf(plan, task, criterion.id).mechanism !== "signoff",
  );
}

async function runAll(
  ref: PlanRef,
  { task, signal, onStep, shared }: CheckRun,
  criteria: readonly Criterion[],
): Promise<FinishStep | undefined> {
  for (const { id: criterion } of criteria) {
    // Never reused: ignored files, such as installed dependencies, may have changed under an unchanged tree.
    const step: FinishStep = {
      kind: "gate",
      ...(await runGate(ref, { task, criterion, signal, reuse: false })),
    };
    onStep?.(step);
    if (step.exitCode !== 0) return step;
  }
  for (const { id: criterion } of criteria.filter(isControlled)) {
    const step: FinishStep = {
      kind: "control",
      ...(await runControlWith(ref, { task, criterion, signal, inferArtifacts: true }, shared)),
    };
    onStep?.(step);
    if (step.verdict !== "discriminating") return step;
  }
  return undefined;
}

/** A silent check passes only once it has been seen to fail, which its control's old leg can show. */
async function isProvenByControl(
  ref: PlanRef,
  { task, signal, shared }: CheckRun,
  step: FinishStep,
): Promise<boolean> {
  const { criterion } = step;
  const wasSilent = step.kind === "gate" && step.objection === "silent";
  if (!wasSilent || !isControlled(openPlan(ref).index.criteria.get(criterion) as Criterion)) return false;
  return (
    (await runControlWith(ref, { task, criterion, signal, inferArtifacts: true }, shared)).verdict ===
    "discriminating"
  );
}

async function isOutdated(ref: PlanRef, task: Task): Promise<boolean> {
  return isRefusal(await judgeCompletion(openPlan(ref), task), "tree_changed");
}
