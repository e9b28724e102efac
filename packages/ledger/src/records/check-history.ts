/* What is known of checks, apart from the evidence that they give. */
import type { Entry } from "@dwp/journal";
import { defineStatement, type FactsOf } from "@dwp/journal/internal";
import { someOf } from "@dwp/wire";
import * as z from "zod/mini";

/** A check failed, and then passed on the same commit. `collides`: it had failed beside others, and passed alone. */
export const checkFlaked = defineStatement("flaky", () =>
  z.object({ id: z.string(), task: z.optional(z.string()), check: z.string(), collides: z.boolean() }),
);

/** One command of the suite ran on a commit. */
export const suiteRan = defineStatement("suite", () =>
  z.object({
    check: z.string(),
    command: z.string(),
    commit: z.string(),
    is_start: z.optional(z.boolean()),
    /** It could not run, or found no test. */
    lacked: z.optional(z.enum(["program", "tests"])),
    /** A digest of each thing that failed. */
    failures: z.array(z.string()),
    /** The first of the failures that are new, and the end of the output. */
    named: z.optional(z.array(z.string())),
    tail: z.optional(z.string()),
    log: z.optional(z.string()),
  }),
);

/** The number that a check with `compare` printed on the starting commit. `check` is its `measureKey`. */
export const startMeasured = defineStatement("start-measured", () =>
  z.object({ check: z.string(), commit: z.string(), value: z.string() }),
);

export type FlakyCheck = Readonly<FactsOf<typeof checkFlaked>>;
export type SuiteRun = Readonly<FactsOf<typeof suiteRan>>;

/** Each by its statement's `check`. */
export interface CheckHistory {
  readonly flaky: Map<string, FlakyCheck>;
  readonly suiteAtStart: Map<string, SuiteRun>;
  readonly startValues: Map<string, FactsOf<typeof startMeasured>>;
}

export const noCheckHistory = (): CheckHistory => ({
  flaky: new Map(),
  suiteAtStart: new Map(),
  startValues: new Map(),
});

export function recordCheckHistory({ flaky, suiteAtStart, startValues }: CheckHistory, entry: Entry): void {
  const measured = startMeasured.read(entry);
  if (measured) startValues.set(measured.check, measured);
  const suite = suiteRan.read(entry);
  if (suite?.is_start) suiteAtStart.set(suite.check, suite);
  const flaked = checkFlaked.read(entry);
  if (flaked && !flaky.get(flaked.check)?.collides) flaky.set(flaked.check, flaked);
}

export function flakyMessage({ id, collides }: FlakyCheck): string {
  const name = id === "suite" ? "the suite" : `the check of ${id}`;
  return `${name} is flaky: it failed${collides ? " beside other checks, and passed alone" : ", and then passed on the same commit"}`;
}

export function failedAtStartMessage({ named = [], command, lacked }: SuiteRun): string {
  if (lacked === "tests") return `\`${command}\` found no test on the starting commit`;
  if (lacked === "program")
    return `\`${command}\` could not run on the starting commit, and guards nothing until it can. Install it, or have \`setup\` do so`;
  const what = named.length > 0 ? `, in ${someOf(named)}` : "";
  return `\`${command}\` already failed on the starting commit${what}. That is blamed on nobody`;
}
