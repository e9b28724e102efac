import { redactSecrets } from "@dwp/io";
import type { EventDraft } from "@dwp/journal";
import type { Plan } from "@dwp/ledger";
import { criticalReviewOf, escalationsOf } from "@dwp/ledger/queries";
import { reviewMark } from "@dwp/runner/internal/watch";
import { cut } from "@dwp/wire";
import { isRulingDue, rulingsIn } from "./doubts.ts";
import { type Effect, type HappeningOf, type Known, record, say } from "./effects.ts";
import { afterCriticalFinalReview } from "./findings.ts";
import { afterDisputeReview, isDisputeReviewDue } from "./hidden-tests.ts";
import { markedLine } from "./marked-lines.ts";
import { type LatestReview, progressFold, progressOf } from "./progress.ts";
import { REVIEW_TOPIC } from "./topics.ts";

export interface ReviewResult {
  readonly state: "clean" | "critical" | "missing" | "error" | "incomplete";
  readonly finding: string;
}

/** A review that broke down is tried once more. After that the error stands on record. */
const MOST_ERRORS = 2;

const VERDICT_LINE = markedLine(/REVIEW:[*_` ]*(clean|critical)\b[*_`: -]*(.*?)[*_` \t]*$/gim);

/** A reviewer with a format of its own, such as `CRITICAL: ...` or `[critical] ...`. A count or "none" is no finding. */
const FINDING_LINE = markedLine(
  /\[?(critical)[*_`]*[\]:][*_`: \t]*(?![*_`: \t]|none\b|no (?:findings?|issues?)\b|\d+\W*$)(.+?)[*_` \t]*$/gim,
);

const FINDING_KEPT = 4000;

/** Nothing follows if the reviewer never got to the end of its reading, so that another is sent. */
export function afterReview(known: Known, { step, collected }: HappeningOf<"review_ended">): Effect[] {
  const { status, text } = collected.outcome;
  if (status !== "finished" && status !== "failed") return [];
  const { isFinal, commit, account } = step;
  const { acceptances, findings } = rulingsIn(known, step.task.id, account.name, text);
  const said = withFindings(verdictIn(text), findings);
  // A reviewer that failed, or changed a file, may still have found something. It cannot clear the work.
  const counts = collected.state === "completed" || said.state === "critical";
  const state = counts ? said.state : "error";
  const finding = cut(
    redactSecrets(counts ? said.finding : (collected.reason ?? ""), known.env),
    FINDING_KEPT,
  );
  const task = isFinal ? undefined : step.task.id;
  return [
    record(reviewEvent({ state, finding }, { task, commit, account: account.name })),
    say(
      "review",
      `${isFinal ? "Final Review" : "review"} by ${account.name}: ${state}${finding && `: ${finding}`}`,
      task,
    ),
    ...(collected.state === "completed" && state !== "critical" ? acceptances : []),
    ...(collected.state === "completed" && !isFinal ? afterDisputeReview(known, step.task.id, text) : []),
    ...(isFinal && state === "critical" ? afterCriticalFinalReview(known, finding) : []),
  ];
}

function withFindings(result: ReviewResult, more: readonly string[]): ReviewResult {
  if (more.length === 0) return result;
  return {
    state: "critical",
    finding: [...more, ...(result.state === "critical" ? [result.finding] : [])].join("; "),
  };
}

/** Whether a reviewer, if there is one, should read the task's finished work. */
export function isTaskReviewDue(plan: Plan, task: string, commit: string): boolean {
  const { review, finding } = progressOf(plan, task);
  if (isRulingDue(plan, task) || isDisputeReviewDue(plan, task)) return true;
  if (finding === undefined) return plan.policy.review !== "final" && isReviewDue(review, commit);
  return (
    isReviewDue(review, commit) || (review?.state === "incomplete" && review.errors.length < MOST_ERRORS)
  );
}

export function verdictIn(text: string): ReviewResult {
  const verdicts = [...text.matchAll(VERDICT_LINE)];
  const lines = verdicts.length > 0 ? verdicts : [...text.matchAll(FINDING_LINE)];
  const critical = lines.filter(([, state]) => state?.toLowerCase() === "critical");
  if (critical.length > 0)
    return {
      state: "critical",
      finding: critical.map(([, , finding]) => finding || "no detail was given").join("; "),
    };
  return lines.length > 0
    ? { state: "clean", finding: "" }
    : { state: "incomplete", finding: "the reviewer gave no verdict" };
}

function isReviewDue(review: LatestReview | undefined, commit: string): boolean {
  if (review?.commit !== commit) return true;
  return review.state === "error" ? review.errors.length < MOST_ERRORS : review.state === "missing";
}

/** A critical Final Review stands until the branch moves, or the person answers it. */
export function isFinalReviewDue(plan: Plan, tip: string): boolean {
  const { finalReview } = plan.history.stateOf(progressFold);
  const isAnswered = escalationsOf(plan).some(
    ({ topic, answer }) =>
      topic === REVIEW_TOPIC && answer && answer.by.kind !== "helper" && answer.seq > (finalReview?.seq ?? 0),
  );
  return isReviewDue(finalReview, tip) || (criticalReviewOf(plan) !== undefined && isAnswered);
}

/** The standard's line. One with a task is of that task's diff alone, and says so. */
export function reviewEvent(
  { state, finding }: ReviewResult,
  { task, commit, account }: { task?: string; commit: string; account?: string },
): EventDraft<"observation"> {
  const words = [task && `${task}, before its merge`, finding].filter(Boolean);
  return {
    type: "observation",
    statement: ["REVIEW", state, ...words].join(": "),
    trust: "asserted",
    mark: reviewMark.draft({ review: state, task, commit, account }),
  };
}
