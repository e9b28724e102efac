import { join } from "node:path";
import type { Contract } from "@dwp/contract";
import { isFile } from "@dwp/io";
import type { Entry } from "@dwp/journal";
import { SNAPSHOT_FILE } from "@dwp/ledger/folder";
import { fieldsOf, replaySnapshot } from "@dwp/ledger/internal";
import { canonicalJson, isJsonObject, type JsonObject } from "@dwp/wire";
import type { Finding } from "./finding.ts";

export interface SnapshotAudit {
  take(entry: Entry): void;
  findings(revisions: ReadonlyMap<string, Contract>, lastSeq: number, lastRepairSeq: number): Finding[];
}

/** `state.json` may lag behind the journal, but it must be true of the events that it covers. */
export function auditSnapshot(dir: string): SnapshotAudit {
  // A file that is no snapshot at all reads as an empty one, which matches no journal.
  const stored = isFile(join(dir, SNAPSHOT_FILE)) ? fieldsOf(dir, SNAPSHOT_FILE) : undefined;
  const positions = isJsonObject(stored?.positions) ? Object.values(stored.positions) : [];
  const covered = Math.max(
    0,
    ...positions.map((position) => (isJsonObject(position) && Number(position.seq)) || 0),
  );
  const replay = replaySnapshot();

  function faultOf(
    snapshot: JsonObject,
    contract: Contract | undefined,
    lastSeq: number,
  ): string | undefined {
    if (covered > lastSeq) return `has seen event ${covered}, but the journal ends at ${lastSeq}`;
    const isTrue = contract && comparable(replay.under(contract)) === comparable(snapshot);
    return isTrue ? undefined : "is not what the journal gives: one of the two was edited";
  }

  return {
    take(entry: Entry): void {
      if (entry.event.seq <= covered) replay.take(entry);
    },
    findings(revisions, lastSeq, lastRepairSeq): Finding[] {
      // A later repair may have set aside a line that the snapshot had seen.
      if (!stored || (covered > 0 && lastRepairSeq >= covered)) return [];
      const fault = faultOf(stored, revisions.get(String(stored.contract_id)), lastSeq);
      const next = "If the journal is whole, write the snapshot anew: dwp ledger project";
      return fault ? [{ code: "snapshot_mismatch", message: `${SNAPSHOT_FILE} ${fault}.`, next }] : [];
    },
  };
}

/** A roll changes the archives with no event, and early references signed every generation alike. */
function comparable(snapshot: object): string {
  return canonicalJson({ ...snapshot, archives: undefined, generated_by: undefined });
}
