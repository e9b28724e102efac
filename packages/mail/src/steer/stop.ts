import { openEscalations, type PlanRef } from "@dwp/ledger";
import { raise, stopAsked, transact } from "@dwp/ledger/internal";
import { findTask, openDelegations } from "@dwp/ledger/queries";
import { assertAccess } from "@dwp/ledger/rules";
import { orThrow } from "@dwp/wire";
import { signatureOf } from "../escalation/answer.ts";
import { isRunning, type Speaker, STOP_TOPIC } from "./request.ts";
import { doneRefusal } from "./tell.ts";

export interface StopRequest extends Speaker {
  /** Left out, it is the run that stops. */
  readonly task?: string;
  /** Ends the turns that are under way, and does not wait for them. Their edits are kept. */
  readonly now?: boolean;
}

export interface Stopped {
  /** Of the event that records it. None if there was no run to stop. */
  readonly seq?: number;
  readonly task?: string;
  /** An agent is at work on what was stopped. */
  readonly isMidTurn: boolean;
}

/** Parks one task until `redo`, or has the lead that is running park the run. */
export async function stop(ref: PlanRef, request: StopRequest): Promise<Stopped> {
  await assertAccess(ref, "person");
  if (request.task === undefined && !(await isRunning(ref))) return { isMidTurn: false };
  return transact(ref, { access: "person" }, (transaction) => {
    const { plan, append } = transaction;
    const task = request.task === undefined ? undefined : orThrow(findTask(plan, request.task));
    orThrow(task && doneRefusal(plan, task));
    const signature = signatureOf(request);
    // The question comes first, so that no lead sees the turn's end without it and begins another.
    if (task && !openEscalations(plan).some((one) => one.task === task.id && one.topic === STOP_TOPIC)) {
      const question = `${request.authority} stopped this task.\nTo go on: dwp redo ${task.id}`;
      raise(transaction, { task: task.id, class: "C1", topic: STOP_TOPIC, question }, signature.actor);
    }
    const { seq } = append({
      ...stopAsked.draft({ task: task?.id, now: request.now || undefined }),
      ...signature,
    });
    const isMidTurn = (task ? [task] : plan.contract.tasks).some(
      ({ id }) => openDelegations(plan, id).length > 0,
    );
    return { seq, task: task?.id, isMidTurn };
  });
}
