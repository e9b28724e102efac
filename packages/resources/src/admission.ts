import type { EventDraft } from "@dwp/journal";
import { Refusal } from "@dwp/wire";
import { sum } from "./amounts.ts";
import { type Cost, costOf, type Dispatch } from "./cost.ts";
import { type Hold, holdOf } from "./holds.ts";
import { RESERVED } from "./records.ts";
import { describeCeiling, describeTaken } from "./report.ts";
import { type Budget, type Standing, standingsOf } from "./standing.ts";
import { isMetered } from "./units.ts";

export interface Admission {
  /** A launch's reservation, if it has one. Append it in the transaction that read the state. */
  readonly drafts: readonly EventDraft<"observation">[];
  /** Limits that are declared enforced and did not bind, or bound on a guess. For the person to see. */
  readonly warnings: readonly string[];
}

interface Charge {
  readonly standing: Standing;
  readonly cost: Cost;
  readonly room: number;
}

/** The one rule for every dispatch. Refuses with the code `resource_hold` or `envelope_exceeded`. */
export function admitDispatch(budget: Budget, dispatch: Dispatch): Admission | Refusal {
  const hold = holdOf(budget);
  if (hold) return held(hold);

  const launch = dispatch.kind === "launch" ? dispatch : undefined;
  const mayUseReserve = launch?.verification === true;
  const charges = standingsOf(budget, launch?.now).map((standing): Charge => {
    const room = sum(mayUseReserve ? Number(standing.limit.limit) : standing.ceiling, -standing.taken);
    return { standing, room, cost: costOf(budget, standing, dispatch, room) };
  });
  const over = charges.find((charge) => charge.standing.enforced && !fits(charge));
  if (over) return exceeded(over, mayUseReserve);
  return { drafts: launch ? reservation(launch.id, charges) : [], warnings: charges.flatMap(warningsOf) };
}

/** Landing exactly on the ceiling passes. A run of unknown cost needs some room, as it will cost something. */
function fits({ cost, room }: Charge): boolean {
  return cost.provisional ? room > 0 : sum(cost.amount) <= room;
}

/**
 * Only metered limits need a reservation, since their usage is reported after the run. The journal counts the others
 * at once.
 */
function reservation(id: string, charges: readonly Charge[]): EventDraft<"observation">[] {
  const amounts = charges
    .filter(({ standing, cost }) => isMetered(standing.measure) && cost.amount > 0)
    .map(({ standing, cost }) => [standing.limit.id, cost.amount]);
  return amounts.length === 0 ? [] : [RESERVED.draft({ id, amounts: Object.fromEntries(amounts) })];
}

function warningsOf({ standing: { limit, enforced, mode }, cost }: Charge): string[] {
  if (limit.enforcement === "enforced" && !enforced) return [`limit ${limit.id} does not bind: ${mode}`];
  if (!cost.provisional) return [];
  return [
    `limit ${limit.id}: the task has no cost and no run has been measured, so ${cost.amount} ${limit.unit} is reserved`,
  ];
}

function held({ limit, seq, detail }: Hold): Refusal {
  return new Refusal({
    kind: "denied",
    code: "resource_hold",
    message: `limit ${limit} is on hold: it was recorded as exhausted at seq ${seq}${detail && ` (${detail})`}.`,
    next: `When there is budget again: dwp resources recover --limit ${limit}`,
  });
}

function exceeded({ standing, cost }: Charge, mayUseReserve: boolean): Refusal {
  const { id, limit, unit } = standing.limit;
  const bound = mayUseReserve ? `the whole limit of ${limit} ${unit}` : describeCeiling(standing);
  const verdict = cost.provisional ? "leaves no room under" : `+ this dispatch ${cost.amount} would pass`;
  const wait = standing.pending > 0 ? "Wait for open reservations to settle, or raise" : "Raise";
  return new Refusal({
    kind: "denied",
    code: "envelope_exceeded",
    message: `the budget for limit ${id} is short: ${describeTaken(standing)} ${verdict} ${bound}.`,
    next: `${wait} the limit with dwp ledger amend. See dwp resources report.`,
  });
}
