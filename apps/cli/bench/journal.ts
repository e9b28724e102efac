import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { type EventDraft, eventSchemaUrl, JOURNAL_FILE, type JournalEvent } from "@dwp/journal";
import { openPlan } from "@dwp/ledger";
import { EVIDENCE_FILE } from "@dwp/ledger/folder";
import { ledgerIdentity } from "@dwp/ledger/internal";
import { canonicalJson, instantOf } from "@dwp/wire";
import { advance } from "../../../packages/journal/src/chain.ts";
import { seal } from "../../../packages/journal/src/grammar.ts";
import { PLAN_DIR, writeFile } from "./repository.ts";
import { attempt, LOG } from "./story.ts";

/** The share of the tasks that have been started. All but the last of those are done. */
const STARTED = 0.8;

/**
 * Fills an approved plan's journal up to `events`. The events are sealed and chained by the journal's own code,
 * but written in bulk: a million synced appends would take too long.
 */
export function fillJournal(root: string, { events, logs = true }: { events: number; logs?: boolean }): void {
  const plan = openPlan({ dir: join(root, PLAN_DIR) });
  const head = { ...plan.history.head };
  const firstSecond = Date.now() - events * 1000;
  const envelope = {
    schema: eventSchemaUrl("v7"),
    plan: plan.contract.plan,
    contract_id: plan.contractId,
    actor: { kind: "helper", identity: ledgerIdentity(plan) },
  };

  function record({ mark, ...draft }: EventDraft, lines: string[], runs: string[]): void {
    const seq = head.lastSeq + 1;
    const plain = { ...envelope, ...draft, seq, ts: instantOf(firstSecond + seq * 1000) } as JournalEvent;
    const event = mark ? seal(plain, mark, head.history) : plain;
    const line = canonicalJson(event);
    advance(head, event, line);
    lines.push(`${line}\n`);
    if (event.type !== "gate_run") return;
    const { criterion, exit_code, evidence_path: log = "", task, ts } = event;
    runs.push(
      `${canonicalJson({ criterion, exit_code, fingerprint: mark?.fingerprint, log, seq, task, ts })}\n`,
    );
    if (logs) writeFile(join(plan.dir, log), LOG);
  }

  const started = plan.contract.tasks.slice(0, plan.contract.tasks.length * STARTED);
  started.forEach((task, at) => {
    const left = started.length - at;
    const length = Math.floor((events - head.count) / left);
    const [lines, runs]: [string[], string[]] = [[], []];
    for (const draft of attempt(task, head.lastSeq + 1, length, left > 1)) record(draft, lines, runs);
    appendFileSync(join(plan.dir, JOURNAL_FILE), lines.join(""));
    appendFileSync(join(plan.dir, EVIDENCE_FILE), runs.join(""));
  });
}
