import { defineStatement } from "@dwp/journal/internal";
import type { PlanRef } from "@dwp/ledger";
import { transact } from "@dwp/ledger/internal";
import * as z from "zod/mini";
import { agentActor, LEAD, participantOf, taskOf } from "../post/participant.ts";
import { assertSendable, storeOf } from "../post/post.ts";

export interface Decision {
  /** Default: a lane's own task, else the whole plan. */
  readonly task?: string;
  /** What was considered. The choice is added if it is not among them. */
  readonly options: readonly string[];
  readonly choice: string;
  readonly reason: string;
  /** How to take it back. */
  readonly undo: string;
}

export interface Decided extends Decision {
  /** `sent`: it waits in the lead's queue, and the lead will record it. */
  readonly outcome: "recorded" | "sent";
  readonly seq?: number;
}

/** An agent chose for itself, as it must when no class of escalation fits. `message` is the id of its mail. */
export const decisionMade = defineStatement<Decision & { message?: string }>("decision", () =>
  z.object({
    task: z.optional(z.string()),
    options: z.array(z.string()),
    choice: z.string(),
    reason: z.string(),
    undo: z.string(),
    message: z.optional(z.string()),
  }),
);

export async function decide(ref: PlanRef, request: Decision): Promise<Decided> {
  const { choice, reason, undo } = request;
  const options = [...new Set([...request.options, choice])];
  assertSendable({ choice, reason, undo });
  for (const option of options) assertSendable({ option });
  const caller = await participantOf(ref);
  const task = taskOf(ref, caller, request.task);
  const decision = { task, options, choice, reason, undo };

  if (caller.leads) {
    const draft = { ...decisionMade.draft(decision), actor: agentActor(caller.name) };
    return {
      ...decision,
      outcome: "recorded",
      seq: (await transact(ref, {}, ({ append }) => append(draft))).seq,
    };
  }
  const body = { ...decision, task: task ?? null };
  await (await storeOf(ref)).post({ from: caller.name, to: LEAD, kind: "decision", body });
  return { ...decision, outcome: "sent" };
}
