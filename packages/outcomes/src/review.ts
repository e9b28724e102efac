import type { PlanRef } from "@dwp/ledger";
import { transact } from "@dwp/ledger/internal";
import { REVIEW_STATES } from "@dwp/ledger/queries";
import { isBlank, Refusal } from "@dwp/wire";

/** Records the plan's review, which replaces any earlier one, and gives its seq. */
export async function recordReview(ref: PlanRef, state: string, finding = ""): Promise<number> {
  if (!REVIEW_STATES.includes(state)) {
    throw new Refusal({
      code: "invalid_review",
      message: `'${state}' is not a review state.`,
      next: `Pass --state with one of ${REVIEW_STATES.join(", ")}.`,
    });
  }
  const statement = isBlank(finding) ? `REVIEW: ${state}` : `REVIEW: ${state}: ${finding}`;
  const actor = { kind: "agent", identity: "dwp outcomes.py" } as const;
  return transact(
    ref,
    {},
    ({ append }) => append({ type: "observation", statement, trust: "asserted", actor, mark: {} }).seq,
  );
}
