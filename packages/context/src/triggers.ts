import { schedulingOf, type Task } from "@dwp/contract";
import type { Plan } from "@dwp/ledger";
import { amendmentsInForce, attemptOf } from "@dwp/ledger/queries";
import type { ContextManifest } from "./types.ts";

type Trigger = NonNullable<ContextManifest["history_triggers"]>[number];

/** What should make an agent load more history. A trigger is listed only if the journal shows that it happened. */
export function historyTriggers(plan: Plan, task: Task): Trigger[] {
  return [
    { trigger: "none", loads: "this manifest alone" },
    ...handoffTrigger(plan, task),
    ...amendmentTrigger(plan, task),
  ];
}

function handoffTrigger(plan: Plan, task: Task): Trigger[] {
  const seq = attemptOf(plan, task.id)?.handoffSeq;
  if (!seq) return [];
  const terms = Object.entries(schedulingOf(plan.contract).handoff).map(([key, value]) => `${key}=${value}`);
  return [
    {
      trigger: terms.length > 0 ? `handoff (${terms.sort().join("; ")})` : "handoff",
      loads: `state.json, this manifest, and the handoff observation at seq ${seq} with its packet`,
    },
  ];
}

function amendmentTrigger(plan: Plan, task: Task): Trigger[] {
  const seqs = amendmentsInForce(plan)
    .filter((amendment) => amendment.affectedTasks.includes(task.id))
    .map(({ seq }) => seq);
  if (seqs.length === 0) return [];
  return [
    {
      trigger: "an amendment affects this task",
      loads: `the amendment at seq ${seqs.join(", ")} and the revised criterion`,
    },
  ];
}
