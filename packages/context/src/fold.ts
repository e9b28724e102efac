import type { Entry, Fold, JournalEvent } from "@dwp/journal";
import { runMark } from "@dwp/ledger/internal";
import type { DeadEnd } from "./types.ts";

/** Opaque: ask the functions of this package. */
export interface ContextState {
  lastSeq: number;
  latestTs: string;
  /** The seq of the last gate run whose fingerprint the journal lacks. */
  lastUnmarkedRun: number;
  /** Oldest first. A newer entry under the same key replaces the older. */
  readonly deadEnds: Map<string, DeadEnd>;
  /** How many were dropped to keep the state small. */
  forgotten: number;
}

/** Far more than a digest shows, so that it stays full when later passes retire entries. */
const REMEMBERED = 500;

export const contextFold: Fold<ContextState> = {
  name: "context",
  sharesEntries: true,
  initial: () => ({ lastSeq: 0, latestTs: "", lastUnmarkedRun: 0, deadEnds: new Map(), forgotten: 0 }),
  apply,
};

function apply(state: ContextState, entry: Entry): void {
  const { event } = entry;
  const fingerprint = event.type === "gate_run" ? runMark.read(entry)?.fingerprint : undefined;
  state.lastSeq = Math.max(state.lastSeq, event.seq);
  if (event.ts > state.latestTs) state.latestTs = event.ts;
  if (event.type === "gate_run" && !fingerprint) state.lastUnmarkedRun = event.seq;
  if (event.type === "gate_run" && event.exit_code === 0 && fingerprint) retire(state, fingerprint);

  const facts = factsOf(event, fingerprint);
  if (!facts) return;
  const key = event.type === "refusal" ? `${event.stage} ${event.subject}` : String(event.seq);
  state.deadEnds.delete(key);
  state.deadEnds.set(key, { seq: event.seq, ts: event.ts, cause: causeOf(event), ...facts });
  if (state.deadEnds.size <= REMEMBERED) return;
  state.deadEnds.delete(state.deadEnds.keys().next().value as string);
  state.forgotten += 1;
}

function factsOf(event: JournalEvent, fingerprint?: string): Omit<DeadEnd, "seq" | "ts"> | undefined {
  if (event.type === "gate_run" && event.exit_code !== 0) {
    const { task, criterion, command, exit_code } = event;
    return { kind: "failed_gate", task, criterion, command, exit_code, run_fingerprint: fingerprint };
  }
  if (event.type === "refusal") {
    return { kind: "refusal", subject: event.subject, stage: event.stage, reason: event.reason };
  }
  if (event.type === "adaptation" && event.decision === "refused") {
    return { kind: "refused_adaptation", subject: `${event.kind} adaptation`, reason: event.reason };
  }
  if (event.type === "control_pair" && event.verdict === "non_discriminating") {
    const { criterion, verdict, contract_id } = event;
    return { kind: "non_discriminating_control", criterion, verdict, recorded_contract_id: contract_id };
  }
  return undefined;
}

function causeOf(event: JournalEvent): string {
  return ("evidence_path" in event && event.evidence_path) || `journal seq ${event.seq}`;
}

function retire({ deadEnds }: ContextState, fingerprint: string): void {
  for (const [key, deadEnd] of deadEnds) if (deadEnd.run_fingerprint === fingerprint) deadEnds.delete(key);
}
