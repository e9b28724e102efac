import { readHistory } from "@dwp/journal";
import type { PlanRef } from "@dwp/ledger";
import { readExportManifest } from "@dwp/ledger/folder";
import { repairJournal, transact } from "@dwp/ledger/internal";
import { auditLogs, FAULT_WORDS, logsLost } from "./logs.ts";

const LOGS_PER_EVENT = 1000;

/** Repairs the journal, and puts on record whatever else was changed behind its back. */
export async function repairPlan(ref: PlanRef): ReturnType<typeof repairJournal> {
  const repaired = await repairJournal(ref);
  return { ...repaired, acknowledged: [...repaired.acknowledged, ...(await acknowledgeLostLogs(ref))] };
}

/** Puts edited and missing logs on record, and says which. `verify` then fails only if a done task rests on one. */
async function acknowledgeLostLogs(ref: PlanRef): Promise<string[]> {
  const audit = auditLogs(ref.dir, readExportManifest(ref.dir));
  readHistory(ref.dir, { visit: audit.take });
  const lost = audit.unrecorded();
  for (let at = 0; at < lost.length; at += LOGS_PER_EVENT) {
    const logs = lost.slice(at, at + LOGS_PER_EVENT).map(({ log }) => log);
    await transact(ref, {}, ({ append }) => append(logsLost.draft({ logs })));
  }
  return lost.map(({ log, fault }) => `${log} ${FAULT_WORDS[fault]}`);
}
