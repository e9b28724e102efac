import { statSync } from "node:fs";
import { join } from "node:path";
import { JOURNAL_FILE } from "@dwp/journal";
import type { PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import type { RunStatus } from "../live/run-status.ts";
import type { Report } from "../model/report.ts";
import { buildReport } from "../records/build.ts";
import { screened } from "../records/screen.ts";
import { summarizePlan } from "../status/summary.ts";

export interface Sighting {
  /** Its changes have no hunks. */
  readonly report: Report;
  readonly run: RunStatus | null;
}

/** For those who look at a plan again and again. The report is built anew only when there is news. */
export function watcherOf(ref: PlanRef): () => Promise<Sighting> {
  let known: { stamp: string; report: Report } | undefined;
  return async () => {
    // Before anything is read, so that an event that comes meanwhile is news next time.
    const journal = statSync(join(ref.dir, JOURNAL_FILE), { throwIfNoEntry: false });
    const { run, lead, revision } = await summarizePlan(ref);
    const stamp = JSON.stringify([journal?.size, journal?.mtimeMs, lead, revision]);
    if (known?.stamp !== stamp) known = { stamp, report: await buildReport(ref, { diffsOf: [] }) };
    return { report: known.report, run: screened(run, envOf(ref)) };
  };
}
