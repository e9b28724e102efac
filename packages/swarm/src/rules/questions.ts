/* The lead's own questions to the person, and how each of them ends. */

import { type Escalation, openEscalations, type Plan } from "@dwp/ledger";
import { DOUBT_TOPIC, isAgreement } from "@dwp/ledger/internal";
import { attemptOf, closureOf, escalationsOf, invariantStandings, isTaskDone } from "@dwp/ledger/queries";
import { SCOPE_TOPIC, STOP_TOPIC } from "@dwp/mail/internal";
import { standingDoubts } from "./doubts.ts";
import { type Effect, record } from "./effects.ts";
import { hasStrays } from "./faults.ts";
import { FINDING_TOPIC, isJudgement } from "./topics.ts";

/** What follows from the sign-offs, amendments and answers that the person has given since being asked. */
export function afterJudgements(plan: Plan): Effect[] {
  return escalationsOf(plan).flatMap((asked) => sequelOf(plan, asked));
}

/** Takes back the open questions on these topics. */
export function withdrawing(plan: Plan, isOver: (topic: string | undefined) => boolean): Effect[] {
  const questions = openEscalations(plan).filter(({ topic }) => isOver(topic));
  return questions.length > 0 ? [{ kind: "withdraw", questions }] : [];
}

function sequelOf(plan: Plan, asked: Escalation): Effect[] {
  const { topic = "", answer } = asked;
  const task = plan.index.tasks.get(asked.task ?? "");
  const attempt = attemptOf(plan, asked.task ?? "");
  // The person stopped it while its work was being landed.
  if (task && topic === STOP_TOPIC && !answer && isTaskDone(plan, task))
    return [{ kind: "withdraw", questions: [asked] }];
  if (task && topic === SCOPE_TOPIC && !answer)
    return hasStrays(plan, task) ? [] : [{ kind: "withdraw", questions: [asked] }];
  if (task && topic === DOUBT_TOPIC)
    return answer || standingDoubts(plan, task.id).length > 0
      ? []
      : [{ kind: "withdraw", questions: [asked] }];
  if (!task || !attempt || topic === FINDING_TOPIC || !isJudgement(topic)) return [];
  const invariant = invariantStandings(plan, attempt.startSeq).find(({ id }) => id === topic);
  const isListed = task.gate_intent.some(({ criterion }) => criterion === topic);
  const isSettled = invariant
    ? invariant.state === "pass"
    : !isListed || closureOf(plan, task, topic).satisfied;
  if (!answer) return isSettled ? [{ kind: "withdraw", questions: [asked] }] : [];

  const isNewYes =
    isAgreement(answer.text) && answer.seq > Math.max(invariant?.result?.seq ?? 0, attempt.startSeq);
  if (!invariant || !isNewYes || isTaskDone(plan, task)) return [];
  const note = `the answer at seq ${answer.seq}`;
  return [
    record({ type: "observation", statement: `${topic}: pass`, trust: "asserted", actor: answer.by, note }),
  ];
}
