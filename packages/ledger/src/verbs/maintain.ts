import { join } from "node:path";
import { writeAtomic } from "@dwp/io";
import { archiveLiveEvents } from "@dwp/journal/internal";
import { prettyJson, Refusal } from "@dwp/wire";
import { SNAPSHOT_FILE } from "../plans/folder.ts";
import { openPlan, type Plan, type PlanRef } from "../plans/open.ts";
import { snapshotFold, snapshotOf } from "../snapshot/project.ts";
import type { Snapshot } from "../snapshot/schema.ts";
import { transact } from "../write/transaction.ts";

/** Rewrites `state.json` from the records. */
export function projectSnapshot(ref: PlanRef): Promise<Snapshot> {
  return transact(ref, { access: "anyone", folds: [snapshotFold] }, ({ plan }) => writeSnapshot(plan));
}

/** The plan was opened with `snapshotFold`. */
export function writeSnapshot(plan: Plan): Snapshot {
  const snapshot = snapshotOf(plan);
  writeAtomic(join(plan.dir, SNAPSHOT_FILE), prettyJson(snapshot));
  return snapshot;
}

/** Moves the live journal to an archive, and gives the archive's path. */
export function rollJournal(ref: PlanRef): Promise<string> {
  return transact(ref, {}, ({ plan }) => {
    const archive = archiveLiveEvents(plan.history);
    // Done even if there was nothing to roll, because an interrupted roll may have left the snapshot out of date.
    if (plan.history.archives.length > 0 || archive) writeSnapshot(openPlan(ref, { folds: [snapshotFold] }));
    if (archive) return archive;
    throw new Refusal({
      code: "nothing_to_roll",
      message: "The live journal is empty: nothing to roll.",
      next: "dwp status",
    });
  });
}
