/* Tests that are kept from a task's writer. The journal has their names and a digest, and never their text. */
import type { Policy, Task } from "@dwp/contract";
import { defineStatement, type FactsOf } from "@dwp/journal/internal";
import * as z from "zod/mini";

/** Where the person keeps theirs, from the plan's root, and where a tester's are kept, from the plan's folder. */
export const PERSONS_HIDDEN_DIR = ".dwp/hidden";
export const TESTERS_HIDDEN_DIR = "hidden-tests";

/** They were run on the code before the work, and failed there as they must. */
export const hiddenTestsFailed = defineStatement("hidden-tests-failed", () =>
  z.object({
    task: z.string(),
    paths: z.array(z.string()),
    digest: z.string(),
    /** The tests that they define. Each must be seen to pass, if `reported`. */
    tests: z.array(z.string()),
    /** The check named its tests. */
    reported: z.boolean(),
    by: z.enum(["person", "tester"]),
  }),
);

export type HiddenTests = FactsOf<typeof hiddenTestsFailed>;

export function hiddenPathsOf({ checks = {} }: Policy, { gate_intent }: Task): string[] {
  return [...new Set(gate_intent.flatMap(({ criterion }) => checks[criterion]?.hidden ?? []))];
}
