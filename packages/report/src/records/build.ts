import { delegationFold } from "@dwp/delegation";
import { redactSecrets } from "@dwp/io";
import { openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import { invariantStandings, liveApproval } from "@dwp/ledger/queries";
import { envOf } from "@dwp/ledger/rules";
import { type Note, verifyPlan } from "@dwp/outcomes";
import { resourceFold } from "@dwp/resources";
import { printable } from "@dwp/wire";
import { type Invariant, REPORT_SCHEMA, type Report, type ReportState } from "../model/report.ts";
import { type PlanSummary, summarizePlan } from "../status/summary.ts";
import { spendOf } from "./spend.ts";
import { agentRunsOf, escalationsOf, handoffsOf } from "./swarm.ts";
import { tasksOf } from "./tasks.ts";
import { emptyTrail, follow } from "./trail.ts";

/** Reads a plan's records into plain data. It takes no lock, runs no check and writes nothing. */
export async function buildReport(ref: PlanRef): Promise<Report> {
  const summary = await summarizePlan(ref);
  const { findings, notes } = await verifyPlan(ref, { complete: summary.complete });
  const trail = emptyTrail();
  const plan = openPlan(ref, {
    folds: [delegationFold, resourceFold],
    visit: (entry) => follow(trail, entry),
  });
  const env = envOf(ref);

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
    findings,
    blockers: summary.blockers,
    caveats: [...reviewCaveats(plan, summary), ...uncheckedCriteria(plan), ...notes],
    review: summary.review,
    next: findings[0]?.next ?? summary.next,
    tasks: tasksOf(plan, env),
    invariants: invariantsOf(plan),
    budget: spendOf(plan, summary.budget),
    gates: trail.gates,
    agent_runs: agentRunsOf(plan, trail),
    handoffs: handoffsOf(plan, trail),
    epochs: trail.epochs,
    amendments: trail.amendments,
    decisions: trail.decisions,
    escalations: escalationsOf(plan),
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
function reviewCaveats({ records: { review, lastStartSeq = 0 } }: Plan, { complete }: PlanSummary): Note[] {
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

/** A report is made to be passed on, so every string loses its secrets and control characters here, once. */
function screened(report: Report, env: NodeJS.ProcessEnv): Report {
  const known = new Map<string, string>();
  const screen = (_key: string, value: unknown): unknown => {
    if (typeof value !== "string") return value;
    if (!known.has(value)) known.set(value, printable(redactSecrets(value, env).replaceAll("\r\n", "\n")));
    return known.get(value);
  };
  return JSON.parse(JSON.stringify(report, screen));
}
