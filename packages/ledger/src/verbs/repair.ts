import { describeBadLine, describeTampering } from "@dwp/journal";
import { acknowledgementMark, dropBadLines, keepAside } from "@dwp/journal/internal";
import type { PlanRef } from "../plans/open.ts";
import { reopeningMark } from "../records/marks.ts";
import { type Transaction, transact } from "../write/transaction.ts";
import { indexedRuns, lostRuns } from "./evidence-index.ts";

export interface Repaired {
  /** What was done about an interrupted append. */
  readonly mended: string | undefined;
  /** The plan-relative files that now hold the bad lines. */
  readonly keptAside: readonly string[];
  /** The signs of tampering that are now on record. */
  readonly acknowledged: readonly string[];
}

/** Moves bad lines aside and puts tampering on record. It does not bring back evidence that the damage voided. */
export function repairJournal(ref: PlanRef): Promise<Repaired> {
  return transact(ref, { allowDamage: true }, (transaction) => {
    const { tailRepair, append } = transaction;
    const { history } = transaction.plan;
    const acknowledged = history.head.tampering.filter((found) => !found.acknowledged).map(describeTampering);
    // Copy, record, then rewrite: a crash at any step loses nothing, and leaves damage for the next repair to find.
    const keptAside = history.badLines.map((line) => {
      const kept = keepAside(history, line);
      const cause = describeBadLine({
        ...line,
        fault: { ...line.fault, problems: [line.fault.kind.replaceAll("_", " ")] },
      });
      append({ type: "journal_repair", byte_offset: line.start, cause, note: `moved to ${kept}`, mark: {} });
      return kept;
    });
    if (acknowledged.length > 0) {
      append({
        type: "journal_repair",
        byte_offset: 0,
        cause: acknowledged.slice(0, 100).join("; "),
        mark: acknowledgementMark.draft({ acknowledges: "all" }),
      });
    }
    const reopenings = reopenTasks(transaction);
    dropBadLines(history);
    return { mended: tailRepair, keptAside, acknowledged: [...acknowledged, ...reopenings] };
  });
}

function reopenTasks({ plan, append }: Transaction): string[] {
  return lostRuns(plan, indexedRuns(plan))
    .filter(({ wouldReopen }) => wouldReopen)
    .map(({ task, criterion, seq }) => {
      const cause = `the failing run of ${criterion} at seq ${seq} is lost, and it had reopened ${task}`;
      append({ type: "journal_repair", byte_offset: 0, cause, mark: reopeningMark.draft({ reopens: task }) });
      return cause;
    });
}
