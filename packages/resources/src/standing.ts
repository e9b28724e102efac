import type { Abilities, Ability } from "@dwp/config";
import type { Contract, Limit } from "@dwp/contract";
import { float, type Instant, type Numeric, parseJson } from "@dwp/wire";
import { rounded, sum } from "./amounts.ts";
import type { ResourceState, Sample } from "./fold.ts";
import { convert, isMetered, METER_ABILITY, type Measure, readUnit, type Unit } from "./units.ts";

/** The live contract, and the journal as `resourceFold` leaves it. */
export interface Books {
  readonly contract: Contract;
  readonly state: ResourceState;
}

/** The books on one host: its abilities decide which limits can be enforced. */
export interface Budget extends Books {
  readonly abilities: Abilities;
}

/** Where one limit stands. */
export interface Standing {
  readonly limit: Limit;
  readonly measure: Measure | undefined;
  readonly mode: string;
  readonly enforced: boolean;
  /** The ability that reads this limit's meter, if it has one. */
  readonly ability: Ability | null;
  /** Null if nothing measures it, which is not zero. */
  readonly spent: Numeric | null;
  readonly pending: number;
  /** Spent plus pending. */
  readonly taken: number;
  readonly ceiling: number;
}

/** With `now`, wall-clock limits count up to that instant and not only to the last event. */
export function standingsOf(budget: Budget, now?: Instant): Standing[] {
  return budget.contract.resource_envelope.limits.map((limit) => {
    const unit = readUnit(limit.unit);
    const measure = unit?.measure;
    const { enforced, mode, spent = null } = counterOf(budget, limit, unit, now);
    const pending = pendingOf(budget.state, limit);
    return {
      limit,
      measure,
      mode,
      enforced,
      ability: isMetered(measure) ? METER_ABILITY[measure] : null,
      spent,
      pending,
      taken: sum(Number(spent), pending),
      ceiling: sum(Number(limit.limit), -Number(limit.reserve ?? 0)),
    };
  });
}

export function readingOf(sample: Sample): Numeric {
  return parseJson(sample.written) as Numeric;
}

export function elapsedSeconds({ span }: ResourceState, now?: Instant): number {
  if (!span) return 0;
  return Math.max(span.last, now === undefined ? span.last : Date.parse(now) / 1000) - span.first;
}

function counterOf(
  { state, abilities }: Budget,
  limit: Limit,
  unit: Unit | undefined,
  now: Instant | undefined,
): { enforced: boolean; mode: string; spent?: Numeric } {
  if (limit.enforcement === "advisory") return { enforced: false, mode: "advisory (declared advisory)" };
  if (!unit) {
    return {
      enforced: false,
      mode: `advisory (counter family unknown for unit '${limit.unit}' and so nothing counts it)`,
    };
  }
  const { measure, scale } = unit;
  if (!isMetered(measure)) {
    const count = measure === "time" ? rounded(elapsedSeconds(state, now) / scale, 4) : state[measure];
    return { enforced: true, mode: "enforced (journal-computed counter)", spent: float(count) };
  }
  const ability = METER_ABILITY[measure];
  if (!abilities[ability]) {
    return { enforced: false, mode: `advisory (host cannot meter: no ${ability} capability on this host)` };
  }
  const sample = state.observed.get(limit.id);
  return sample
    ? { enforced: true, mode: "enforced (observed meter sample)", spent: readingOf(sample) }
    : { enforced: true, mode: "enforced-pending-only (unmetered spend: no observed sample yet)" };
}

export function pendingOf(
  { reservations }: ResourceState,
  { id, unit }: Limit,
  counts: (key: string) => boolean = () => true,
): number {
  let pending = 0;
  for (const [key, held] of reservations) {
    if (!counts(key)) continue;
    pending += "amounts" in held ? (held.amounts.get(id) ?? 0) : convert(held.declared, held.unit, unit);
  }
  return sum(pending);
}
