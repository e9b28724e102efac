import { type Contract, contractId, generationOf, indexContract, type Task } from "@dwp/contract";
import type { Archive, Entry, Fold } from "@dwp/journal";
import { canonicalJson, parseJson } from "@dwp/wire";
import { schemaUrl } from "@dwp/wire/schema";
import type { Plan } from "../plans/open.ts";
import { recordsFold } from "../records/fold.ts";
import { runKey } from "../records/vocabulary.ts";
import { isCompletedByReference, referencePass, referenceWindow } from "../rules/window.ts";
import type { Snapshot } from "./schema.ts";

interface SnapshotState {
  updatedAt: string;
  question: string | null;
  readonly positions: Map<string, number>;
  /** The value is as written, because a sample's `3.0` has to outlive a checkpoint. */
  readonly samples: Map<string, Omit<Sample, "value"> & { readonly written: string }>;
  readonly runSeqs: Map<string, number[]>;
}

/** What only `state.json` needs. It lists every run, so everyday commands leave it out. */
export const snapshotFold: Fold<SnapshotState> = {
  name: "snapshot",
  initial: () => ({
    updatedAt: "",
    question: null,
    positions: new Map(),
    samples: new Map(),
    runSeqs: new Map(),
  }),
  apply(state, { event }): void {
    if (event.type === "view_render") return;
    const { seq, ts, type } = event;
    if (ts > state.updatedAt) state.updatedAt = ts;
    state.positions.set(type, Math.max(seq, state.positions.get(type) ?? 0));
    if (type === "intervention" && event.category === "new_authority") state.question = event.question;
    if (type === "resource_sample") {
      state.samples.set(event.limit_id ?? "null", {
        seq,
        trust: event.trust,
        written: canonicalJson(event.value),
      });
    }
    if (type === "gate_run") {
      const key = runKey(event.task, event.criterion);
      const seqs = state.runSeqs.get(key) ?? [];
      state.runSeqs.set(key, seqs);
      seqs.push(seq);
    }
  },
};

/** The standard's projection, by the reference's rule and not by ours. The plan was opened with `snapshotFold`. */
export function snapshotOf(plan: Plan): Snapshot {
  return project(plan, plan.history.stateOf(snapshotFold), plan.history.archives);
}

/** Rebuilds an earlier snapshot, without its archives, from the entries that it covered. */
export function replaySnapshot(): { take(entry: Entry): void; under(contract: Contract): Snapshot } {
  const [records, state] = [recordsFold.initial(), snapshotFold.initial()];
  return {
    take(entry: Entry): void {
      recordsFold.apply(records, entry);
      snapshotFold.apply(state, entry);
    },
    under: (contract) =>
      project(
        { contract, contractId: contractId(contract), index: indexContract(contract), records },
        state,
        [],
      ),
  };
}

type Projected = Pick<Plan, "contract" | "contractId" | "index" | "records">;

function project(plan: Projected, state: SnapshotState, rolled: readonly Archive[]): Snapshot {
  const { contract } = plan;
  const archives = rolled
    .map(({ file, firstSeq, lastSeq }) => ({ file, first_seq: firstSeq, last_seq: lastSeq }))
    .sort((a, b) => (a.file < b.file ? -1 : 1));
  const { seq: _seq, ...blocker } = plan.records.blocker ?? {};
  return {
    schema: schemaUrl(generationOf(contract) === "v8" ? "plan-snapshot/v8" : "plan-snapshot/v6"),
    plan: contract.plan,
    contract_id: plan.contractId,
    contract_revision: contract.revision,
    generated_by: ledgerIdentity(plan),
    updated_at: state.updatedAt,
    positions: Object.fromEntries([...state.positions].map(([type, seq]) => [type, { seq }])),
    resources: {
      limits: contract.resource_envelope.limits,
      latest_samples: Object.fromEntries(
        [...state.samples].map(([id, { written, ...sample }]) => [
          id,
          { ...sample, value: parseJson(written) } as Sample,
        ]),
      ),
    },
    checkpoint: state.question,
    blocker: plan.records.blocker ? blocker : null,
    archives: archives.length > 0 ? archives : undefined,
    tasks: contract.tasks.map((task) => taskEntry(plan, state, task)),
  } as Snapshot;
}

export function ledgerIdentity({ contract }: Pick<Plan, "contract">): string {
  return `dwp-ledger/${generationOf(contract).slice(1)}.0`;
}

type Sample = Snapshot["resources"]["latest_samples"][string];
type TaskEntry = Snapshot["tasks"][number];

function taskEntry(plan: Projected, state: SnapshotState, task: Task): TaskEntry {
  const started_seq = plan.records.attempts.get(task.id)?.startSeq ?? null;
  const criteria = task.gate_intent.map(({ criterion }): TaskEntry["criteria"][number] => {
    const pass = referencePass(plan, task.id, criterion);
    if (pass) {
      // The reference writes null for a missing pointer, which its own schema forbids. The bytes must match.
      const evidence_path = (pass.evidencePath ?? null) as string;
      return { criterion, satisfied: true, via_seq: pass.seq, trust: pass.trust, evidence_path };
    }
    const window = referenceWindow(plan, task.id, criterion);
    const stale_seqs = (state.runSeqs.get(runKey(task.id, criterion)) ?? []).filter((seq) => seq < window);
    return { criterion, satisfied: false, started_seq, stale_seqs };
  });
  const progress = isCompletedByReference(plan, task) ? "completed" : "in_progress";
  const unblocked = started_seq === null ? "pending" : progress;
  return {
    id: task.id,
    title: task.title,
    status: plan.records.blocker?.task === task.id ? "blocked" : unblocked,
    started_seq,
    criteria,
  };
}
