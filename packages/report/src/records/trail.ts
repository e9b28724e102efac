import { succession } from "@dwp/handoff/internal";
import type { Entry } from "@dwp/journal";
import { handoffAccepted, handoffWritten } from "@dwp/ledger/internal";
import { decisionMade } from "@dwp/mail/internal";
import { IN_PLACE_RUN } from "@dwp/resources/internal";
import type { Instant } from "@dwp/wire";
import type { Amendment, Decision, Epoch, GateRun, Moment } from "../model/report.ts";

/** The history that the ledger's own index forgets, since no rule needs it. */
export interface Trail {
  from: Instant | null;
  to: Instant | null;
  readonly gates: GateRun[];
  readonly epochs: Epoch[];
  readonly amendments: Amendment[];
  readonly decisions: Decision[];
  /** By packet. */
  readonly written: Map<string, Moment>;
  readonly successors: Map<string, string | undefined>;
  /** By delegation id. */
  readonly inPlace: Map<string, { readonly account: string; readonly started: Moment }>;
  /** By seq, for each event that may end an agent's run. */
  readonly moments: Map<number, Moment>;
}

export function emptyTrail(): Trail {
  return {
    from: null,
    to: null,
    gates: [],
    epochs: [],
    amendments: [],
    decisions: [],
    written: new Map(),
    successors: new Map(),
    inPlace: new Map(),
    moments: new Map(),
  };
}

export function follow(trail: Trail, entry: Entry): void {
  const { event, mark } = entry;
  const moment = { seq: event.seq, at: event.ts };
  // Clocks step back, and differ between machines.
  const time = Date.parse(event.ts);
  if (trail.from === null || time < Date.parse(trail.from)) trail.from = event.ts;
  if (trail.to === null || time > Date.parse(trail.to)) trail.to = event.ts;
  if (event.type === "gate_run") {
    const { task, criterion, exit_code, trust } = event;
    trail.gates.push({ ...moment, task, criterion, exit_code, trust });
  } else if (event.type === "amendment") {
    trail.amendments.push({
      ...moment,
      by: event.authority,
      reason: event.reason,
      before: event.original_criterion,
      after: event.revised_criterion,
      tasks: event.affected_tasks,
      invalidated: event.evidence_invalidated,
    });
  } else if (event.type === "delegation" || mark) {
    trail.moments.set(event.seq, moment);
    followStatement(trail, entry, moment);
  }
}

function followStatement(trail: Trail, entry: Entry, moment: Moment): void {
  const change = succession.read(entry);
  if (change) {
    const { epoch, via, lead, previous, reason = null, intent = "missing", at } = change;
    const packet = intent === "missing" ? null : intent;
    trail.epochs.push({ seq: moment.seq, at, epoch, via, lead, previous, reason, packet });
  }

  const decision = decisionMade.read(entry);
  if (decision) {
    const { task = null, options, choice, reason, undo } = decision;
    trail.decisions.push({ ...moment, task, by: entry.event.actor.identity, options, choice, reason, undo });
  }

  const written = handoffWritten.read(entry);
  if (written) trail.written.set(written.packet, moment);
  const accepted = handoffAccepted.read(entry);
  if (accepted) trail.successors.set(accepted.packet, accepted.by);
  const began = IN_PLACE_RUN.read(entry);
  if (began) trail.inPlace.set(began.id, { account: began.account, started: moment });
}
