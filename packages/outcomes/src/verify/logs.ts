import { fileHasher, readTail } from "@dwp/io";
import type { Entry } from "@dwp/journal";
import { defineStatement } from "@dwp/journal/internal";
import { closuresOf, type Plan } from "@dwp/ledger";
import { type ExportManifest, findEvidenceInside, isRedactedCopy } from "@dwp/ledger/folder";
import { checkTried } from "@dwp/ledger/internal";
import { doneTasks, type Run } from "@dwp/ledger/queries";
import * as z from "zod/mini";
import { type Finding, type Note, RESTORE } from "./finding.ts";

/** `dwp ledger repair` found these logs edited or missing. */
export const logsLost = defineStatement("logs-lost", () => z.object({ logs: z.array(z.string()) }));

export interface LogFault {
  readonly seq: number;
  readonly log: string;
  readonly fault: keyof typeof FAULT_WORDS;
}

export const FAULT_WORDS = { missing: "is missing", edited: "was edited", failing: "records a failure" };

export interface LogAudit {
  take(entry: Entry): void;
  /** The faults that no repair has put on record. */
  unrecorded(): LogFault[];
  findings(plan: Plan): Finding[];
  notes(): Note[];
}

/** Compares each log with the digest that its event carries. An export may hold a redacted copy instead. */
export function auditLogs(dir: string, exported?: ExportManifest): LogAudit {
  const faults: LogFault[] = [];
  const redacted: string[] = [];
  const onRecord = new Set<string>();
  const hashOf = fileHasher(dir);

  function compare(seq: number, log: string | undefined, digest: string | undefined): void {
    if (log === undefined || digest === undefined) return;
    const found = hashOf(log);
    if (found === digest) return;
    if (isRedactedCopy(exported, log, { found, recorded: digest })) redacted.push(log);
    else faults.push({ seq, log, fault: found ? "edited" : "missing" });
  }

  function findings(plan: Plan): Finding[] {
    const closing = closingEvidence(plan);
    const referenceFaults = [...closing.values()].flatMap(
      ({ run }) => (run && referenceFault(plan, run)) || [],
    );
    return [...faults, ...referenceFaults]
      .filter(({ seq, log }) => closing.has(seq) || !onRecord.has(log))
      .map(({ seq, log, fault }) => {
        const task = closing.get(seq)?.task;
        return {
          code: fault === "missing" ? "log_missing" : "log_edited",
          message: `The log ${log} of event ${seq} ${FAULT_WORDS[fault]}.`,
          next: `${RESTORE}. Otherwise: ${task ? `dwp start ${task} --restart, then ` : ""}dwp ledger repair`,
        };
      });
  }

  return {
    take(entry: Entry): void {
      const { event, mark } = entry;
      if (!mark || !("trust" in event)) return;
      compare(event.seq, event.evidence_path ?? checkTried.read(entry)?.log, mark.log);
      if (event.type === "control_pair") compare(event.seq, event.new_leg.log, mark.new_log);
      for (const log of logsLost.read(entry)?.logs ?? []) onRecord.add(log);
    },
    unrecorded: () => faults.filter(({ log }) => !onRecord.has(log)),
    findings,
    notes: () => [
      ...redacted.map((log) => ({
        kind: "redacted",
        message: `secrets were redacted from ${log} on export`,
      })),
      ...faults
        .filter(({ log }) => onRecord.has(log))
        .map(({ log, fault }) => ({
          kind: "repaired",
          message: `a repair put on record that ${log} ${FAULT_WORDS[fault]}`,
        })),
    ],
  };
}

/** The runs and pairs on which a done task rests, by seq. */
function closingEvidence(plan: Plan): Map<number, { task: string; run?: Run }> {
  const evidence = new Map<number, { task: string; run?: Run }>();
  for (const task of doneTasks(plan)) {
    for (const { run, pair } of closuresOf(plan, task)) {
      if (run) evidence.set(run.seq, { task: task.id, run });
      if (pair) evidence.set(pair.seq, { task: task.id });
    }
  }
  return evidence;
}

/** The reference's runs carry no digest, but a log's last line still has to agree with its event. */
function referenceFault(plan: Plan, { seq, trust, mark, evidencePath: log = "" }: Run): LogFault | undefined {
  if (mark || trust !== "observed") return undefined;
  const path = findEvidenceInside(plan, log);
  if (!path) return { seq, log, fault: "missing" };
  const endsInFailure = /--- exit -?[1-9]\d* ---\s*$/.test(readTail(path, 40).toString());
  return endsInFailure ? { seq, log, fault: "failing" } : undefined;
}
