/*
 * The merge queue. Each task's work is merged onto that of the tasks ahead of it, and gated there while they are still
 * being gated. Only the head is ever landed or blamed, because only its gate ran on the plan's branch as it is.
 *
 * The queue is a guess about the future, so nothing of it is stored: a new lead starts with an empty one.
 */
import { openEscalations } from "@dwp/ledger";
import { openPrerequisites } from "@dwp/ledger/queries";
import type { Effect, Known, QueueEntry, Work } from "./effects.ts";
import { progressOf } from "./progress.ts";
import type { Step } from "./step.ts";

export interface QueueState extends Pick<Known, "plan" | "tip" | "queue"> {
  readonly running: readonly Step[];
}

/** The entries that may still be landed or blamed. The work of the others is simply due again. */
export function standingEntries({ plan, tip, queue, running }: QueueState): QueueEntry[] {
  const blocked = new Set(openEscalations(plan).map(({ task }) => task));
  const standing: QueueEntry[] = [];
  for (const entry of queue) {
    const { task, turn, onto, contractId, atHead } = entry;
    const step = running.find((one) => one.task?.id === task.id);
    const { finished } = progressOf(plan, task.id);
    const isSameWork = finished !== undefined && finished.id === turn.id && finished.commit === turn.commit;
    const isReady = !blocked.has(task.id) && openPrerequisites(plan, task).length === 0;
    const isCurrent = isSameWork && contractId === plan.contractId && isReady;
    // One that is being landed must keep the next from landing too.
    const stands = step?.kind === "settle" || (isCurrent && (step !== undefined || atHead !== undefined));
    if (stands && onto === topOf(standing, tip)) standing.push(entry);
  }
  return standing;
}

/** What the next entry is stacked on: the nearest one ahead that has not failed. */
export function topOf(queue: readonly QueueEntry[], tip: string): string {
  return queue.findLast(({ commit }) => commit !== undefined)?.commit ?? tip;
}

/** Replaces the task's entry where it stands, or adds one at the end. */
export function withEntry(queue: readonly QueueEntry[], entry: QueueEntry): QueueEntry[] {
  const at = queue.findIndex(({ task }) => task.id === entry.task.id);
  return at < 0 ? [...queue, entry] : queue.with(at, entry);
}

export function settlementDue({ queue: [head], running }: QueueState): Step[] {
  const isDue = head?.atHead !== undefined && !running.some(({ task }) => task?.id === head.task.id);
  return isDue ? [{ kind: "settle", task: head.task }] : [];
}

/** Work is merged one task at a time, since each needs the commit of the last. Each entry may hold a workspace. */
export function hasRoomInQueue({ queue, running }: QueueState, checks: number): boolean {
  const isMerging = running.some(
    (step) => step.kind === "integrate" && !queue.some(({ task }) => task.id === step.task.id),
  );
  return !isMerging && queue.length < 2 * checks;
}

/** Others may be stacked on `commit`. */
export function queued(
  { task, turn, onto, contractId, commit }: Work & { commit: string },
  atHead?: Effect[],
): Effect {
  return { kind: "enqueue", entry: { task, turn, onto, contractId, commit, atHead } };
}

/** The fault may lie with work that is ahead, so the blame waits until that has landed. */
export function failing({ task, turn, onto, contractId }: Work, blame: Effect[]): Effect {
  return { kind: "enqueue", entry: { task, turn, onto, contractId, atHead: blame } };
}

/** With nothing left to do for it, the entry leaves the queue when its step ends. */
export function settle({ atHead = [], ...entry }: QueueEntry): Effect[] {
  return [{ kind: "enqueue", entry }, ...atHead];
}
