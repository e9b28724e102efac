import type { Limit } from "@dwp/contract";
import type { EventDraft } from "@dwp/journal";
import { Refusal } from "@dwp/wire";
import { sum } from "./amounts.ts";
import type { ResourceState } from "./fold.ts";
import { exhaustion, type Recording } from "./holds.ts";
import { type Disposition, MEASURED, settlementRecord, type Usage } from "./records.ts";
import type { Books } from "./standing.ts";
import { type Metered, readUnit } from "./units.ts";

/** What a host adapter read from one run. */
export interface Reading {
  readonly usage: Usage;
  /** The adapter, such as `direct:claude`. At most 100 characters. */
  readonly adapter: string;
  /** The file that holds the reading, relative to the plan. */
  readonly evidencePath: string;
}

export interface RunEnd {
  /** The delegation id. */
  readonly id: string;
  readonly reading?: Reading;
  /** No agent ever ran, so nothing was spent. */
  readonly neverStarted?: boolean;
}

/** One running total that a reading adds to. */
interface Total {
  readonly id: string;
  readonly unit: string;
  readonly value: number;
  readonly limit?: Limit;
}

/** Where usage is recorded when the contract has no limit on it. */
const UNLIMITED: Readonly<Record<Metered, { id: string; unit: string }>> = {
  usd: { id: "spend_usd", unit: "USD" },
  tokens: { id: "provider_tokens", unit: "tokens" },
};

/** Settles a reservation by hand. A repeat appends nothing; the other disposition is refused. */
export function decideSettlement(
  state: ResourceState,
  { key, disposition, detail = "" }: { key: string; disposition: string; detail?: string },
): Recording | Refusal {
  if (disposition !== "released" && disposition !== "committed") {
    return invalid(`A disposition is released or committed, not '${disposition}'.`);
  }
  if (!/^\S+$/.test(key)) return invalid(`A reservation key is one word, not '${key}'.`);
  const earlier = state.settlements.get(key);
  if (!earlier) return { draft: settlementRecord(key, disposition, detail) };
  if (earlier.disposition === disposition) return { seq: earlier.seq };
  return new Refusal({
    code: "already_settled",
    message: `Reservation ${key} was ${earlier.disposition} at seq ${earlier.seq}; settling it as ${disposition} too would be a double-charge ambiguity.`,
    next: "A settlement is final. If the plan needs more budget, raise the limit with dwp ledger amend.",
  });
}

/** The keys of the reservations that are waiting to be settled. */
export function openReservations(state: ResourceState): string[] {
  return [...state.reservations.keys()].filter((key) => !state.settlements.has(key));
}

/**
 * The events that close a run's account, to append with its terminal state. What it reported becomes spend
 * and leaves the reservation; what it did not report stays committed. Asked again, it gives nothing.
 */
export function settleRun(books: Books, { id, reading, neverStarted }: RunEnd): EventDraft[] {
  const usage = books.state.measuredRuns.has(id) ? {} : credible(reading?.usage);
  const totals = totalsAfter(books, usage);
  const limits = totals.map((total) => total.id);
  const measured =
    reading && totals.length > 0
      ? [...totals.map((total) => sampleOf(total, reading)), MEASURED.draft({ id, usage, limits })]
      : [];
  const exhausted = totals.flatMap(({ limit, value }) =>
    limit?.enforcement === "enforced" && value >= Number(limit.limit) ? exhaustion(books, limit, value) : [],
  );
  // Samples go first, so that an interrupted write counts the run twice instead of losing its cost.
  return [...measured, ...closing(books.state, id, limits, neverStarted), ...exhausted];
}

function closing(state: ResourceState, id: string, measured: string[], neverStarted = false): EventDraft[] {
  const reservation = state.reservations.get(id);
  if (!reservation || !("amounts" in reservation) || state.settlements.has(id)) return [];
  const close = (how: Disposition, why: string): EventDraft[] => [settlementRecord(id, how, why)];
  if (neverStarted) return close("released", "the agent never started");
  const unreported = [...reservation.amounts.keys()].filter((limit) => !measured.includes(limit));
  return unreported.length === 0
    ? close("released", "replaced by measured usage")
    : close("committed", `no usage was reported for ${unreported.join(", ")}`);
}

function credible(usage: Usage = {}): Usage {
  return Object.fromEntries(Object.entries(usage).filter(([, used]) => Number.isFinite(used) && used >= 0));
}

function totalsAfter({ contract, state }: Books, usage: Usage): Total[] {
  const { limits } = contract.resource_envelope;
  return (Object.entries(usage) as [Metered, number][]).flatMap(([measure, used]) => {
    const declared = limits.filter(({ unit }) => readUnit(unit)?.measure === measure);
    const meters = declared.map((limit) => ({ id: limit.id, unit: limit.unit, limit }));
    return (meters.length > 0 ? meters : [unlimited(measure, limits)]).map((meter) => ({
      ...meter,
      value: sum(Number(state.observed.get(meter.id)?.written ?? 0), used),
    }));
  });
}

function unlimited(measure: Metered, limits: readonly Limit[]): { id: string; unit: string } {
  const { id, unit } = UNLIMITED[measure];
  return { id: limits.some((limit) => limit.id === id) ? `${id}_metered` : id, unit };
}

function sampleOf({ id, unit, value }: Total, { adapter, evidencePath }: Reading): EventDraft {
  return {
    type: "resource_sample",
    limit_id: id,
    unit,
    value,
    source: adapter,
    trust: "observed",
    evidence_path: evidencePath,
    actor: { kind: "host_adapter", identity: adapter },
  };
}

function invalid(message: string): Refusal {
  const next = "dwp resources settle --key seq-7 --disposition released";
  return new Refusal({ code: "invalid_settlement", message, next });
}
