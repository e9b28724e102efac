import { succession } from "@dwp/handoff/internal";
import type { Fold } from "@dwp/journal";
import { openPlan, type PlanRef } from "@dwp/ledger";
import { noteEpoch } from "@dwp/succession/internal";

const highestEpochFold: Fold<{ epoch: number }> = {
  name: "highest-epoch",
  initial: () => ({ epoch: 0 }),
  apply(state, entry): void {
    state.epoch = Math.max(state.epoch, succession.read(entry)?.epoch ?? 0);
  },
};

/** If the store has lost its data, only the journal knows of the epochs that other clones led. */
export function noteJournaledEpochs(ref: PlanRef): void {
  noteEpoch(ref.dir, openPlan(ref, { folds: [highestEpochFold] }).history.stateOf(highestEpochFold).epoch);
}
