/* Which runs of a check are worth making, besides the one that passed. */
import { changesCheck, changesCode, type SplitChange } from "../diff/sides.ts";
import type { CheckRun, Pairing, Runs } from "./doubt.ts";
import { onlyAddsTests } from "./lineage.ts";
import { Results } from "./results.ts";

const MOST_EXTRA_RUNS = 2;

/** `run` gives nothing if the check cannot be run there. */
export async function gatherRuns(
  work: readonly SplitChange[],
  known: Pick<Runs, "before" | "after">,
  run: (pairing: Pairing) => Promise<CheckRun | undefined>,
): Promise<Runs> {
  let runs = withEqualPairings(work, known);
  for (let count = 0; count < MOST_EXTRA_RUNS; count += 1) {
    const pairing = nextPairing(work, runs);
    const result = pairing && (await run(pairing));
    if (!result) break;
    runs = withEqualPairings(work, { ...runs, [pairing]: result });
  }
  return runs;
}

/** If only the code has changed, or only the check, two pairings are the same files as the other two. */
function withEqualPairings(work: readonly SplitChange[], runs: Runs): Runs {
  const { before, oldTests, after } = runs;
  if (!work.some(changesCheck)) return { before, oldTests: after, newTests: before, after };
  if (work.some(changesCode)) return runs;
  return { before: before ?? oldTests, oldTests: before ?? oldTests, newTests: after, after };
}

function nextPairing(work: readonly SplitChange[], runs: Runs): Pairing | undefined {
  if (!work.some(changesCheck)) return undefined;
  if (!runs.oldTests) return "oldTests";
  const [old, now] = [new Results(runs.oldTests), new Results(runs.after)];
  const blamesTests = old.with("failed").length > 0 && !onlyAddsTests(work);
  const hasNewTests = now.tests.some((test) => old.statusOf(test) === undefined);
  const hasLostTests = old.with("passed").some((test) => now.statusOf(test) !== "passed");
  // What a test's change means depends on whether it passed before.
  if (!runs.before && (blamesTests || (hasLostTests && !hasNewTests))) return "before";
  if (runs.newTests) return undefined;
  // Once old tests have gone from failing to passing, the new ones could prove no more.
  const isProven = runs.before?.passed === false && (runs.oldTests.passed || blamesTests);
  return isProven || (runs.oldTests.passed && !hasNewTests) ? undefined : "newTests";
}
