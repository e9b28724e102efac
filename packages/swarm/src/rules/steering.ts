/* What a lead does about the person's `tell` and `stop`. */

import { openEscalations, type Plan } from "@dwp/ledger";
import { type AskedStop, askedStopOf } from "@dwp/ledger/queries";
import { type Question, STOP_TOPIC } from "@dwp/mail/internal";
import { type Effect, record, say } from "./effects.ts";
import { circumstance } from "./needs.ts";
import { progressOf } from "./progress.ts";
import { briefedAt } from "./statements.ts";

/** A stop from before this lead was started was meant for another. */
export function stopOfRun(plan: Plan, startedAtSeq: number): AskedStop | undefined {
  const stop = askedStopOf(plan);
  return stop && stop.seq >= startedAtSeq ? stop : undefined;
}

export function needOfStop({ by }: AskedStop): Question {
  const need = {
    message: `${by.identity} stopped the run.`,
    next: "The work so far is kept, and the next run goes on from it.",
  };
  return circumstance("C1", "stopped", need);
}

/** A lane can take minutes to prepare, and the person may have stopped its task or the run meanwhile. */
export function mayLaunch(plan: Plan, task: string, startedAtSeq: number): boolean {
  const isStopped = openEscalations(plan).some((one) => one.task === task && one.topic === STOP_TOPIC);
  return !isStopped && !stopOfRun(plan, startedAtSeq);
}

export function mustEndTurn(plan: Plan, task: string): boolean {
  const { isMidTurn = false, interruptSeq = -1, briefSeq = 0 } = progressOf(plan, task);
  return isMidTurn && interruptSeq >= briefSeq;
}

/** What the person said between the writing of a brief and the launch must not count as heard. */
export function afterBriefing(plan: Plan, task: string, seq: number): Effect[] {
  const { toldSeq = -1, interruptSeq = -1 } = progressOf(plan, task);
  return Math.max(toldSeq, interruptSeq) >= seq ? [record(briefedAt.draft({ task, seq }))] : [];
}

/** The person's words may come while the work is being landed. */
export function ifToldTooLate(plan: Plan, task: string): Effect[] {
  return progressOf(plan, task).hasUnheardWords
    ? [
        say(
          "notice",
          `it was done before your words reached it. To send it back: dwp redo ${task} "WHY"`,
          task,
        ),
      ]
    : [];
}
