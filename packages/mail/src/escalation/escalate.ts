import type { PlanRef } from "@dwp/ledger";
import { CLASS_LIST, classNamed, type Question, raise, transact } from "@dwp/ledger/internal";
import { Refusal } from "@dwp/wire";
import { agentActor, LEAD, participantOf, taskOf } from "../post/participant.ts";
import { assertSendable, storeOf } from "../post/post.ts";

export interface EscalateRequest {
  /** Default: a lane's own task, else the whole plan. */
  readonly task?: string;
  /** `C1` to `C7`. */
  readonly class: string | undefined;
  readonly question: string;
}

export interface Escalated extends Omit<Question, "topic"> {
  /** `sent`: it waits in the lead's queue, and the lead will record it. */
  readonly outcome: "recorded" | "already_open" | "sent";
  readonly seq?: number;
}

/** Puts a question to the person. Its task waits for the answer, and so do the tasks that depend on it. */
export async function escalate(ref: PlanRef, request: EscalateRequest): Promise<Escalated> {
  const name = classNamed(request.class);
  if (!name) throw noClass(request.class);
  assertSendable({ question: request.question });
  const caller = await participantOf(ref);
  const task = taskOf(ref, caller, request.task);
  const asked = { task, class: name, question: request.question };

  if (caller.leads) {
    const { seq, isNew } = await transact(ref, {}, (writing) =>
      raise(writing, asked, agentActor(caller.name)),
    );
    return { ...asked, seq, outcome: isNew ? "recorded" : "already_open" };
  }
  const body = { ...asked, task: task ?? null };
  await (await storeOf(ref)).post({ from: caller.name, to: LEAD, kind: "escalation", body });
  return { ...asked, outcome: "sent" };
}

function noClass(given: string | undefined): Refusal {
  return new Refusal({
    kind: "usage",
    code: "no_class",
    message: `An escalation needs a class${given ? `, and '${given}' is none` : ""}: ${CLASS_LIST}.`,
    next: "If none fits, take the option that you would recommend, record it with dwp decide, and go on.",
  });
}
