import type { Abilities, Ability } from "@dwp/config";
import { float, inlineJson, type Numeric } from "@dwp/wire";
import { type Budget, readingOf, type Standing, standingsOf } from "./standing.ts";

export interface LimitReport {
  readonly limit_id: string;
  readonly unit: string;
  readonly declared_enforcement: "enforced" | "advisory";
  readonly effective_mode: string;
  readonly counter_source: "host" | "journal" | null;
  readonly limit: Numeric;
  readonly reserve: Numeric;
  readonly dispatch_ceiling: Numeric;
  readonly spent: Numeric | null;
  readonly spent_source: "journal" | "host meter";
  readonly asserted_latest: Numeric | null;
  readonly pending: Numeric;
  readonly over_ceiling: boolean;
  readonly host_capability: Ability | null;
}

export interface EnvelopeReport {
  readonly limits: readonly LimitReport[];
  readonly refusal: { readonly rule: "limit-exhausted"; readonly detail: string } | null;
  readonly host_capabilities: Abilities;
  readonly unsupported_counters: readonly string[];
}

export function envelopeReport(budget: Budget): EnvelopeReport {
  const standings = standingsOf(budget);
  const over = standings.find(isOver);
  return {
    limits: standings.map((standing) => rowOf(standing, budget)),
    refusal: over ? { rule: "limit-exhausted", detail: `${over.limit.id}: ${overrun(over)}` } : null,
    host_capabilities: budget.abilities,
    unsupported_counters: standings.filter(({ measure }) => !measure).map(({ limit }) => limit.id),
  };
}

export function describeTaken({ spent, pending }: Standing): string {
  return `spent ${spent ?? "0 (no sample yet)"} + pending ${pending}`;
}

export function describeCeiling({ limit: { limit, reserve = 0, unit }, ceiling }: Standing): string {
  return `the dispatch ceiling of ${ceiling} ${unit} (limit ${limit} - reserve ${reserve})`;
}

function overrun(standing: Standing): string {
  return `${describeTaken(standing)} is over ${describeCeiling(standing)}`;
}

function isOver({ enforced, taken, ceiling }: Standing): boolean {
  return enforced && taken > ceiling;
}

function rowOf(standing: Standing, { state }: Budget): LimitReport {
  const { id, unit, enforcement, limit, reserve = 0 } = standing.limit;
  const { measure, ability, ceiling } = standing;
  const source = ability ? "host" : measure ? "journal" : null;
  const claim = state.claimed.get(id);
  const hasFloat = /[.e]/.test(inlineJson([limit, reserve]));
  return {
    limit_id: id,
    unit,
    declared_enforcement: enforcement,
    effective_mode: standing.mode,
    counter_source: source,
    limit,
    reserve,
    dispatch_ceiling: hasFloat ? float(ceiling) : ceiling,
    spent: standing.spent,
    spent_source: source === "journal" ? "journal" : "host meter",
    asserted_latest: claim ? readingOf(claim) : null,
    pending: float(standing.pending),
    over_ceiling: isOver(standing),
    host_capability: ability,
  };
}
