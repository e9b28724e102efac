import type { Fold } from "@dwp/journal";
import { defineStatement, type FactsOf } from "@dwp/journal/internal";
import type { PlanRef } from "@dwp/ledger";
import { hasContract } from "@dwp/ledger/folder";
import { openForWork, transact } from "@dwp/ledger/internal";
import { envOf } from "@dwp/ledger/rules";
import { type LeadChange, readLead } from "@dwp/succession";
import { isSamePane, leadChangeFormat } from "@dwp/succession/internal";
import { Refusal } from "@dwp/wire";
import * as z from "zod/mini";
import { listPackets } from "./folder.ts";
import { readState } from "./save.ts";

/** An epoch began. If the lead changed hands, `intent` is the old lead's packet, relative to the plan, or `missing`. */
export const succession = defineStatement("succession", () =>
  z.extend(leadChangeFormat(), { intent: z.optional(z.string()) }),
);

export type Succession = FactsOf<typeof succession>;

const journaledEpochs: Fold<Set<string>> = {
  name: "epochs",
  initial: () => new Set(),
  apply(epochs, entry): void {
    const change = succession.read(entry);
    if (change) epochs.add(keyOf(change));
  },
};

/** Journals each packet, acceptance and change of lead that the journal still lacks. Only the lead may. */
export async function recordTrail(ref: PlanRef): Promise<void> {
  const folds = [journaledEpochs];
  // Opening a plan for work records its packets.
  const before = await openForWork(ref, folds);
  const changes = (await readLead(ref.dir, envOf(ref)))?.changes ?? [];
  if (changes.every((change) => before.history.stateOf(journaledEpochs).has(keyOf(change)))) return;

  await transact(ref, { folds }, ({ plan, append }) => {
    const known = plan.history.stateOf(journaledEpochs);
    for (const change of changes.filter((one) => !known.has(keyOf(one)))) {
      append(succession.draft({ ...change, intent: intentOf(plan.dir, change) }));
    }
  });
}

/** `recordTrail` for a caller that may be a lane, and whose own work is already done: the lead catches up later. */
export async function tryRecordTrail(ref: PlanRef): Promise<void> {
  if (!hasContract(ref.dir)) return;
  try {
    await recordTrail({ ...ref, waitSeconds: ref.waitSeconds ?? 5 });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.kind !== "denied") ref.warn?.(`This is not in the journal yet: ${error.message}`);
  }
}

/** What a lost lead meant to do is never guessed. */
function intentOf(planDir: string, { via, previous, epoch }: LeadChange): string | undefined {
  if (previous === null || via === "release") return undefined;
  const packet = listPackets(planDir).findLast(
    ({ path, author }) =>
      author !== undefined &&
      isSamePane(author, previous) &&
      (readState(planDir, path).epoch ?? epoch - 1) === epoch - 1,
  );
  return packet?.path ?? "missing";
}

/** Epochs start again if the person has deleted the record. */
function keyOf({ epoch, at }: LeadChange): string {
  return `${epoch} ${at}`;
}
