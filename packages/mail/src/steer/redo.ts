import type { Task } from "@dwp/contract";
import { withDependants } from "@dwp/contract/internal";
import { openEscalations, type Plan, type PlanRef } from "@dwp/ledger";
import { mergesFold, personTold, reopenTask, resolutionOf, transact } from "@dwp/ledger/internal";
import { findTask, hasStarted, isTaskDone, openDelegations } from "@dwp/ledger/queries";
import { approvalRefusal } from "@dwp/ledger/rules";
import { cut, orThrow, Refusal } from "@dwp/wire";
import { signatureOf } from "../escalation/answer.ts";
import { assertSendable } from "../post/post.ts";
import type { Speaker, Steered } from "./request.ts";
import { judgeAgain } from "./statements.ts";
import { childRefusal } from "./tell.ts";

export interface RedoRequest extends Speaker {
  readonly task: string;
  /** With it, the task goes back to an agent, who gets these words. */
  readonly why?: string;
}

export interface Redone extends Steered {
  /** The done tasks that are open again: this one if it was done, and with `why` those that build on it. */
  readonly reopened: readonly string[];
}

/** Lets a task go on. Finished work is only gated again, unless the person says why it must change. */
export function redo(ref: PlanRef, request: RedoRequest): Promise<Redone> {
  const { why } = request;
  return transact(ref, { access: "person", folds: [mergesFold] }, async (transaction) => {
    const { plan, append } = transaction;
    const task = orThrow(findTask(plan, request.task));
    const signature = signatureOf(request);
    if (why !== undefined) assertSendable({ reason: why });
    orThrow(
      approvalRefusal(plan, "error") ??
        (why === undefined ? resumeRefusal(plan, task) : childRefusal(plan, task)),
    );

    const affected = why === undefined ? [task] : withDependants(plan.index, task);
    const reopened = affected.filter((one) => isTaskDone(plan, one));
    // A lead may look between any two of these events, so the words come before the task is open, and the task before its dependants.
    let seq =
      why === undefined
        ? undefined
        : append({ ...personTold.draft({ task: task.id, text: why }), ...signature }).seq;
    for (const one of reopened) {
      await reopenTask(ref, transaction, one, signature.actor);
      if (one === task && why !== undefined) continue;
      seq ??= plan.history.nextSeq;
      append({ ...judgeAgain.draft({ task: one.id, merged: true }), ...signature });
    }
    seq ??= append({ ...judgeAgain.draft({ task: task.id }), ...signature }).seq;
    for (const asked of openEscalations(plan).filter((one) => one.task === task.id))
      append(resolutionOf(asked, `The task goes on, by the redo at seq ${seq}.`));
    const isMidTurn = openDelegations(plan, task.id).length > 0;
    return { seq, task: task.id, isMidTurn, reopened: reopened.map(({ id }) => id) };
  });
}

function resumeRefusal(plan: Plan, { id }: Task): Refusal | undefined {
  const open = openEscalations(plan).filter(({ task }) => task === id);
  // The lead asks its own questions again if they still arise. An agent's would be lost.
  const asked = open.find(({ topic }) => topic === undefined);
  if (asked) {
    return new Refusal({
      code: "answer_needed",
      message: `${id} waits for an answer: ${cut(asked.question, 300)}`,
      next: `dwp answer --seq ${asked.seq} "YOUR ANSWER"`,
    });
  }
  if (open.length > 0 || hasStarted(plan, id)) return undefined;
  return new Refusal({
    code: "nothing_to_redo",
    message: `${id} has not started, and is not stopped.`,
    next: "dwp run, or by hand dwp next",
  });
}
