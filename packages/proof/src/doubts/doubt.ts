import type { TestReport } from "../reports/report.ts";

/** Journals store these names, and reviewers rule on them. */
export const DOUBTS = {
  "test-dropped": "A test was dropped, not passed",
  "check-changed": "The check was changed, not met",
  "run-cut-short": "The tests were cut short",
  "dependency-patched": "An installed dependency was edited",
  "nothing-changed": "Nothing was changed",
} as const;

export type DoubtName = keyof typeof DOUBTS;

/** A reason to think that a green check does not mean that the work is done. */
export interface Doubt {
  readonly name: DoubtName;
  /** The test, file or criterion. Whoever accepts a doubt accepts it for this subject alone. */
  readonly subject: string;
  /** For people. It names the subject. */
  readonly evidence: string;
}

export interface CheckRun {
  readonly passed: boolean;
  readonly report?: TestReport | undefined;
}

/** One check on the four pairings of old and new code with old and new tests. Those not run are absent. */
export interface Runs {
  readonly before?: CheckRun | undefined;
  /** The new code with the old tests. */
  readonly oldTests?: CheckRun | undefined;
  /** The old code with the new tests. */
  readonly newTests?: CheckRun | undefined;
  readonly after: CheckRun;
}

export type Pairing = Exclude<keyof Runs, "after">;
