/* Whether work that came back gets another turn, or the person gets a question. */
import type { Abilities } from "@dwp/config";
import type { Task } from "@dwp/contract";
import { booksOf } from "@dwp/delegation/internal";
import type { EventDraft } from "@dwp/journal";
import type { Plan } from "@dwp/ledger";
import { howToAllow, leftOutOf, type Question } from "@dwp/mail/internal";
import { admitDispatch, type Budget } from "@dwp/resources";
import { judgeAdaptation } from "@dwp/scheduler/internal";
import { Refusal } from "@dwp/wire";
import { branchOf } from "@dwp/workspace/internal";
import type { Setback } from "./effects.ts";
import { progressOf } from "./progress.ts";
import { RETRIES_TOPIC } from "./topics.ts";

export function budgetOf(plan: Plan, abilities: Abilities): Budget {
  return { ...booksOf(plan), abilities };
}

/** The retry to record, if the contract's caps and the budget allow one. `trigger` is the seq of the setback. */
export function retryOrQuestion(
  plan: Plan,
  abilities: Abilities,
  setback: Setback,
  trigger: number,
): { retry: EventDraft } | { question: Question } {
  if (setback.needsPerson) return questionAbout(plan, setback, "No agent can fix that.");
  const retry = retryOf(plan, setback, trigger);
  const verdict = judgeAdaptation(plan, retry);
  if (verdict.decision === "refuse")
    return questionAbout(plan, setback, `No retry is left: ${verdict.reason}.`);
  const admission = admitDispatch(budgetOf(plan, abilities), { kind: "adapt", retry: true });
  if (admission instanceof Refusal)
    return questionAbout(plan, setback, `No retry is allowed: ${admission.message}`);
  return { retry: { type: "adaptation", decision: "authorized", ...retry } };
}

export function hasRetryLeft(plan: Plan, { id: task }: Task): boolean {
  return (
    judgeAdaptation(plan, retryOf(plan, { task, cause: "A further failure" }, plan.history.nextSeq))
      .decision !== "refuse"
  );
}

// biome-ignore lint/nursery/useExplicitReturnType: it is part of an event, whose type is inferred from its schema
function retryOf(plan: Plan, setback: Setback, trigger: number) {
  const { id, gate_intent } = plan.index.tasks.get(setback.task) as Task;
  const criteria = setback.criterion ? [setback.criterion] : gate_intent.map(({ criterion }) => criterion);
  return {
    kind: "retry" as const,
    trigger_observation: trigger,
    evidence_artifact: setback.log ?? `seq ${trigger}`,
    hypothesis: "An agent that is shown the failure can fix it.",
    action: "Give the task another turn, with the failure and the dead ends in its brief.",
    rationale: setback.cause,
    authority: plan.contract.authorization.authority,
    affected_tasks: [id],
    affected_criteria: [...new Set(criteria)],
    evidence_invalidated: [],
    evidence_preserved: [],
  };
}

function questionAbout(
  plan: Plan,
  { task, cause, remedy, log }: Setback,
  why: string,
): { question: Question } {
  const where = `${log ? `Its log is ${log}. ` : ""}The work is on ${branchOf(plan, task)}.`;
  const leftOut = leftOutOf(plan, task);
  const allowing = leftOut.length > 0 && howToAllow(plan, task, leftOut);
  const refused = progressOf(plan, task).last?.refused;
  const lines = [
    cause,
    why,
    remedy,
    allowing,
    refused && `The agent ${refused}`,
    `${where} An answer gives the agent one more turn.`,
  ];
  return {
    question: { task, class: "C4", topic: RETRIES_TOPIC, question: lines.filter(Boolean).join("\n") },
  };
}
