import { succession } from "@dwp/handoff/internal";
import type { Entry } from "@dwp/journal";
import { handoffAccepted, handoffWritten, personTold, taskDone, workMerged } from "@dwp/ledger/internal";
import { decisionMade } from "@dwp/mail/internal";
import { IN_PLACE_RUN } from "@dwp/resources/internal";
import { findingIn, reviewMark, sentBack } from "@dwp/runner/internal/watch";
import type { Instant } from "@dwp/wire";
import type {
  Amendment,
  Decision,
  Epoch,
  GateRun,
  Instruction,
  Moment,
  Review,
  Setback,
} from "../model/report.ts";

/** The history that the ledger's own index forgets, since no rule needs it. */
export interface Trail {
  from: Instant | null;
  to: Instant | null;
  readonly gates: GateRun[];
  readonly epochs: Epoch[];
  readonly amendments: Amendment[];
  readonly decisions: Decision[];
  readonly reviews: (Omit<Review, "run"> & { readonly account: string | undefined })[];
  readonly setbacks: Setback[];
  readonly instructions: Instruction[];
  /** By task: the merge that it was last completed on, and those before it. */
  readonly merges: Map<string, Merge[]>;
  /** By task: a merge that it has not been completed on. */
  readonly candidates: Map<string, Merge>;
  /** By packet. */
  readonly written: Map<string, Moment>;
  readonly successors: Map<string, string | undefined>;
  /** By delegation id. */
  readonly inPlace: Map<string, { readonly account: string; readonly started: Moment }>;
  /** By seq, for each event that may end an agent's run. */
  readonly moments: Map<number, Moment>;
}

export interface Merge {
  readonly commit: string;
  readonly onto?: string | undefined;
}

export function emptyTrail(): Trail {
  return {
    from: null,
    to: null,
    gates: [],
    epochs: [],
    amendments: [],
    decisions: [],
    reviews: [],
    setbacks: [],
    instructions: [],
    merges: new Map(),
    candidates: new Map(),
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
    followWork(trail, entry, moment);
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

function followWork(trail: Trail, entry: Entry, moment: Moment): void {
  const { event } = entry;
  const review = entry.mark?.review ? reviewMark.read(entry) : undefined;
  if (review && event.type === "observation") {
    const { task = null, review: state, account } = review;
    trail.reviews.push({ ...moment, task, state, finding: findingIn(event.statement, review), account });
  }
  const setback = sentBack.read(entry);
  if (setback)
    trail.setbacks.push({
      ...moment,
      task: setback.task,
      cause: setback.cause,
      detail: setback.detail ?? null,
    });
  const told = personTold.read(entry);
  if (told)
    trail.instructions.push({ ...moment, task: told.task, by: event.actor.identity, text: told.text });

  const merged = workMerged.read(entry);
  if (merged) trail.candidates.set(merged.task, merged);
  const task = taskDone.read(entry)?.task ?? "";
  const accepted = trail.candidates.get(task);
  if (accepted) trail.merges.set(task, [...(trail.merges.get(task) ?? []), accepted]);
  trail.candidates.delete(task);
}
