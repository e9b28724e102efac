import type { Plan } from "@dwp/ledger";
import { indexedRuns } from "@dwp/ledger/queries";
import { type ContextState, contextFold } from "./fold.ts";
import type { DeadEnd } from "./types.ts";

export const DIGEST_SIZE = 50;

export interface Digest {
  /** Oldest first. */
  readonly entries: DeadEnd[];
  /** How many older ones the cap left out. */
  readonly omitted: number;
}

/** What has been tried in the plan and did not work. The plan must have been opened with `contextFold`. */
export function deadEndsOf(plan: Plan): Digest {
  const state = plan.history.stateOf(contextFold);
  const standing = withoutPassed(plan, state).map((deadEnd) =>
    (deadEnd.recorded_contract_id ?? plan.contractId) === plan.contractId
      ? deadEnd
      : { ...deadEnd, aged_out: "superseded contract revision" },
  );
  const entries = standing.slice(-DIGEST_SIZE);
  return { entries, omitted: state.forgotten + standing.length - entries.length };
}

/**
 * The reference keeps its runs' fingerprints in the evidence index and not in the journal. Only a later pass
 * on the same inputs retires a failure: after an earlier one, the failure is a sign of a flaky check.
 */
function withoutPassed(plan: Plan, { deadEnds: known, lastSeq, lastUnmarkedRun }: ContextState): DeadEnd[] {
  const deadEnds = [...known.values()];
  const oldestFailure = deadEnds.find(({ kind }) => kind === "failed_gate");
  if (!oldestFailure || lastUnmarkedRun < oldestFailure.seq) return deadEnds;
  const runs = indexedRuns(plan, oldestFailure.seq).filter(({ seq }) => seq <= lastSeq);
  const fingerprints = new Map(runs.map(({ seq, fingerprint }) => [seq, fingerprint]));
  const lastPass = new Map(
    runs.filter((run) => run.exit_code === 0).map((run) => [run.fingerprint, run.seq]),
  );
  return deadEnds.flatMap((deadEnd) => {
    const fingerprint = deadEnd.run_fingerprint ?? fingerprints.get(deadEnd.seq);
    if (deadEnd.kind !== "failed_gate" || fingerprint === undefined) return [deadEnd];
    return (lastPass.get(fingerprint) ?? 0) > deadEnd.seq
      ? []
      : [{ ...deadEnd, run_fingerprint: fingerprint }];
  });
}
