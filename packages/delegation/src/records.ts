import { type Entry, type Fold, type JournalEvent, type Payload, proseOf } from "@dwp/journal";
import { defineStatement } from "@dwp/journal/internal";
import { openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import { workMerged } from "@dwp/ledger/internal";
import { IN_PLACE_RUN } from "@dwp/resources/internal";
import * as z from "zod/mini";

export type DelegationState = Payload<"delegation">["state"];
export type EndState = Exclude<DelegationState, "launched">;

/** Work that was handed to an agent, as the journal has it. */
export interface Delegation {
  readonly id: string;
  readonly task: string;
  /** The seq of its latest event. */
  readonly seq: number;
  readonly state: DelegationState;
  /** Absent for work in place, which the standard does not count as a delegation. */
  readonly launch?: JournalEvent<"delegation">;
  /** What a read-only delegate's checkout held at launch. */
  readonly found?: { readonly head?: string; readonly content?: string };
  readonly resultPath?: string;
  /** The note of its latest event. */
  readonly note?: string;
  /** The commit that last merged its work. */
  readonly merge?: string;
}

export const workEnded = defineStatement("in-place-ended", () =>
  z.object({ id: z.string(), state: z.enum(["completed", "failed", "cancelled"]) }),
);

export const delegationFold: Fold<Map<string, Delegation>> = {
  name: "delegations",
  sharesEntries: true,
  initial: () => new Map(),
  apply(delegations, entry): void {
    if (entry.event.type === "delegation") recordEvent(delegations, entry.event, entry);
    else if (entry.event.type === "observation") recordStatement(delegations, entry);
  },
};

/** In launch order. The plan must have been opened with `delegationFold`. */
export function delegationsOf(plan: Plan): Delegation[] {
  return [...plan.history.stateOf(delegationFold).values()];
}

export function delegationNamed(plan: Plan, id: string): Delegation | undefined {
  return plan.history.stateOf(delegationFold).get(id);
}

export function openWithDelegations(ref: PlanRef): Plan {
  return openPlan(ref, { folds: [delegationFold] });
}

export const isOpen = ({ state }: Delegation): boolean => state === "launched";

/** Only an explicit null means read-only. */
export const isWriter = ({ launch }: Delegation): boolean => launch?.worktree !== null;

function recordEvent(all: Map<string, Delegation>, event: JournalEvent<"delegation">, { mark }: Entry): void {
  const { delegation_id: id, task, seq, state, result_path: resultPath } = event;
  const known = all.get(id) ?? { id, task, launch: event, found: mark?.content ? mark : undefined };
  all.set(id, { ...known, seq, state, resultPath, note: proseOf(event.note) || undefined });
}

function recordStatement(all: Map<string, Delegation>, entry: Entry): void {
  const { seq } = entry.event;
  const began = IN_PLACE_RUN.read(entry);
  if (began) all.set(began.id, { id: began.id, task: began.task, seq, state: "launched" });

  const ended = workEnded.read(entry);
  const finished = ended && all.get(ended.id);
  if (finished) all.set(finished.id, { ...finished, seq, state: ended.state });

  const merged = workMerged.read(entry);
  const author = merged && all.get(merged.id);
  if (author) all.set(author.id, { ...author, merge: merged.commit });
}
