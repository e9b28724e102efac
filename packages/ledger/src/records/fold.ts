import type { Entry, Fold, JournalEvent } from "@dwp/journal";
import { recordBlocker } from "./blocker.ts";
import { noCheckHistory } from "./check-history.ts";
import { DOUBT_TOPIC, recordDoubtsAgreed, recordDoubtsAsked } from "./examinations.ts";
import { recordPair, recordRepair, recordRun, recordStart } from "./fold-attempts.ts";
import { recordObservation } from "./fold-observations.ts";
import { NO_LANDINGS } from "./landings.ts";
import { answerMark, isConfirmed, questionMark } from "./marks.ts";
import type { AmendmentRecord, Records } from "./types.ts";
import { announcedContract, criteriaNamedIn, isAgreement } from "./vocabulary.ts";

export const recordsFold: Fold<Records> = {
  name: "records",
  sharesEntries: true,
  initial: () => ({
    approvals: [],
    amendments: [],
    floors: new Map(),
    attempts: new Map(),
    runs: new Map(),
    pairs: new Map(),
    failedChecks: new Set(),
    missedDefects: new Map(),
    checks: noCheckHistory(),
    landings: NO_LANDINGS,
    invariants: new Map(),
    delegations: new Map(),
    escalations: new Map(),
    reconciliations: new Map(),
    packets: new Map(),
    told: new Map(),
    scrutinies: new Map(),
    hiddenTests: new Map(),
    signedOff: new Map(),
  }),
  apply,
};

function apply(records: Records, entry: Entry): void {
  const { event } = entry;
  if (event.type === "observation") recordObservation(records, event, entry);
  else if (event.type === "gate_run") recordRun(records, event, entry);
  else if (event.type === "task_start") recordStart(records, event, entry);
  else if (event.type === "control_pair") recordPair(records, event, entry);
  else if (event.type === "approval") recordApproval(records, event, entry);
  else if (event.type === "amendment") recordAmendment(records, event);
  else if (event.type === "delegation") recordDelegation(records, event);
  else if (event.type === "intervention") recordIntervention(records, event, entry);
  else if (event.type === "blocker") recordBlocker(records, event, entry);
  else if (event.type === "reconciliation") recordReconciliation(records, event, entry);
  else if (event.type === "journal_repair") recordRepair(records, entry);
}

function recordApproval(records: Records, event: JournalEvent<"approval">, entry: Entry): void {
  if (entry.edited) return;
  const { seq, ts, contract_id: contractId, authority, mechanism } = event;
  records.approvals.push({ seq, ts, contractId, authority, mechanism, confirmed: isConfirmed(entry) });
  for (const amendment of records.amendments)
    if (amendment.announces === contractId) raiseFloors(records, amendment);
}

function recordAmendment(records: Records, event: JournalEvent<"amendment">): void {
  const amendment: AmendmentRecord = {
    seq: event.seq,
    authority: event.authority,
    announces: announcedContract(event.note),
    invalidated: event.evidence_invalidated,
    affectedTasks: event.affected_tasks,
    names: criteriaNamedIn(event.original_criterion, event.revised_criterion),
  };
  records.amendments.push(amendment);
  if (isInForce(records, amendment)) raiseFloors(records, amendment);
}

/** An amendment that brings in a revision counts only once that revision is approved. */
export function isInForce(records: Records, { announces }: AmendmentRecord): boolean {
  return announces === undefined || isEverApproved(records, announces);
}

export function isEverApproved(records: Records, contractId: string): boolean {
  return records.approvals.some((approval) => approval.contractId === contractId);
}

function raiseFloors({ floors }: Records, { seq, invalidated }: AmendmentRecord): void {
  for (const criterion of invalidated) floors.set(criterion, Math.max(seq, floors.get(criterion) ?? 0));
}

function recordDelegation({ delegations }: Records, event: JournalEvent<"delegation">): void {
  const { delegation_id: id, seq, task, state } = event;
  delegations.set(id, { id, launchSeq: delegations.get(id)?.launchSeq ?? seq, seq, task, state });
}

function recordIntervention(
  { escalations, scrutinies }: Records,
  event: JournalEvent<"intervention">,
  entry: Entry,
): void {
  const { seq, ts, question, resolution, actor } = event;
  const { escalation, task, topic } = questionMark.read(entry) ?? {};
  if (escalation) escalations.set(seq, { seq, ts, task, class: escalation, question, topic });
  if (task && topic === DOUBT_TOPIC) recordDoubtsAsked(scrutinies, task);
  const asked = escalations.get(Number(answerMark.read(entry)?.answers));
  if (!asked || !resolution) return;
  const answer = { seq, text: resolution, by: actor, confirmed: isConfirmed(entry) };
  escalations.set(asked.seq, { ...asked, answer });
  if (asked.task && asked.topic === DOUBT_TOPIC && actor.kind !== "helper" && isAgreement(resolution))
    recordDoubtsAgreed(scrutinies, asked.task, actor.identity);
}

function recordReconciliation(
  { reconciliations }: Records,
  event: JournalEvent<"reconciliation">,
  entry: Entry,
): void {
  const { seq, authority, actor } = event;
  const reconciliation = { seq, authority, byPerson: actor.kind === "human", confirmed: isConfirmed(entry) };
  for (const criterion of criteriaNamedIn(event.trigger, event.editor))
    reconciliations.set(criterion, reconciliation);
}
