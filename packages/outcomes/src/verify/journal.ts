import { type Contract, indexContract } from "@dwp/contract";
import { contractProblems, describeBadLine, describeTampering, type JournalEvent } from "@dwp/journal";
import type { Plan } from "@dwp/ledger";
import { type IndexedRun, lostRuns } from "@dwp/ledger/queries";
import { gateCommand } from "@dwp/ledger/rules";
import { describeProblems } from "@dwp/wire";
import { type Finding, type Note, RESTORE } from "./finding.ts";

const REPAIR = "Restore the journal from an export or a backup. Otherwise: dwp ledger repair";
const MOST_INVALID = 20;

export interface EventAudit {
  take(event: JournalEvent): void;
  /** `known` may have gained a revision that was still staged when the reading began. */
  findings(known: ReadonlyMap<string, Contract>): Finding[];
}

/** Judges each event against the contract revision that it cites. */
export function auditEvents(revisions: ReadonlyMap<string, Contract>): EventAudit {
  const invalid: Finding[] = [];
  const firstCitations = new Map<string, number>();
  return {
    take(event: JournalEvent): void {
      const contract = revisions.get(event.contract_id);
      if (!contract && !firstCitations.has(event.contract_id))
        firstCitations.set(event.contract_id, event.seq);
      const problems = contract ? contractProblems(event, contract, indexContract(contract)) : [];
      if (problems.length === 0 || invalid.length === MOST_INVALID) return;
      invalid.push({
        code: "invalid_event",
        message: `Event ${event.seq} does not fit its contract: ${describeProblems("event", problems).join("; ")}.`,
        next: "Restore the line, or delete it and run: dwp ledger repair",
      });
    },
    findings: (known) => [
      ...[...firstCitations]
        .filter(([id]) => !known.has(id))
        .map(
          ([id, seq]): Finding => ({
            code: "unknown_contract",
            message: `Event ${seq} cites the contract ${id.slice(0, 12)}, which is not in the plan folder.`,
            next: `That revision was edited or deleted. ${RESTORE}.`,
          }),
        ),
      ...invalid,
    ],
  };
}

export function damageFindings({ history }: Plan): Finding[] {
  return [
    ...history.badLines.map(
      (line): Finding => ({
        code: "journal_damaged",
        message: `${describeBadLine(line)}.`,
        next: REPAIR,
      }),
    ),
    ...history.head.tampering
      .filter(({ acknowledged }) => !acknowledged)
      .map(
        (found): Finding => ({
          code: "journal_edited",
          message: `The journal was changed: ${describeTampering(found)}.`,
          next: REPAIR,
        }),
      ),
  ];
}

export function damageNotes({ history }: Plan): Note[] {
  const repaired = history.head.tampering
    .filter(({ acknowledged }) => acknowledged)
    .map((found) => ({
      kind: "repaired",
      message: `a repair put on record that ${describeTampering(found)}`,
    }));
  const torn = {
    kind: "torn_tail",
    message: "the journal's last line is torn; the next write will set it aside",
  };
  return history.tornTail ? [...repaired, torn] : repaired;
}

/** No digest can show that a journal's last lines were cut off, but the evidence index has seen each run too. */
export function lostRunFindings(
  plan: Plan,
  indexed: readonly IndexedRun[],
  lastRepairSeq: number,
): Finding[] {
  // A line that is damaged, or that a repair set aside, is accounted for, unless its loss keeps a task done.
  const accountedSeq =
    plan.history.tornTail || plan.history.badLines[0] ? plan.history.nextSeq : lastRepairSeq;
  return lostRuns(plan, indexed)
    .filter(({ seq, wouldReopen }) => seq > accountedSeq || wouldReopen)
    .map(({ task, criterion, seq }) => ({
      code: "run_missing",
      message: `The run of ${criterion} at seq ${seq} is in evidence.jsonl, but missing from the journal.`,
      next: `Restore the journal from an export or a backup. Otherwise: ${gateCommand(task, criterion)}`,
    }));
}
