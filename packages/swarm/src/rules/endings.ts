/* What follows a turn that ended through no fault of its work. */
import { isPassingTrouble, type Run, type RunOutcome } from "@dwp/delegation/internal";
import { openEscalations, type Plan } from "@dwp/ledger";
import type { Account } from "@dwp/pool";
import { type Effect, say } from "./effects.ts";
import { progressOf } from "./progress.ts";
import type { Turn } from "./statements.ts";
import { RETRIES_TOPIC } from "./topics.ts";

/** A conversation that is fuller than this would soon have to be handed off. */
const MOST_CONTEXT_PCT = 60;

/** For the person, where the ending that the journal has is too coarse. */
export function wordsForTrouble(outcome: RunOutcome): string | undefined {
  if (outcome.ending === "budget") return `is stopped, and its edits are saved (${outcome.reason})`;
  if (!isPassingTrouble(outcome)) return undefined;
  return `${outcome.ending === "outage" ? "met an outage" : "is throttled"}, which costs no retry (${outcome.reason})`;
}

/** The account is out, so the tasks that ran out of retries on it get another turn, and no longer need the person. */
export function afterAccountFailed(plan: Plan, { account, task }: Run, victims: readonly string[]): Effect[] {
  const questions = openEscalations(plan).filter(({ task: asked = "", topic }) => {
    const { last } = progressOf(plan, asked);
    return (
      topic === RETRIES_TOPIC &&
      victims.includes(asked) &&
      last?.ending === "failed" &&
      last.account === account
    );
  });
  return [
    say("notice", `${account} is taken out of this run: it fails in the same way on different tasks`, task),
    ...(questions.length > 0 ? [{ kind: "withdraw", questions } as const] : []),
  ];
}

/** Whether the next turn goes on with the last one's conversation. One that broke down, or was handed off, is left behind. */
export function mayResume(
  last: Turn,
  earlier: Run,
  outcome: RunOutcome,
  next: { account: Account; cwd: string },
): boolean {
  const isSound = last.ending !== "handoff" && (last.ending !== "failed" || outcome.timed_out === true);
  const isSamePlace =
    earlier.account === next.account.name && earlier.kind === next.account.kind && earlier.cwd === next.cwd;
  return (
    outcome.conversation !== undefined &&
    isSound &&
    isSamePlace &&
    (outcome.context_pct ?? 0) <= MOST_CONTEXT_PCT
  );
}
