import type { Task } from "@dwp/contract";
import type { Plan, PlanRef } from "@dwp/ledger";
import { personTold, transact } from "@dwp/ledger/internal";
import { findTask, isTaskDone, openDelegations } from "@dwp/ledger/queries";
import { orThrow, Refusal } from "@dwp/wire";
import { signatureOf } from "../escalation/answer.ts";
import { assertSendable } from "../post/post.ts";
import type { Speaker, Steered } from "./request.ts";

export interface TellRequest extends Speaker {
  readonly task: string;
  /** Kept word for word. */
  readonly text: string;
  /** Ends the turn that a lead has under way. Its edits are kept. */
  readonly now?: boolean;
}

/** Puts the person's words into each of the task's briefs from now on. A lead merges no work whose agent has not read them. */
export function tell(ref: PlanRef, request: TellRequest): Promise<Steered> {
  const { text, now } = request;
  return transact(ref, { access: "person" }, ({ plan, append }) => {
    assertSendable({ text });
    const task = orThrow(findTask(plan, request.task));
    orThrow(doneRefusal(plan, task) ?? childRefusal(plan, task));
    const { seq } = append({
      ...personTold.draft({ task: task.id, text, now: now || undefined }),
      ...signatureOf(request),
    });
    return { seq, task: task.id, isMidTurn: openDelegations(plan, task.id).length > 0 };
  });
}

export function doneRefusal(plan: Plan, task: Task): Refusal | undefined {
  if (!isTaskDone(plan, task)) return undefined;
  return new Refusal({
    code: "task_done",
    message: `${task.id} is done, so no agent will work on it again.`,
    next: `To send it back: dwp redo ${task.id} "WHY"`,
  });
}

export function childRefusal({ policy }: Plan, { id }: Task): Refusal | undefined {
  const child = policy.tasks?.[id]?.child;
  return (
    child &&
    new Refusal({
      code: "task_has_no_agent",
      message: `${id} stands for the plan ${child.plan} in ${child.repo}, and has no agent of its own.`,
      next: "Say it to one of that plan's tasks.",
    })
  );
}
