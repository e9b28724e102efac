import { allAbilities, effectiveAbilities } from "@dwp/abilities";
import { describeBadLine, describeTampering } from "@dwp/journal";
import {
  type Caveat,
  caveatsOf,
  type Escalation,
  isPlanComplete,
  openEscalations,
  openPlan,
  type Plan,
  type PlanRef,
  type ProofStrength,
  proofOf,
  type TaskState,
  taskStates,
} from "@dwp/ledger";
import { isClosed } from "@dwp/ledger/folder";
import { openPlanCriteria } from "@dwp/ledger/internal";
import { landingOf, liveApproval, reviewOf } from "@dwp/ledger/queries";
import { envelopeReport, holdOf, resourceFold } from "@dwp/resources";
import { readLive } from "@dwp/runner/internal/watch";
import { Refusal } from "@dwp/wire";
import { type RunStatus, runStatusOf } from "../live/run-status.ts";
import { type LeadSummary, leadOf, otherLead } from "./lead.ts";
import { isQuestion, nextStepOf } from "./next-step.ts";

/** What `dwp status --json` prints. */
export interface PlanSummary {
  readonly plan: string;
  readonly goal: string;
  readonly revision: number;
  readonly approved: boolean;
  readonly complete: boolean;
  /** `dwp plans close` has retired it. */
  readonly closed: boolean;
  readonly tasks: readonly TaskSummary[];
  /** What stops work, in words. */
  readonly blockers: readonly string[];
  readonly caveats: readonly Caveat[];
  readonly budget: readonly LimitSummary[];
  readonly lead: LeadSummary | null;
  /** Null unless `dwp run` is leading the plan from this folder. */
  readonly run: RunStatus | null;
  readonly review: { readonly state: string; readonly finding: string } | null;
  /** Where `dwp land` put it. `url` is that of the pull request. */
  readonly landed: { readonly onto: string; readonly commit: string; readonly url: string | null } | null;
  readonly next: string;
}

export interface TaskSummary {
  readonly id: string;
  readonly title: string;
  readonly state: TaskState;
  readonly after: readonly string[];
  /** Null until it is done. */
  readonly proof: ProofStrength | null;
}

export interface LimitSummary {
  readonly id: string;
  readonly unit: string;
  readonly limit: number;
  readonly spent: number | null;
  readonly pending: number;
  readonly enforced: boolean;
  /** The plan asks for it to be enforced, but nothing here can measure it. */
  readonly unmeasurable: boolean;
}

export async function summarizePlan(ref: PlanRef): Promise<PlanSummary> {
  return (await surveyPlan(openPlan(ref, { folds: [resourceFold] }), ref)).summary;
}

/** `obstacles` are the blockers that are not escalations. The plan must have been opened with `resourceFold`. */
export async function surveyPlan(
  plan: Plan,
  ref: PlanRef,
): Promise<{ summary: PlanSummary; obstacles: string[] }> {
  const { contract } = plan;
  const review = reviewOf(plan);
  const landing = landingOf(plan);
  const states = taskStates(plan);
  const [budget, lead] = await Promise.all([budgetOf(plan, ref), leadOf(ref)]);
  const isAlive = lead && !(lead instanceof Refusal) && lead.liveness === "alive";
  const live = isAlive && readLive(plan.dir, lead.epoch);
  const obstacles = [...obstaclesOf(plan), ...(lead instanceof Refusal ? [lead.message] : [])];
  const summary: PlanSummary = {
    plan: contract.plan,
    goal: contract.outcome.statement,
    revision: contract.revision,
    approved: liveApproval(plan) !== undefined,
    complete: [...states.values()].every((state) => state === "done"),
    closed: isClosed(plan.dir),
    tasks: contract.tasks.map((task) => ({
      id: task.id,
      title: task.title,
      state: states.get(task.id) as TaskState,
      after: task.prerequisites,
      proof: proofOf(plan, task) ?? null,
    })),
    blockers: [...obstacles, ...openEscalations(plan).map(waitText)],
    caveats: caveatsOf(plan),
    budget,
    lead: lead instanceof Refusal ? null : lead,
    run: live ? runStatusOf(plan, live, Date.now()) : null,
    review: review ? { state: review.state, finding: review.finding } : null,
    landed:
      landing?.kind === "landed"
        ? { onto: landing.onto, commit: landing.commit, url: landing.url ?? null }
        : null,
    next: nextStepOf(plan, otherLead(ref, lead)).step,
  };
  return { summary, obstacles };
}

function waitText({ task = "the plan", class: kind, topic, question }: Escalation): string {
  return `${task} ${isQuestion(topic) ? "waits for an answer" : "is parked"} (${kind}): ${question}`;
}

function obstaclesOf(plan: Plan): string[] {
  const { contract, history } = plan;
  const hold = holdOf({ contract, state: history.stateOf(resourceFold) });
  const landing = landingOf(plan);
  const faults =
    landing?.kind === "failed"
      ? landing.faults.map(({ task, cause }) => `${task} could not be landed on ${landing.onto}: ${cause}`)
      : [];
  const unsigned = openPlanCriteria(plan);
  return [
    ...faults,
    ...(unsigned.length > 0 && isPlanComplete(plan) ? unsigned : []).map(
      ({ id, statement }) => `the plan's own criterion ${id} is open: ${statement}`,
    ),
    ...history.badLines.slice(0, 10).map(describeBadLine),
    ...history.head.tampering
      .filter(({ acknowledged }) => !acknowledged)
      .slice(0, 10)
      .map((found) => `${describeTampering(found)}; see dwp verify`),
    ...(liveApproval(plan) ? [] : ["nobody has approved the contract as it stands"]),
    ...(hold
      ? [
          `the limit ${hold.limit} is exhausted; when there is budget again: dwp resources recover --limit ${hold.limit}`,
        ]
      : []),
  ];
}

async function budgetOf({ contract, history, root }: Plan, { env }: PlanRef): Promise<LimitSummary[]> {
  // Detection starts programs, and abilities change nothing about an advisory limit.
  const binds = contract.resource_envelope.limits.some(({ enforcement }) => enforcement === "enforced");
  const abilities = binds
    ? (await effectiveAbilities({ repository: root, env })).abilities
    : allAbilities({});
  return envelopeReport({ contract, state: history.stateOf(resourceFold), abilities }).limits.map((row) => ({
    id: row.limit_id,
    unit: row.unit,
    limit: Number(row.limit),
    spent: row.spent === null ? null : Number(row.spent),
    pending: Number(row.pending),
    enforced: row.effective_mode.startsWith("enforced"),
    unmeasurable: row.declared_enforcement === "enforced" && row.effective_mode.startsWith("advisory"),
  }));
}
