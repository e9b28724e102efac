/* What the lead itself asks about. A criterion's id is the topic of its sign-off, and an invariant's of its evaluation. */

export { RETRIES_TOPIC } from "@dwp/mail/internal";
export const CHECK_TOPIC = "check";
export const CHILD_TOPIC = "child";
export const REVIEW_TOPIC = "review";

/** The person is asked to judge finished work. */
export function isJudgement(topic: string | undefined): boolean {
  return /^(AC|INV)-/.test(topic ?? "");
}

/** Only a bare yes: "yes, but rename it first" is work for an agent. */
export function isAgreement(answer: string): boolean {
  return /^\s*(yes|pass)[.!]?\s*$/i.test(answer);
}
