import { type Entry, isReservedStatement, type JournalEvent } from "@dwp/journal";
import { recordCheckHistory } from "./check-history.ts";
import { recordScrutiny } from "./examinations.ts";
import { changeAttempt } from "./fold-attempts.ts";
import { hiddenTestsFailed } from "./hidden-tests.ts";
import { recordLanding } from "./landings.ts";
import { invariantMark, isConfirmed, uncontrolledMark } from "./marks.ts";
import {
  agentStarted,
  baselineMoved,
  checkTried,
  criterionSignedOff,
  handoffAccepted,
  handoffWritten,
  instructionsAmended,
  leftOut,
  pastForecast,
  poolDeclared,
  protectedAtStart,
  pulledProtected,
  scopeWarning,
  taskDone,
} from "./statements.ts";
import { recordSteering } from "./steering.ts";
import type { InvariantResult, Records } from "./types.ts";
import { REVIEW_STATES, runKey } from "./vocabulary.ts";

const INVARIANT = /^(INV-[a-z0-9-]+): (pass$|fail(?:$|:))/;
const REVIEW = new RegExp(`^REVIEW: (${REVIEW_STATES.join("|")})(?:: (.*))?$`, "s");
const UNCONTROLLED = /^§5\.1\.4 control missing: (\S+)/;

export function recordObservation(records: Records, event: JournalEvent<"observation">, entry: Entry): void {
  const { seq, statement } = event;
  if (isReservedStatement(statement)) {
    recordDone(records, entry);
    recordAttemptFacts(records, entry);
    const pool = poolDeclared.read(entry);
    if (pool)
      records.pool = { digest: pool.digest, authority: event.actor.identity, confirmed: isConfirmed(entry) };
    recordHandoff(records, entry);
    recordSteering(records, entry);
    recordScrutiny(records.scrutinies, entry);
    const hidden = hiddenTestsFailed.read(entry);
    if (hidden) records.hiddenTests.set(hidden.task, hidden);
    const signed = criterionSignedOff.read(entry);
    if (signed) records.signedOff.set(signed.criterion, seq);
    recordCheckHistory(records.checks, entry);
    recordLanding(records, entry);
    return;
  }

  const [, invariant, verdict] = INVARIANT.exec(statement) ?? [];
  if (invariant) {
    const mark = invariantMark.read(entry);
    const latest: InvariantResult = { seq, passed: verdict === "pass" && !entry.edited, statement, mark };
    records.invariants.set(invariant, {
      latest,
      latestChecked: mark ? latest : records.invariants.get(invariant)?.latestChecked,
    });
  }

  const [, state, finding = ""] = REVIEW.exec(statement) ?? [];
  if (state) records.review = { seq, state, finding };
  if (state && entry.mark?.task === undefined) {
    records.planReview = records.review;
    if (state === "critical") records.critical = records.review;
    if (state === "clean") records.critical = undefined;
  }

  const criterion = UNCONTROLLED.exec(statement)?.[1];
  if (!criterion) return;
  for (const task of tasksNotedBy(records, entry))
    changeAttempt(records, task, ({ uncontrolled }) => ({
      uncontrolled: new Set(uncontrolled).add(criterion),
    }));
}

/** Our own note names its task. The reference's does not, and holds for every attempt under way. */
function tasksNotedBy({ attempts }: Records, entry: Entry): Iterable<string> {
  const mark = uncontrolledMark.read(entry);
  return mark && attempts.has(mark.task) ? [mark.task] : attempts.keys();
}

/** A completion counts only if each run that it cites is still in the journal, unedited. */
function recordDone(records: Records, entry: Entry): void {
  const done = taskDone.read(entry);
  const attempt = done && records.attempts.get(done.task);
  if (!done || attempt?.startSeq !== done.attempt) return;
  const stands = Object.entries(done.evidence).every(
    ([criterion, seq]) =>
      seq === null ||
      Object.values(records.runs.get(runKey(done.task, criterion))?.latest ?? {}).some(
        (run) => run.seq === seq && !run.edited,
      ),
  );
  if (!stands) return;
  const { seq, ts } = entry.event;
  changeAttempt(records, done.task, () => ({
    done: { seq, ts, criteria: Object.keys(done.evidence) },
    everDone: true,
  }));
}

function recordAttemptFacts(records: Records, entry: Entry): void {
  const { failedChecks, missedDefects } = records;
  const tried = checkTried.read(entry);
  if (tried?.failed) failedChecks.add(tried.check);
  if (tried?.defect && tried.failed) missedDefects.delete(tried.check);
  if (tried?.defect && !tried.failed) missedDefects.set(tried.check, entry.event.seq);

  changeAttempt(records, agentStarted.read(entry)?.task, () => ({ byAgent: true, isOutdated: false }));
  changeAttempt(records, instructionsAmended.read(entry)?.task, () => ({ isOutdated: true }));

  const moved = baselineMoved.read(entry);
  if (moved) changeAttempt(records, moved.task, () => ({ baseline: moved.commit }));

  const warning = scopeWarning.read(entry);
  if (warning) changeAttempt(records, warning.task, () => ({ outOfScope: warning.paths }));

  const pulled = pulledProtected.read(entry);
  if (pulled) changeAttempt(records, pulled.task, () => ({ pulledProtected: pulled.paths }));

  const past = pastForecast.read(entry);
  if (past) changeAttempt(records, past.task, () => ({ pastForecast: past.paths }));

  const left = leftOut.read(entry);
  if (left) changeAttempt(records, left.task, () => ({ setAside: left.set_aside, strays: left.strays }));

  const edited = protectedAtStart.read(entry);
  if (edited) changeAttempt(records, edited.task, () => ({ protectedAtStart: edited.paths }));
}

function recordHandoff(records: Records, entry: Entry): void {
  const { packets } = records;
  const written = handoffWritten.read(entry);
  if (written && !packets.has(written.packet)) packets.set(written.packet, "written");

  const accepted = handoffAccepted.read(entry);
  if (!accepted) return;
  packets.set(accepted.packet, "accepted");
  const from = accepted.evidence_from ?? entry.event.seq;
  changeAttempt(records, accepted.task, ({ handoffSeq }) => ({ handoffSeq: Math.max(handoffSeq, from) }));
}
