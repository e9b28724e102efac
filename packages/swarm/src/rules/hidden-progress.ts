/* Where a task's hidden tests stand in a run. */
import type { Entry } from "@dwp/journal";
import { defineStatement } from "@dwp/journal/internal";
import { hiddenTestsFailed } from "@dwp/ledger/internal";
import * as z from "zod/mini";

/** A tester is to write the task's hidden tests. `why` is what was wrong with the last ones, if there were any. */
export const testerWanted = defineStatement("tester-wanted", () =>
  z.object({ task: z.string(), why: z.string() }),
);

/** The delegation `id` is over. Unless it `had_turn`, it was stopped or could not start, and another is sent. */
export const testerEnded = defineStatement("tester-ended", () =>
  z.object({ task: z.string(), id: z.string(), had_turn: z.boolean() }),
);

/** The task's finished work fails with its hidden tests, and its agent says that a test is wrong. */
export const hiddenTestDisputed = defineStatement("hidden-test-disputed", () =>
  z.object({ task: z.string(), words: z.string() }),
);

export interface HiddenProgress {
  /** Set while a tester is due: what to tell it. */
  readonly wanted?: string | undefined;
  /** How many testers have had their turn. */
  readonly testers?: number;
  /** A tester has written them since they were last tried. */
  readonly isRewritten?: boolean;
  /** What the agent holds against a hidden test, and how many reviews the work has had since. */
  readonly dispute?: { readonly words: string; readonly reviews: number } | undefined;
}

type Change = (earlier: HiddenProgress) => HiddenProgress;

/** The task whose hidden tests the entry is about, and what it changes. */
export function hiddenChangeIn(entry: Entry): [task: string, change: Change] | undefined {
  const wanted = testerWanted.read(entry);
  if (wanted) return [wanted.task, () => ({ wanted: wanted.why })];
  const ended = testerEnded.read(entry);
  if (ended?.had_turn)
    return [
      ended.task,
      ({ testers = 0 }) => ({ wanted: undefined, testers: testers + 1, isRewritten: true }),
    ];
  const failed = hiddenTestsFailed.read(entry);
  if (failed) return [failed.task, () => ({ isRewritten: false })];
  const disputed = hiddenTestDisputed.read(entry);
  return disputed && [disputed.task, () => ({ dispute: { words: disputed.words, reviews: 0 } })];
}
