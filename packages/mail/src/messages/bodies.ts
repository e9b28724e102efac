/* What a message of each kind holds. One that holds something else is read as a plain notice, so that nothing is lost. */

import type { Question } from "@dwp/ledger/internal";
import { CLASS_NAMES } from "@dwp/ledger/internal";
import { isMessage, type Message } from "@dwp/succession/internal";
import { lazyGuard } from "@dwp/wire/schema";
import * as z from "zod/mini";
import type { Decision } from "../escalation/decide.ts";
import { blockerIn, letterOf } from "../post/letter.ts";

/** A body is JSON, so what has no task says null. */
type Sent<T> = Omit<T, "task"> & { readonly task: string | null };

const isQuestion = lazyGuard<Sent<Question>>(() =>
  z.object({ task: z.nullable(z.string()), class: z.enum(CLASS_NAMES), question: z.string() }),
);

const isDecision = lazyGuard<Sent<Decision>>(() =>
  z.object({
    task: z.nullable(z.string()),
    options: z.array(z.string()),
    choice: z.string(),
    reason: z.string(),
    undo: z.string(),
  }),
);

/** An escalation's question, or that of a `blocked` notice. A topic is the lead's own to give. */
export function questionIn(message: Message): Sent<Question> | undefined {
  const { kind, body, from } = message;
  if (kind === "escalation" && isQuestion(body))
    return { task: body.task, class: body.class, question: body.question };
  const blocker = kind === "notice" ? blockerIn(letterOf(message).text) : undefined;
  return blocker && { ...blocker, task: from };
}

export function decisionIn({ kind, body }: Message): Sent<Decision> | undefined {
  return kind === "decision" && isDecision(body) ? body : undefined;
}

/** The message of which the lead was sent a copy. */
export function originalOf({ kind, body }: Message): Message | undefined {
  return kind === "copy" && isMessage(body) ? body : undefined;
}
