/* The one rule for "is this criterion closed?". `complete`, `status`, `closure` and the scheduler all ask here. */

import { type Criterion, isControlled, isRunnable, type Task } from "@dwp/contract";
import type { Plan } from "../plans/open.ts";
import { isEverApproved } from "../records/fold.ts";
import { newest } from "../records/queries.ts";
import type { Pair, Run } from "../records/types.ts";
import { criterionKey, runKey, SIGNOFF_COMMAND } from "../records/vocabulary.ts";
import { declaredCheck } from "./preconditions.ts";
import { referencePass, standingCompletion, windowOf } from "./window.ts";

export interface Closure {
  readonly criterion: string;
  readonly satisfied: boolean;
  /** The standard's word for how it closed, or `open (why)` or `blocked (why)`. */
  readonly mechanism: string;
  /** Set where more work alone cannot close it. */
  readonly blocked?: true;
  /** What would close it. */
  readonly needs?: "gate" | "signoff" | "control" | "authority";
  /** The passing run that counts. A criterion that still needs its control can have one. */
  readonly run?: Run;
  readonly pair?: Pair;
  /** Who reconciled it. */
  readonly authority?: string;
}

type Standing = Omit<Closure, "criterion">;

/** One closure for each `gate_intent` entry, from the records alone: `complete` also looks at the disk. */
export function closuresOf(plan: Plan, task: Task): Closure[] {
  return task.gate_intent.map(({ criterion }) => closureOf(plan, task, criterion));
}

export function closureOf(plan: Plan, task: Task, criterionId: string): Closure {
  const criterion = plan.index.criteria.get(criterionId) as Criterion;
  const isOurs = plan.records.attempts.get(task.id)?.ours ?? true;
  const window = windowOf(plan, task, criterionId);
  const standing = isOurs
    ? byOurRule(plan, task, criterion, window)
    : byReferenceRule(plan, task, criterion, window);
  return {
    criterion: criterionId,
    ...(standing.satisfied ? standing : (reconciled(plan, criterion, window) ?? standing)),
  };
}

function byReferenceRule(plan: Plan, task: Task, criterion: Criterion, window: number): Standing {
  const run = referencePass(plan, task.id, criterion.id);
  if (!run || run.seq < window) return noEvidence(plan, task, criterion, window);
  const pair = plan.records.pairs
    .get(criterion.id)
    ?.findLast(
      ({ seq, trust, verdict }) => seq >= window && trust === "observed" && verdict === "discriminating",
    );
  return isControlled(criterion) && pair
    ? { satisfied: true, mechanism: "control_pair", run, pair }
    : closedBy(run);
}

function byOurRule(plan: Plan, task: Task, criterion: Criterion, window: number): Standing {
  const runs = plan.records.runs.get(runKey(task.id, criterion.id));
  const run = newest(
    Object.values(runs?.latest ?? {}).filter(
      ({ trust, exitCode }) => exitCode !== 0 || criterion.accepted_evidence.includes(trust),
    ),
  );
  const check = criterionKey(plan, criterion.id, declaredCheck(task, criterion.id) ?? "");
  const isDone = standingCompletion(plan, task) !== undefined;
  const control = isControlled(criterion)
    ? byControl(plan, task, criterion, { window, check, isDone })
    : undefined;

  if (!run || run.seq < window)
    return { ...noEvidence(plan, task, criterion, window), ...controlFirst(control) };
  const flaw = isDone ? undefined : flawOf(run, check);
  if (flaw) return { satisfied: false, mechanism: `open (${flaw})`, needs: evidenceNeeded(criterion) };
  return control ? { ...control, run } : closedBy(run);
}

/** Where both the run and the control are lacking, the standard reports the control. */
function controlFirst(control: Standing | undefined): Partial<Standing> {
  if (!control || control.satisfied) return {};
  const { mechanism, blocked } = control;
  return blocked ? { mechanism, blocked } : { mechanism };
}

function flawOf(run: Run, check: string): string | undefined {
  if (run.edited) return `the run at seq ${run.seq} was edited`;
  if (run.exitCode !== 0) return `the newest run failed: exit ${run.exitCode} at seq ${run.seq}`;
  if (run.trust !== "observed") return undefined;
  if (!run.mark) return `the newest run, at seq ${run.seq}, was not run by dwp`;
  return run.mark.check === check ? undefined : `the run at seq ${run.seq} was of another check`;
}

function byControl(
  plan: Plan,
  task: Task,
  criterion: Criterion,
  { window, check, isDone }: { window: number; check: string; isDone: boolean },
): Standing {
  const open = (mechanism: string): Standing => ({ satisfied: false, mechanism, needs: "control" });
  const pairs = (plan.records.pairs.get(criterion.id) ?? []).filter(({ seq }) => seq >= window);
  if (pairs.length === 0) return open("open (no in-window control pair)");
  if (pairs.every(({ trust }) => trust !== "observed"))
    return open("open (pair is asserted, and only a run can close a control)");

  const ours = pairs.filter(({ mark }) => mark?.task === task.id && mark.check === check);
  const pair = isDone ? ours.findLast(({ verdict }) => verdict === "discriminating") : ours.at(-1);
  if (!pair) return open("open (no pair was run by dwp with the declared check)");
  if (pair.verdict === "control_unavailable")
    return { ...open(`blocked (control unavailable: see seq ${pair.seq})`), blocked: true };
  if (pair.verdict !== "discriminating") return open(`open (control did not discriminate: ${pair.verdict})`);
  return { satisfied: true, mechanism: "control_pair", pair };
}

/** A reconciliation is only a person's assertion, so it can close only a criterion that accepts nothing but assertions. */
function reconciled({ records }: Plan, criterion: Criterion, window: number): Standing | undefined {
  const reconciliation = records.reconciliations.get(criterion.id);
  // A task that has not started has no window, and the standard still judges its reconciliation.
  const since = window === Infinity ? (records.floors.get(criterion.id) ?? 0) : window;
  if (!reconciliation || reconciliation.seq < since) return undefined;
  const { authority, byPerson } = reconciliation;
  const hasAuthority = records.amendments.some(
    ({ announces, names, authority: amender }) =>
      amender === authority &&
      names.includes(criterion.id) &&
      announces !== undefined &&
      isEverApproved(records, announces),
  );
  if (!byPerson || !hasAuthority) {
    return {
      satisfied: false,
      mechanism: `blocked (reconciliation without amendment authority at seq ${reconciliation.seq})`,
      blocked: true,
      needs: "authority",
    };
  }
  const acceptsAssertion =
    criterion.accepted_evidence.every((trust) => trust === "asserted") && !isControlled(criterion);
  return acceptsAssertion ? { satisfied: true, mechanism: "reconciled", authority } : undefined;
}

function noEvidence(plan: Plan, task: Task, criterion: Criterion, window: number): Standing {
  const stale =
    plan.records.runs.get(runKey(task.id, criterion.id))?.seqs.filter((seq) => seq < window) ?? [];
  const why = stale.length > 0 ? `evidence stale: ${stale.join(",")}` : "no in-window accepted evidence";
  return { satisfied: false, mechanism: `open (${why})`, needs: evidenceNeeded(criterion) };
}

function evidenceNeeded(criterion: Criterion): Closure["needs"] {
  return isRunnable(criterion) ? "gate" : "signoff";
}

function closedBy(run: Run): Standing {
  return { satisfied: true, mechanism: run.command === SIGNOFF_COMMAND ? "signoff" : "evidence", run };
}
