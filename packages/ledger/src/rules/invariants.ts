import { shellWord } from "@dwp/wire/shell";
import type { Plan } from "../plans/open.ts";
import type { InvariantResult } from "../records/types.ts";
import { checkKey } from "../records/vocabulary.ts";

export interface InvariantStanding {
  readonly id: string;
  readonly statement: string;
  /** The policy's check, which dwp runs itself. Without one, somebody has to evaluate the invariant. */
  readonly check: string | undefined;
  readonly state: "unevaluated" | "stale" | "fail" | "pass";
  readonly result: InvariantResult | undefined;
}

/** Each invariant in contract order. A result from before `sinceSeq` is stale; left out, that is the plan's newest start. */
export function invariantStandings(plan: Plan, sinceSeq = newestStart(plan)): InvariantStanding[] {
  return plan.contract.invariants.map(({ id, statement }) => {
    const check = plan.policy.invariants?.[id]?.check;
    const result = resultThatCounts(plan, id, check);
    return { id, statement, check, state: stateOf(result, sinceSeq), result };
  });
}

/** The standard's wording of what is wrong with an invariant, if anything. */
export function invariantFinding(
  { id, state, result }: InvariantStanding,
  startSeq: number,
): string | undefined {
  if (!result) return `${id} never evaluated`;
  if (state === "stale")
    return `${id} last evaluated at seq ${result.seq}, before the task start ${startSeq}`;
  return state === "fail" ? `${id} failed (seq ${result.seq})` : undefined;
}

/** What would make an invariant count as holding. */
export function invariantStep({ id, check, state, result }: InvariantStanding): string {
  if (check === undefined) {
    const payload = shellWord(JSON.stringify({ statement: `${id}: pass` }));
    return `Evaluate it, and if it holds: dwp ledger append --type observation --trust asserted --json ${payload}`;
  }
  return `${state === "fail" ? `Fix what its check found (${result?.statement}), then: ` : ""}dwp ledger invariants`;
}

/** Until a task starts, the newest approval stands in. */
function newestStart({ records }: Plan): number {
  return records.lastStartSeq ?? records.approvals.at(-1)?.seq ?? 0;
}

/** Where there is a check, anyone may report a failure, but only the check can report a pass. */
function resultThatCounts(
  { records }: Plan,
  id: string,
  check: string | undefined,
): InvariantResult | undefined {
  const results = records.invariants.get(id);
  if (check === undefined || !results?.latest.passed) return results?.latest;
  return results.latestChecked?.mark?.check === checkKey(check) ? results.latestChecked : undefined;
}

function stateOf(result: InvariantResult | undefined, sinceSeq: number): InvariantStanding["state"] {
  if (!result) return "unevaluated";
  if (result.seq < sinceSeq) return "stale";
  return result.passed ? "pass" : "fail";
}
