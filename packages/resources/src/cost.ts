import { policyOf } from "@dwp/contract";
import type { Instant, Numeric } from "@dwp/wire";
import { sum } from "./amounts.ts";
import type { Books, Standing } from "./standing.ts";
import { convert, isMetered } from "./units.ts";

/** Something that would consume budget. */
export type Dispatch =
  | { readonly kind: "select"; readonly task: string }
  | {
      readonly kind: "adapt";
      readonly retry?: boolean;
      readonly impact?: { readonly declared: Numeric; readonly unit: string };
    }
  | {
      readonly kind: "launch";
      readonly task: string;
      /** The delegation id, under which the cost is reserved. */
      readonly id: string;
      /** A review or other check of finished work. It may use the reserve. */
      readonly verification?: boolean;
      /** So that a wall-clock limit counts the time since the last event. */
      readonly now?: Instant;
    };

export interface Cost {
  readonly amount: number;
  /** Nothing says what the run costs: the amount is a share of the ceiling. */
  readonly provisional?: true;
}

/** The work, its review, a successor and two retries. */
const RUNS_PER_TASK = 5;
const FEWEST_SHARES = 10;

/** What a dispatch takes from one limit, of which `room` is left. */
export function costOf(books: Books, standing: Standing, dispatch: Dispatch, room: number): Cost {
  const { limit, measure } = standing;
  if (dispatch.kind === "adapt") {
    const { impact, retry } = dispatch;
    const declared = impact ? convert(Number(impact.declared), impact.unit, limit.unit) : 0;
    return { amount: Math.max(declared, retry && measure === "retries" ? 1 : 0) };
  }
  if (measure === "dispatches") {
    const isCounted = dispatch.kind === "launch" && books.state.selected.has(dispatch.task);
    return { amount: isCounted ? 0 : 1 };
  }
  const costs = policyOf(books.contract).tasks?.[dispatch.task]?.cost ?? {};
  if (Object.hasOwn(costs, limit.id)) return { amount: Number(costs[limit.id]) };
  if (dispatch.kind === "select" || !isMetered(measure)) return { amount: 0 };

  const measured = books.state.lastUsage[measure];
  if (measured || !standing.enforced) return { amount: measured ?? 0 };
  // Reserving nothing would make a run that never reports its usage free for ever. Being a guess, the
  // share shrinks to fit: it refuses a launch only when no room at all is left.
  const shares = Math.max(FEWEST_SHARES, RUNS_PER_TASK * books.contract.tasks.length);
  const share = sum((standing.ceiling || Number(limit.limit)) / shares);
  return { amount: Math.max(0, Math.min(share, room)), provisional: true };
}
