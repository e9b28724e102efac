import { generationOf, schedulingOf } from "@dwp/contract";
import { eventSchemaUrl, type JournalEvent, validateEvent } from "@dwp/journal";
import type { Plan } from "@dwp/ledger";
import { AMEND_HINT } from "@dwp/ledger/rules";
import { describeProblems, type JsonObject } from "@dwp/wire";
import { type Authorization, type Refused, refused } from "./authorization.ts";
import { schedulerFold } from "./fold.ts";

type Adaptation = JournalEvent<"adaptation">;

const CHECKS = ["contract", "approval", "invariants", "envelope", "adaptation-shape", "caps", "blind-retry"];

export function judgeAdaptation(plan: Plan, proposal: JsonObject): Authorization {
  const checked = validateEvent({
    ...proposal,
    type: "adaptation",
    decision: "authorized",
    actor: { kind: "agent", identity: "dwp-scheduler/6.0" },
    schema: eventSchemaUrl(generationOf(plan.contract)),
    plan: plan.contract.plan,
    contract_id: plan.contractId,
    seq: plan.history.nextSeq,
    ts: plan.history.stateOf(schedulerFold).latestTs,
  });
  if (!checked.ok) {
    return refused(
      "adaptation-shape",
      describeProblems("proposal", checked.problems).join("; "),
      "Correct those fields.",
    );
  }
  const event = checked.value as Adaptation;
  const refusal = capRefusal(plan, event) ?? (event.kind === "retry" ? retryRefusal(plan, event) : undefined);
  return refusal ?? { decision: "accept", type: "adapt", checks: CHECKS, event };
}

function capRefusal({ contract, history }: Plan, { affected_tasks }: Adaptation): Refused | undefined {
  const cap = schedulingOf(contract).max_adaptations_per_task;
  const { adaptations } = history.stateOf(schedulerFold);
  const task = affected_tasks.find((id) => (adaptations.get(id) ?? 0) >= cap);
  if (!task) return undefined;
  return refused(
    "adaptation-cap",
    `${task} has used its ${cap} adaptation(s)`,
    `To raise max_adaptations_per_task, ${AMEND_HINT}.`,
  );
}

function retryRefusal(
  { contract, history }: Plan,
  { affected_criteria: criteria, trigger_observation: trigger }: Adaptation,
): Refused | undefined {
  const cap = schedulingOf(contract).max_retries_per_gate;
  const { retries, lastRunSeq } = history.stateOf(schedulerFold);
  if (retries.filter((retried) => retried.some((id) => criteria.includes(id))).length >= cap) {
    return refused(
      "retry-cap",
      `the ${cap} retry(s) of ${criteria.join(", ")} are used up`,
      `To raise max_retries_per_gate, ${AMEND_HINT}.`,
    );
  }
  const lastRun = Math.max(0, ...criteria.map((id) => lastRunSeq.get(id) ?? 0));
  if (trigger > lastRun) return undefined;
  return refused(
    "blind-retry",
    `trigger_observation ${trigger} does not come after the last run, at seq ${lastRun}`,
    "Record what the failure showed as an observation, and cite its seq.",
  );
}
