import { cpSync } from "node:fs";
import { join } from "node:path";
import { listPackets } from "@dwp/handoff";
import { type Succession, succession } from "@dwp/handoff/internal";
import { listDir, writeAtomic } from "@dwp/io";
import type { Entry } from "@dwp/journal";
import { isPlanComplete, openPlan } from "@dwp/ledger";
import { prettyJson } from "@dwp/wire";
import { demoFailed } from "./stage.ts";

export interface Evidence {
  readonly complete: boolean;
  readonly epochs: readonly Succession[];
  readonly packets: ReturnType<typeof listPackets>;
  readonly gates: readonly { task: string; criterion: string; exit_code: number; log: string | undefined }[];
  readonly asks: number;
}

/** Reads back from the plan's records that the drill did what was told of it, and files that beside the packets. */
export function gatherEvidence(dir: string): Evidence {
  const results = join(dir, "analysis_results");
  const entries: Entry[] = [];
  const plan = openPlan({ dir }, { visit: (entry) => entries.push(entry) });
  const evidence: Evidence = {
    complete: isPlanComplete(plan),
    epochs: entries.flatMap((entry) => succession.read(entry) ?? []),
    packets: listPackets(dir),
    gates: entries.flatMap(({ event }) =>
      event.type === "gate_run"
        ? {
            task: event.task,
            criterion: event.criterion,
            exit_code: event.exit_code,
            log: event.evidence_path,
          }
        : [],
    ),
    asks: listDir(join(results, "messages")).filter((name) => name.endsWith("-ask.json")).length,
  };
  const expected = {
    "a finished plan": evidence.complete,
    "a lane's handoff": evidence.packets.some(
      ({ reason, status }) => reason === "capacity_critical" && status === "accepted",
    ),
    "a handover": evidence.epochs.some(({ via }) => via === "handover"),
    "an ask": evidence.asks > 0,
  };
  const lacking = Object.entries(expected).find(([, isThere]) => !isThere);
  if (lacking) throw demoFailed(`its records do not show ${lacking[0]}.`);

  writeAtomic(join(results, "drill.json"), prettyJson({ schema: "dwp/drill/v1", ...evidence }));
  cpSync(join(dir, "gates"), join(results, "gates"), { recursive: true });
  return evidence;
}
