import type { Entry, Fold, JournalEvent } from "@dwp/journal";
import { inlineJson } from "@dwp/wire";
import {
  type Disposition,
  IN_PLACE_RUN,
  LIMIT_RECORD,
  type LimitTurn,
  MEASURED,
  RESERVED,
  SETTLEMENT_RECORD,
  type Usage,
} from "./records.ts";

export interface Sample {
  /** The number as written, since `2.0` must not come back as `2`. */
  readonly written: string;
  readonly unit: string;
  readonly source: string;
  readonly seq: number;
}

/** An adaptation declares an amount in a unit; a delegation reserves amounts by limit id. */
export type Reservation =
  { readonly declared: number; readonly unit: string } | { readonly amounts: ReadonlyMap<string, number> };

/** Opaque: ask the functions of this package. */
export interface ResourceState {
  /** Epoch seconds of the earliest and latest event. */
  span?: { first: number; last: number };
  events: number;
  retries: number;
  readonly gated: Set<string>;
  dispatches: number;
  /** Tasks whose selection has been counted and not yet launched. */
  readonly selected: Set<string>;
  /** The newest sample by limit id, or by `unit:<unit>` if it names no limit. */
  readonly observed: Map<string, Sample>;
  readonly claimed: Map<string, Sample>;
  readonly turns: Map<string, { turn: LimitTurn; seq: number; detail: string }>;
  /** What still counts as pending: open and committed reservations. */
  readonly reservations: Map<string, Reservation>;
  readonly settlements: Map<string, { disposition: Disposition; seq: number }>;
  readonly measuredRuns: Set<string>;
  lastUsage: Usage;
}

export const resourceFold: Fold<ResourceState> = {
  name: "resources",
  sharesEntries: true,
  initial: () => ({
    events: 0,
    retries: 0,
    gated: new Set(),
    dispatches: 0,
    selected: new Set(),
    observed: new Map(),
    claimed: new Map(),
    turns: new Map(),
    reservations: new Map(),
    settlements: new Map(),
    measuredRuns: new Set(),
    lastUsage: {},
  }),
  apply(state, entry): void {
    extendSpan(state, entry.event.ts);
    applyEvent(state, entry.event);
    applyOwnStatement(state, entry);
  },
};

function extendSpan(state: ResourceState, ts: string): void {
  const at = Math.floor(Date.parse(ts) / 1000);
  if (Number.isNaN(at)) return;
  state.events += 1;
  state.span ??= { first: at, last: at };
  state.span.first = Math.min(state.span.first, at);
  state.span.last = Math.max(state.span.last, at);
}

function applyEvent(state: ResourceState, event: JournalEvent): void {
  if (event.type === "gate_run") {
    const gate = `${event.task} ${event.criterion}`;
    if (state.gated.has(gate)) state.retries += 1;
    state.gated.add(gate);
  } else if (event.type === "selection") {
    state.dispatches += 1;
    state.selected.add(event.task);
  } else if (event.type === "delegation" && event.state === "launched") {
    countLaunch(state, event.task);
  } else if (event.type === "resource_sample") {
    const { value, unit, source, seq } = event;
    const samples = event.trust === "observed" ? state.observed : state.claimed;
    samples.set(event.limit_id ?? `unit:${unit}`, { written: inlineJson(value), unit, source, seq });
  } else if (event.type === "adaptation" && event.decision === "authorized" && event.resource_impact) {
    const { declared, unit } = event.resource_impact;
    if (Number(declared) > 0) reserve(state, `seq-${event.seq}`, { declared: Number(declared), unit });
  } else if (event.type === "observation") {
    applyRecord(state, event);
  }
}

function applyRecord(state: ResourceState, { statement, seq }: JournalEvent<"observation">): void {
  const [, turn, limit, detail = ""] = LIMIT_RECORD.exec(statement) ?? [];
  if (limit) state.turns.set(limit, { turn: turn as LimitTurn, seq, detail });

  const [, key, disposition] = SETTLEMENT_RECORD.exec(statement) ?? [];
  if (!key || state.settlements.has(key)) return;
  state.settlements.set(key, { disposition: disposition as Disposition, seq });
  if (disposition === "released") state.reservations.delete(key);
}

function applyOwnStatement(state: ResourceState, entry: Entry): void {
  const inPlace = IN_PLACE_RUN.read(entry);
  if (inPlace) countLaunch(state, inPlace.task);

  const reserved = RESERVED.read(entry);
  if (reserved) reserve(state, reserved.id, { amounts: new Map(Object.entries(reserved.amounts)) });

  const measured = MEASURED.read(entry);
  if (!measured) return;
  state.measuredRuns.add(measured.id);
  state.lastUsage = { ...state.lastUsage, ...measured.usage };
  const reservation = state.reservations.get(measured.id);
  if (!reservation || !("amounts" in reservation)) return;
  const unmeasured = [...reservation.amounts].filter(([limit]) => !measured.limits.includes(limit));
  state.reservations.set(measured.id, { amounts: new Map(unmeasured) });
}

function countLaunch(state: ResourceState, task: string): void {
  if (!state.selected.delete(task)) state.dispatches += 1;
}

function reserve(state: ResourceState, key: string, reservation: Reservation): void {
  state.reservations.set(key, reservation);
  // A settlement written ahead of its reservation settled nothing.
  state.settlements.delete(key);
}
