import type { Actor } from "@dwp/journal";
import { type Escalation, openEscalations, type Person, type Plan, type PlanRef } from "@dwp/ledger";
import { confirmationMark, personActor, resolutionOf, type Signature, transact } from "@dwp/ledger/internal";
import { attemptOf, findTask } from "@dwp/ledger/queries";
import { countOf, cut, orThrow, Refusal } from "@dwp/wire";
import { agentActor } from "../post/participant.ts";
import { assertSendable } from "../post/post.ts";
import { howToAllow, SCOPE_TOPIC } from "./scope-question.ts";

/** With neither, the plan's only open escalation. */
export interface EscalationChoice {
  readonly seq?: number;
  readonly task?: string;
}

export interface AnswerRequest extends Person, EscalationChoice {
  /** Kept word for word. */
  readonly text: string;
  /** The agent that passes the person's words on. */
  readonly relayedBy?: string;
}

export interface Answered {
  readonly seq: number;
  readonly escalation: Escalation;
}

/** Records a person's answer to an escalation, after which its task goes on. */
export async function answer(ref: PlanRef, request: AnswerRequest): Promise<Answered> {
  const { text } = request;
  assertSendable({ answer: text });
  return transact(ref, { access: "person" }, ({ plan, append }) => {
    const escalation = orThrow(findEscalation(plan, request));
    orThrow(emptyConsentRefusal(plan, escalation, text));
    const signature = signatureOf(request);
    // A blocker's event has no room for a long answer, so the usual event follows it.
    if (escalation.resolver) append(resolutionOf(escalation, "Answered.", signature));
    return {
      seq: append(resolutionOf({ ...escalation, resolver: undefined }, text, signature)).seq,
      escalation,
    };
  });
}

export function signatureOf(
  request: Person & Pick<AnswerRequest, "relayedBy">,
): Signature & { actor: Actor } {
  const { relayedBy, confirmed } = request;
  const person = personActor(request);
  if (relayedBy === undefined) return { actor: person, mark: confirmationMark(confirmed) };
  const note = `the answer of ${person.identity}, relayed by ${relayedBy}`;
  return { actor: agentActor(relayedBy), note, mark: confirmationMark(false) };
}

/** A bare "yes" to a scope question widens nothing, so the agent's next turn would end in the same question. */
export function emptyConsentRefusal(
  plan: Plan,
  { task, topic }: Escalation,
  text: string,
): Refusal | undefined {
  if (!task || topic !== SCOPE_TOPIC || !BARE_CONSENT.test(text)) return undefined;
  return new Refusal({
    code: "answer_widens_nothing",
    message: `"${text.trim()}" widens nothing: what a task may change is set by the plan. The question is still open.`,
    next: howToAllow(plan, task, attemptOf(plan, task)?.strays ?? []),
  });
}

const BARE_CONSENT =
  /^\W*((y|yes|yep|yeah|ok|okay|sure|fine|please|go ahead|do it|allow(ed| it)?|approved?)\b\W*)+$/i;

export function matchingEscalations(
  plan: Plan,
  { seq, task: name }: EscalationChoice,
): Escalation[] | Refusal {
  const task = name === undefined ? undefined : findTask(plan, name);
  if (task instanceof Refusal) return task;
  return openEscalations(plan).filter(
    (one) => (seq === undefined || one.seq === seq) && (task === undefined || one.task === task.id),
  );
}

export function findEscalation(plan: Plan, choice: EscalationChoice): Escalation | Refusal {
  const open = matchingEscalations(plan, choice);
  if (open instanceof Refusal) return open;
  if (open.length > 1) return ambiguous(open);
  const { task, seq } = choice;
  const which = `${task ? ` for ${task}` : ""}${seq === undefined ? "" : ` at seq ${seq}`}`;
  return (
    open[0] ??
    new Refusal({
      code: "nothing_to_answer",
      message: `No escalation is open${which}.`,
      next: "To list the open ones: dwp answer",
    })
  );
}

function ambiguous(open: readonly Escalation[]): Refusal {
  const lines = open.map(
    (one) => `\n  ${one.seq}  ${one.class} ${one.task ?? "plan"}: ${cut(one.question, 100)}`,
  );
  return new Refusal({
    kind: "usage",
    code: "which_escalation",
    message: `${countOf(open.length, "escalation")} are open:${lines.join("")}`,
    next: `dwp answer --seq ${open[0]?.seq} "YOUR ANSWER"`,
  });
}
