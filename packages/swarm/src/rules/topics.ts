/* What the lead itself asks about. A criterion's id is the topic of its sign-off, and an invariant's of its evaluation. */

import { DOUBT_TOPIC } from "@dwp/ledger/internal";

export { RETRIES_TOPIC } from "@dwp/mail/internal";
export const CHECK_TOPIC = "check";
export const CHILD_TOPIC = "child";
export const FINDING_TOPIC = "finding";
export const REVIEW_TOPIC = "review";

/** The person is asked to judge finished work. */
export function isJudgement(topic: string | undefined): boolean {
  return topic === DOUBT_TOPIC || topic === FINDING_TOPIC || /^(AC|INV)-/.test(topic ?? "");
}
