import type { Limit } from "@dwp/contract";
import type { EventDraft } from "@dwp/journal";
import { Refusal } from "@dwp/wire";
import { type LimitTurn, limitRecord, oneLine } from "./records.ts";
import { type Books, type Budget, standingsOf } from "./standing.ts";

export interface Hold {
  readonly limit: string;
  readonly seq: number;
  readonly detail: string;
}

/** An event to append, or the seq at which the journal already says the same. */
export type Recording = { readonly draft: EventDraft<"observation"> } | { readonly seq: number };

/** The newest exhaustion of an enforced limit that has not been recovered. It stops every dispatch. */
export function holdOf({ contract, state }: Books): Hold | undefined {
  const holds = contract.resource_envelope.limits.flatMap(({ id, enforcement }) => {
    const last = state.turns.get(id);
    if (enforcement !== "enforced" || last?.turn !== "exhausted") return [];
    return [{ limit: id, seq: last.seq, detail: last.detail }];
  });
  return holds.sort((a, b) => b.seq - a.seq)[0];
}

/** Records exhaustion or recovery. Only the limit's latest record makes a repeat, so a second exhaustion holds. */
export function decideLimitTurn(
  { contract, state }: Books,
  { turn, limit, detail = "" }: { turn: LimitTurn; limit: string; detail?: string },
): Recording | Refusal {
  const declared = contract.resource_envelope.limits.map(({ id }) => id);
  if (!declared.includes(limit)) {
    return new Refusal({
      code: "unknown_limit",
      message: `The contract has no limit '${limit}', and an undeclared limit is never recorded.`,
      next: `Name one of: ${declared.join(", ")}.`,
    });
  }
  const last = state.turns.get(limit);
  if (last?.turn === turn && last.detail === oneLine(detail)) return { seq: last.seq };
  return { draft: limitRecord(turn, limit, detail) };
}

/** A `LIMIT: exhausted` record for each enforced limit that is used up, reserve and all, and not yet held. */
export function exhaustionsDue(budget: Budget): EventDraft<"observation">[] {
  return standingsOf(budget).flatMap(({ limit, measure, enforced, spent }) => {
    const left = Number(limit.limit) - Number(spent);
    // Work can go on with zero retries left, so that limit is used up only once it is passed. The others are at zero.
    const isUsedUp = spent !== null && (measure === "retries" ? left < 0 : left <= 0);
    return enforced && isUsedUp ? exhaustion(budget, limit, Number(spent)) : [];
  });
}

export function exhaustion({ state }: Books, limit: Limit, spent: number): EventDraft<"observation">[] {
  if (state.turns.get(limit.id)?.turn === "exhausted") return [];
  return [limitRecord("exhausted", limit.id, `spent ${spent} of ${limit.limit} ${limit.unit}`)];
}
