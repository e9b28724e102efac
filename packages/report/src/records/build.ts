import { delegationFold } from "@dwp/delegation";
import { openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import { invariantStandings, lastStartSeqOf, liveApproval, reviewOf } from "@dwp/ledger/queries";
import { envOf } from "@dwp/ledger/rules";
import { type Note, verifyPlan } from "@dwp/outcomes";
import { resourceFold } from "@dwp/resources";
import { type Invariant, REPORT_SCHEMA, type Report, type ReportState } from "../model/report.ts";
import { lastStepOf } from "../status/next-step.ts";
import { type PlanSummary, surveyPlan } from "../status/summary.ts";
import { attentionOf } from "./attention.ts";
import { changesOf } from "./changes.ts";
import { withDiffs } from "./diffs.ts";
import { screened } from "./screen.ts";
import { spendOf } from "./spend.ts";
import { agentRunsOf, escalationsOf, handoffsOf, reviewsOf } from "./swarm.ts";
import { tasksOf } from "./tasks.ts";
import { emptyTrail, follow } from "./trail.ts";

export interface ReportOptions {
  /** The tasks whose diffs are read line by line. Default: all, as far as one page can hold them. */
  readonly diffsOf?: readonly string[];
}

/** Reads a plan's records into plain data. It takes no lock, runs no check and writes nothing. */
export async function buildReport(ref: PlanRef, { diffsOf }: ReportOptions = {}): Promise<Report> {
  const trail = emptyTrail();
  const plan = openPlan(ref, {
    folds: [delegationFold, resourceFold],
    visit: (entry) => follow(trail, entry),
  });
  const { summary, obstacles } = await surveyPlan(plan, ref);
  const { findings, notes } = await verifyPlan(ref, { complete: summary.complete });
  const env = envOf(ref);
  const runs = agentRunsOf(plan, trail);
  const changes = await withDiffs(plan.root, await changesOf(plan, trail), diffsOf);
  const tasks = tasksOf(plan, { env, runs, changes });
  const reviews = reviewsOf(trail, runs);
  const escalations = escalationsOf(plan);

  const report: Report = {
    schema: REPORT_SCHEMA,
    plan: summary.plan,
    goal: summary.goal,
    revision: summary.revision,
    contract_id: plan.contractId,
    approved_by: liveApproval(plan)?.authority ?? null,
    events: plan.history.head.count,
    from: trail.from,
    to: trail.to,
    verdict: findings.length > 0 ? "unsound" : progressOf(summary),
    attention: attentionOf({ findings, obstacles, escalations, reviews, tasks }),
    findings,
    blockers: summary.blockers,
    caveats: [...reviewCaveats(plan, summary), ...uncheckedCriteria(plan), ...notes],
    review: summary.review,
    landed: summary.landed,
    next:
      findings[0]?.next ?? (summary.complete && !summary.lead ? lastStepOf(plan, "dwp land") : summary.next),
    tasks,
    invariants: invariantsOf(plan),
    budget: spendOf(plan, summary.budget),
    gates: trail.gates,
    agent_runs: runs,
    reviews,
    setbacks: trail.setbacks,
    instructions: trail.instructions,
    handoffs: handoffsOf(plan, trail),
    epochs: trail.epochs,
    amendments: trail.amendments,
    decisions: trail.decisions,
    escalations,
  };
  return screened(report, env);
}

function progressOf({ complete, blockers }: PlanSummary): ReportState {
  if (complete) return "complete";
  return blockers.length > 0 ? "blocked" : "in_progress";
}

function invariantsOf(plan: Plan): Invariant[] {
  return invariantStandings(plan, 0).map(({ id, statement, state, result }) => ({
    id,
    statement,
    state,
    trust: result ? (result.mark ? "observed" : "asserted") : null,
  }));
}

/** A missing or outdated review is a caveat, so that nobody takes it for a clean one. */
function reviewCaveats(plan: Plan, { complete }: PlanSummary): Note[] {
  const [review, lastStartSeq = 0] = [reviewOf(plan), lastStartSeqOf(plan)];
  const caveat = (message: string): Note[] => [{ kind: "review", message }];
  if (!review) return complete ? caveat("no review of the work is on record") : [];
  if (review.state !== "clean")
    return caveat(`the last review is ${review.state}${review.finding && `: ${review.finding}`}`);
  return complete && review.seq < lastStartSeq ? caveat("the last review is older than the last task") : [];
}

/** A criterion that no task checks stays open even when every task is done. */
function uncheckedCriteria({ contract }: Plan): Note[] {
  const checked = new Set(
    contract.tasks.flatMap(({ gate_intent }) => gate_intent.map(({ criterion }) => criterion)),
  );
  return contract.acceptance.criteria
    .filter(({ id }) => !checked.has(id))
    .map(({ id, statement }) => ({ kind: "unchecked", message: `${id}: ${statement}` }));
}
