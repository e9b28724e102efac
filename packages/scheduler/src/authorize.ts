import type { Abilities } from "@dwp/config";
import type { Contract } from "@dwp/contract";
import type { Fold } from "@dwp/journal";
import type { Plan } from "@dwp/ledger";
import { findTask, isTaskDone, openPrerequisites } from "@dwp/ledger/queries";
import { admitDispatch, type Dispatch, resourceFold } from "@dwp/resources";
import { isJsonObject, type Json, type JsonObject, Refusal, textOf } from "@dwp/wire";
import { judgeAdaptation } from "./adapt.ts";
import { type Authorization, type Refused, refused } from "./authorization.ts";
import { schedulerFold } from "./fold.ts";
import { rivalOf } from "./ready.ts";
import { soundnessRefusal } from "./soundness.ts";

/** Open a plan with these to authorize against it. */
export const SCHEDULER_FOLDS: readonly Fold<unknown>[] = [schedulerFold, resourceFold];

export interface AuthorizeContext {
  readonly abilities: Abilities;
  /** Every revision of the contract, by id. */
  readonly revisions: ReadonlyMap<string, Contract>;
  /** Hears of each enforced limit that this host cannot hold the proposal to. */
  readonly warn?: (message: string) => void;
}

const FIELDS = {
  select: ["type", "task"],
  adapt: [
    "type",
    "kind",
    "trigger_observation",
    "evidence_artifact",
    "hypothesis",
    "action",
    "rationale",
    "authority",
    "affected_tasks",
    "affected_criteria",
    "evidence_invalidated",
    "evidence_preserved",
    "resource_impact",
  ],
};

const SELECT_CHECKS = [
  "contract",
  "approval",
  "invariants",
  "envelope",
  "prerequisites",
  "surface-serialization",
];
const EXAMPLE = 'Pass a proposal such as {"type": "select", "task": "T-slug"}.';

/** Judges a `select` or `adapt` proposal. The first rule that fires is the one reported. */
export function authorize(plan: Plan, proposal: Json, context: AuthorizeContext): Authorization {
  if (!isJsonObject(proposal)) return refused("proposal-shape", "a proposal must be an object", EXAMPLE);
  const { type } = proposal;
  if (type !== "select" && type !== "adapt")
    return refused("proposal-type", "a proposal's type must be select or adapt", EXAMPLE);

  const refusal = soundnessRefusal(plan, context.revisions) ?? envelopeRefusal(plan, proposal, context);
  if (refusal) return refusal;
  const extra = Object.keys(proposal).filter((key) => !FIELDS[type].includes(key));
  if (extra.length > 0)
    return refused("proposal-shape", `unknown field(s): ${extra.sort().join(", ")}`, "Leave them out.");
  return type === "select" ? judgeSelection(plan, textOf(proposal.task)) : judgeAdaptation(plan, proposal);
}

function envelopeRefusal(
  plan: Plan,
  proposal: JsonObject,
  { abilities, warn }: AuthorizeContext,
): Refused | undefined {
  const budget = { contract: plan.contract, state: plan.history.stateOf(resourceFold), abilities };
  const admission = admitDispatch(budget, dispatchOf(plan, proposal));
  if (admission instanceof Refusal) return refused("envelope-exceeded", admission.message, admission.next);
  for (const warning of admission.warnings) warn?.(warning);
  return undefined;
}

/** The budget is asked before the proposal's shape is checked, so a malformed impact counts as none. */
function dispatchOf(plan: Plan, { type, task, kind, resource_impact: impact }: JsonObject): Dispatch {
  if (type === "select") {
    const found = findTask(plan, textOf(task));
    return { kind: "select", task: found instanceof Refusal ? "" : found.id };
  }
  const { declared, unit }: JsonObject = isJsonObject(impact) ? impact : {};
  const amount = Number(textOf(declared));
  return {
    kind: "adapt",
    retry: kind === "retry",
    impact: amount > 0 ? { declared: amount, unit: textOf(unit) } : undefined,
  };
}

function judgeSelection(plan: Plan, name: string): Authorization {
  const task = findTask(plan, name);
  if (task instanceof Refusal) return refused("unknown-task", task.message, task.next);
  if (isTaskDone(plan, task)) return refused("task-complete", `${task.id} is done`, "dwp next");
  const open = openPrerequisites(plan, task);
  if (open.length > 0)
    return refused("prerequisite-open", `${task.id} waits for ${open.join(", ")}`, "dwp next");
  const rival = rivalOf(plan, task);
  if (rival) {
    return refused(
      "surface-serialization",
      `${rival.id} is under way and may touch the same files as ${task.id}`,
      `dwp done ${rival.id}`,
    );
  }
  return { decision: "accept", type: "select", checks: SELECT_CHECKS, task: task.id };
}
