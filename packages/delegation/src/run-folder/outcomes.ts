import type { RunOutcome } from "./files.ts";

/** The vendor could not serve the run just then, and soon will again. */
export function isPassingTrouble({ ending }: RunOutcome): boolean {
  return ending === "outage" || ending === "throttled";
}

export function hasHitLimit(outcome: RunOutcome | undefined): boolean {
  return outcome?.status === "usage_limit" && !isPassingTrouble(outcome);
}

/** The account will not work until a person does something. */
export function needsAttention(outcome: RunOutcome): boolean {
  return outcome.status === "unavailable" && !isPassingTrouble(outcome);
}
