/* Hidden tests in a run: a tester writes those that the person has not, and a dispute about one goes to the reviewer. */

import type { Task } from "@dwp/contract";
import { redactSecrets } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { hiddenPathsOf, PERSONS_HIDDEN_DIR } from "@dwp/ledger/internal";
import { hiddenTestsOf } from "@dwp/ledger/queries";
import { sentBack } from "@dwp/runner/internal/watch";
import { cut, isRefusal, type Refusal } from "@dwp/wire";
import { type Effect, type HappeningOf, type Known, record, say } from "./effects.ts";
import { hiddenTestDisputed, testerWanted } from "./hidden-progress.ts";
import { markedLine } from "./marked-lines.ts";
import { progressOf } from "./progress.ts";
import { CHECK_TOPIC } from "./topics.ts";

const MOST_TESTERS = 2;
const MOST_REVIEWS = 2;
const WORDS_KEPT = 2000;
const DISPUTE_LINE = markedLine(/DISPUTE[*_`]*:[*_` ]*(\S.*)$/m);
const RULING_LINE = markedLine(/DISPUTE[*_`: ]+(upheld|rejected)\b[*_`: -]*(.*?)[*_` \t]*$/im);

export function isTesterDue(plan: Plan, task: Task): boolean {
  return (
    hiddenPathsOf(plan.policy, task).length > 0 && progressOf(plan, task.id).hiddenTests?.wanted !== undefined
  );
}

/** Whether the task's hidden tests have yet to be seen to fail on the old code. */
export function isHiddenTryDue(plan: Plan, task: Task): boolean {
  const paths = hiddenPathsOf(plan.policy, task);
  const { wanted, isRewritten } = progressOf(plan, task.id).hiddenTests ?? {};
  const isTried = hiddenTestsOf(plan, task.id)?.paths.join() === paths.join() && !isRewritten;
  return paths.length > 0 && !isTried && wanted === undefined;
}

export function afterHiddenTry(
  { plan }: Known,
  { task: { id: task }, refusal, isTesters }: HappeningOf<"hidden_tried">,
): Effect[] {
  if (!refusal) return [say("check", "its hidden tests fail before the work, as they should", task)];
  const { testers = 0 } = progressOf(plan, task).hiddenTests ?? {};
  const isForTester =
    isRefusal(refusal, "hidden_tests_missing") || (isTesters && isRefusal(refusal, "hidden_tests_pass"));
  if (isForTester && testers < MOST_TESTERS)
    return [record(testerWanted.draft({ task, why: testers > 0 ? refusal.message : "" }))];
  const question = `${refusal.message}\n${refusal.next} The next run tries again.`;
  return [{ kind: "ask", question: { task, class: "C4", topic: CHECK_TOPIC, question } }];
}

/** What a writer's last message holds against a hidden test, if anything. */
export function disputeIn(lastWords: string): string | undefined {
  return DISPUTE_LINE.exec(lastWords)?.[1];
}

export function afterDispute({ id: task }: Task, { message }: Refusal): Effect[] {
  const words = cut(message, WORDS_KEPT);
  return [
    record(hiddenTestDisputed.draft({ task, words })),
    say("gate", `disputes a hidden test: ${words}`, task),
  ];
}

export function disputeOf(plan: Plan, task: string): string | undefined {
  const { finished, hiddenTests } = progressOf(plan, task);
  return finished && hiddenTests?.dispute?.words;
}

export function isDisputeReviewDue(plan: Plan, task: string): boolean {
  return (
    disputeOf(plan, task) !== undefined &&
    (progressOf(plan, task).hiddenTests?.dispute?.reviews ?? 0) < MOST_REVIEWS
  );
}

/** A tester writes its own tests again. Only the person can correct theirs. */
export function afterDisputeReview({ plan, env }: Known, task: string, text: string): Effect[] {
  const [, ruling, reason = ""] = (disputeOf(plan, task) !== undefined && RULING_LINE.exec(text)) || [];
  const why = cut(redactSecrets(reason, env), WORDS_KEPT);
  if (ruling === undefined) return [];
  if (ruling.toLowerCase() === "rejected")
    return [
      {
        kind: "send_back",
        setback: { task, cause: "A reviewer holds that the hidden test is right.", detail: why },
      },
    ];
  const { testers = 0 } = progressOf(plan, task).hiddenTests ?? {};
  if (hiddenTestsOf(plan, task)?.by !== "tester" || testers > MOST_TESTERS)
    return askingAboutDispute(plan, task, `A reviewer agrees: ${why}`) ?? [];
  const cause = "A reviewer has upheld the dispute, and the hidden tests were written again.";
  return [
    record(testerWanted.draft({ task, why: `A reviewer found a test wrong: ${why}` })),
    record(sentBack.draft({ task, cause, remedy: "If the work is complete, change nothing." })),
    say("review", `the dispute is upheld: ${why}`, task),
  ];
}

export function askingAboutDispute(
  plan: Plan,
  task: string,
  review = "No reviewer has ruled on that.",
): Effect[] | undefined {
  const words = disputeOf(plan, task);
  if (words === undefined) return undefined;
  const path = hiddenTestsOf(plan, task)?.paths[0];
  const question = `The work fails a hidden test, and its agent holds that the test is wrong: ${words}
${review}
If it is wrong, put the right one at ${PERSONS_HIDDEN_DIR}/${path}.txt. Either way, answer with what the agent should know.`;
  return [{ kind: "ask", question: { task, class: "C4", question } }];
}
