/* What the ledger seals into the note of each kind of event. Journals store it, so a field may be added but never changed. */

import type { Entry } from "@dwp/journal";
import { defineMark, type FactsOf, type MarkFacts } from "@dwp/journal/internal";
import * as z from "zod/mini";
import { TERMINAL_MARKER } from "./vocabulary.ts";

const optionalText = (): z.ZodMiniOptional<z.ZodMiniString> => z.optional(z.string());
const nonEmptyText = (): z.ZodMiniString => z.string().check(z.minLength(1));

/** On a `task_start`. */
export const startMark = defineMark(() =>
  z.object({
    /** The tree that scope is judged from. */
    baseline: optionalText(),
    /** The tree at this start, if the baseline is an earlier attempt's. */
    tree: optionalText(),
    /** The listing of the ignored files that the policy protects. */
    ignored: optionalText(),
    head: optionalText(),
    /** How many uncommitted paths the starting revision saved. */
    saved: optionalText(),
    /** Present if an agent has worked in the unfinished attempt that this one continues. */
    agent: optionalText(),
    /** Present if the person has opened a done task again, whose merge still stands. */
    merged: optionalText(),
  }),
);

/** On a `gate_run`. A sign-off has `confirmed` alone. */
export const runMark = defineMark(() =>
  z.object({
    /** The `checkKey` of what ran. */
    check: optionalText(),
    /** The tree as the run left it. */
    tree: optionalText(),
    /** The tree as the run found it, if the run changed it. */
    before: optionalText(),
    /** The SHA-256 of the file at `evidence_path`. */
    log: optionalText(),
    /** The digest of all that the result depends on. */
    fingerprint: optionalText(),
    confirmed: optionalText(),
  }),
);

/** On a `control_pair`. */
export const pairMark = defineMark(() =>
  z.object({
    task: optionalText(),
    check: optionalText(),
    /** The tree as the new leg left it. */
    tree: optionalText(),
    /** The SHA-256 of the file at `evidence_path`. */
    log: optionalText(),
    /** The SHA-256 of the new leg's log, if that is another file. */
    new_log: optionalText(),
  }),
);

/** On an invariant's result, if dwp ran its check. The fields mean what they do for a run. */
export const invariantMark = defineMark(() =>
  z.object({ check: nonEmptyText(), tree: optionalText(), log: optionalText() }),
);

/** On the observation that a criterion of this task closed without a control. */
export const uncontrolledMark = defineMark(() => z.object({ task: z.string() }));

/** On an `intervention` that asks a question. `escalation` is the question's class. */
export const questionMark = defineMark(() =>
  z.object({ escalation: nonEmptyText(), task: optionalText(), topic: optionalText() }),
);

/** On an `intervention` that answers the question asked at the seq `answers`. */
export const answerMark = defineMark(() => z.object({ answers: z.string() }));

/** On a `journal_repair` that stands in for a lost failing run of the task `reopens`. */
export const reopeningMark = defineMark(() => z.object({ reopens: z.string() }));

/** On any event that records a person's decision. */
const personMark = defineMark(() => z.object({ confirmed: z.enum(["terminal", "no"]) }));

export type RunMark = FactsOf<typeof runMark>;
export type PairMark = FactsOf<typeof pairMark>;
export type InvariantMark = FactsOf<typeof invariantMark>;

export function confirmationMark(confirmed: boolean | undefined): MarkFacts {
  return personMark.draft({ confirmed: confirmed ? "terminal" : "no" });
}

/** Whether a terminal confirmed the event. The reference writes no mark, and says so at the end of the note. */
export function isConfirmed(entry: Entry): boolean {
  if (entry.mark) return personMark.read(entry)?.confirmed === "terminal";
  return !entry.edited && entry.event.note?.endsWith(TERMINAL_MARKER) === true;
}
