import { allAbilities, effectiveAbilities } from "@dwp/abilities";
import { describeBadLine, describeTampering } from "@dwp/journal";
import {
  type Caveat,
  caveatsOf,
  openEscalations,
  openPlan,
  type Plan,
  type PlanRef,
  type TaskState,
  taskStates,
} from "@dwp/ledger";
import { isCircumstance, liveApproval, reviewOf } from "@dwp/ledger/queries";
import { envOf } from "@dwp/ledger/rules";
import { envelopeReport, holdOf, resourceFold } from "@dwp/resources";
import { readLead } from "@dwp/succession";
import { Refusal } from "@dwp/wire";
import { nextStepOf } from "./next-step.ts";

/** What `dwp status --json` prints. */
export interface PlanSummary {
  readonly plan: string;
  readonly goal: string;
  readonly revision: number;
  readonly approved: boolean;
  readonly complete: boolean;
  readonly tasks: readonly TaskSummary[];
  /** What stops work, in words. */
  readonly blockers: readonly string[];
  readonly caveats: readonly Caveat[];
  readonly budget: readonly LimitSummary[];
  readonly lead: { readonly name: string; readonly epoch: number; readonly liveness: string } | null;
  readonly review: { readonly state: string; readonly finding: string } | null;
  readonly next: string;
}

export interface TaskSummary {
  readonly id: string;
  readonly title: string;
  readonly state: TaskState;
  readonly after: readonly string[];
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
  const plan = openPlan(ref, { folds: [resourceFold] });
  const { contract } = plan;
  const review = reviewOf(plan);
  const states = taskStates(plan);
  const [budget, lead] = await Promise.all([budgetOf(plan, ref), leadOf(ref)]);
  return {
    plan: contract.plan,
    goal: contract.outcome.statement,
    revision: contract.revision,
    approved: liveApproval(plan) !== undefined,
    complete: [...states.values()].every((state) => state === "done"),
    tasks: contract.tasks.map(({ id, title, prerequisites }) => ({
      id,
      title,
      state: states.get(id) as TaskState,
      after: prerequisites,
    })),
    blockers: [...blockersOf(plan), ...(lead instanceof Refusal ? [lead.message] : [])],
    caveats: caveatsOf(plan),
    budget,
    lead: lead instanceof Refusal ? null : lead,
    review: review ? { state: review.state, finding: review.finding } : null,
    next: nextStepOf(plan).step,
  };
}

function blockersOf(plan: Plan): string[] {
  const { contract, history } = plan;
  const hold = holdOf({ contract, state: history.stateOf(resourceFold) });
  return [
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
    ...openEscalations(plan).map(
      ({ task = "the plan", class: kind, topic, question }) =>
        `${task} ${isCircumstance(topic) ? "is parked" : "waits for an answer"} (${kind}): ${question}`,
    ),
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

/** If the lead store cannot be reached, that is listed as a blocker and the rest is still shown. */
async function leadOf(ref: PlanRef): Promise<PlanSummary["lead"] | Refusal> {
  try {
    const status = await readLead(ref.dir, envOf(ref));
    return status?.record.lead
      ? { name: status.record.lead, epoch: status.record.epoch, liveness: status.liveness ?? "unknown" }
      : null;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
