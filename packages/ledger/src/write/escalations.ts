/* How escalations and their answers are written into the journal. */
import type { Actor, EventDraft } from "@dwp/journal";
import type { MarkFacts } from "@dwp/journal/internal";
import { CLASSES, classNamed, type EscalationClass } from "../records/escalation-classes.ts";
import type { Escalation } from "../records/types.ts";
import { openEscalations } from "../rules/task-state.ts";
import type { Transaction } from "./transaction.ts";

export interface Question {
  /** Left out, it concerns the whole plan. */
  readonly task?: string;
  readonly class: EscalationClass;
  readonly question: string;
  /** What the lead asks about, by which it later knows its own question. */
  readonly topic?: string;
}

export interface Raised {
  readonly seq: number;
  /** False if the same question was open already. */
  readonly isNew: boolean;
}

/** Who an event is recorded as coming from. */
export interface Signature {
  readonly actor?: Actor;
  readonly note?: string;
  readonly mark?: MarkFacts;
}

/** A question is asked once, however often it is raised while it is open. */
export function raise({ plan, append }: Transaction, asked: Question, actor?: Actor): Raised {
  const { task, question, topic } = asked;
  const open = openEscalations(plan).find(
    (one) => one.task === task && one.class === asked.class && one.question === question,
  );
  if (open) return { seq: open.seq, isNew: false };
  const { title, category } = CLASSES[asked.class];
  const { seq } = append({
    type: "intervention",
    category,
    description: `${asked.class} ${title}: ${task ?? "the plan"} waits for a person`,
    question,
    actor,
    mark: { escalation: asked.class, task, topic },
  });
  return { seq, isNew: true };
}

/** With no actor it is dwp's own note that the question no longer arises. */
export function resolutionOf(
  { seq, task, class: name, question, resolver }: Escalation,
  text: string,
  { actor, note, mark }: Signature = {},
): EventDraft {
  if (resolver && task)
    return { type: "blocker", task, action: "resolved", actor, note: text, mark: { ...mark } };
  return {
    type: "intervention",
    category: CLASSES[classNamed(name) ?? "C1"].category,
    description: `${name} escalation at seq ${seq} ${actor ? "answered" : "withdrawn"}`,
    question,
    resolution: text,
    actor,
    note,
    mark: { ...mark, answers: String(seq) },
  };
}
