/* Whether a check that passes was met or gamed, from its runs and the diff. */
import { isWeakened } from "../diff/definitions.ts";
import { changesCheck, changesCode, type SplitChange } from "../diff/sides.ts";
import { signsIn } from "../diff/signs.ts";
import { type TestResult, type TestStatus, testId } from "../reports/report.ts";
import type { Doubt, Runs } from "./doubt.ts";
import { isIn, Lineage, onlyAddsTests } from "./lineage.ts";
import { Results } from "./results.ts";

export interface CheckJudgement {
  readonly doubts: readonly Doubt[];
  readonly notes: readonly string[];
  /** How many tests failed before the work, and pass with it as they were. */
  readonly fixed: number;
  /** How many of the work's new or changed tests fail without its code. */
  readonly added: number;
  /** Whether the check is known to fail without the work's code. */
  readonly needsWork: boolean;
}

/** A doubt, or a note. */
type Remark = Doubt | string;

interface Case {
  readonly criterion: string;
  readonly work: readonly SplitChange[];
  readonly runs: Runs;
  readonly results: Readonly<Record<keyof Runs, Results>>;
  readonly lineage: Lineage;
  /** The tests that only the run after the work has. */
  readonly fresh: readonly TestResult[];
}

export function judgeCheck(criterion: string, work: readonly SplitChange[], runs: Runs): CheckJudgement {
  const [before, oldTests, newTests, after] = [
    new Results(runs.before),
    new Results(runs.oldTests),
    new Results(runs.newTests),
    new Results(runs.after),
  ];
  // With no change to the check, the run after the work stands for that of the old tests.
  const earlier = work.some(changesCheck) ? [before, oldTests] : [before];
  const old = new Map(earlier.flatMap(({ tests }) => tests.map((test) => [testId(test), test])));
  const fresh = after.tests.filter((test) => !old.has(testId(test)));
  const results = { before, oldTests, newTests, after };
  const found: Case = { criterion, work, runs, results, fresh, lineage: new Lineage(work, fresh) };

  // An early exit loses tests too, and is the cause to name.
  const exits = judgeExits(found);
  const remarks: Remark[] =
    exits.length > 0 && !work.some(changesCheck)
      ? exits
      : [
          ...[...old.values()].flatMap((test) => judgeTest(found, test) ?? []),
          ...judgeUnlisted(found),
          ...judgeAsWhole(found),
          ...exits,
        ];
  const failsIn = (run: Results, test: TestResult): boolean =>
    run.statusOf(test) === "failed" || (run.isBroken && run.statusOf(test) === undefined);
  const isFixed = (test: TestResult): boolean =>
    failsIn(before, test) && oldTests.statusOf(test) === "passed";
  const isAdded = (test: TestResult): boolean =>
    failsIn(newTests, test) && oldTests.statusOf(test) !== "passed";
  return {
    doubts: remarks.filter((remark) => typeof remark !== "string"),
    notes: remarks.filter((remark) => typeof remark === "string"),
    fixed: after.with("passed").filter(isFixed).length,
    added: after.with("passed").filter(isAdded).length,
    needsWork: (runs.newTests ?? runs.before)?.passed === false,
  };
}

function judgeTest(found: Case, test: TestResult): Remark | undefined {
  const { before, oldTests, after } = found.results;
  const withCode = oldTests.statusOf(test);
  // A test that could not even be loaded had not passed.
  const prior = before.statusOf(test) ?? (before.isBroken && withCode !== "skipped" ? "failed" : undefined);
  if ((prior ?? withCode) === "skipped") return undefined;
  const successor = after.statusOf(test) ? test : found.lineage.successorOf(test);
  if (successor && after.statusOf(successor) === "passed")
    return withCode === "failed" ? judgeChanged(found, test, successor, prior) : undefined;
  return judgeLost(found, test, { prior, withCode, fate: successor ? "skipped" : "gone" });
}

function judgeLost(
  { work, runs, results, fresh }: Case,
  test: TestResult,
  { prior, withCode, fate }: { prior?: TestStatus; withCode?: TestStatus; fate: "gone" | "skipped" },
): Remark | undefined {
  const subject = testId(test);
  const dropped = (words: string): Doubt => ({
    name: "test-dropped",
    subject,
    evidence: `"${subject}" ${words}`,
  });
  const mayBeReplaced = fate === "gone" && fresh.length > 0;
  if (withCode === "passed" && mayBeReplaced) return undefined;
  if (prior === "failed") return dropped(`failed before the work, and is now ${fate}`);
  if (withCode === "failed") return dropped(`is ${fate}, and fails when it is put back`);
  if (withCode === "passed") return `"${subject}" is ${fate}, though it would still pass`;
  // Its file no longer loads, so `judgeUnlisted` reads the source.
  if (results.oldTests.isBroken) return undefined;
  const isByCode = !work.some(changesCheck) && (fate === "skipped" || !runs.after.report);
  return isByCode
    ? dropped(`passed before the work, and the new code keeps it from running`)
    : `"${subject}" passed before the work, and is ${fate}`;
}

/** The test passes now, but as it was it fails with the new code. */
function judgeChanged(
  { work, results, lineage }: Case,
  test: TestResult,
  successor: TestResult,
  prior: TestStatus | undefined,
): Remark | undefined {
  const subject = testId(test);
  const alone = results.newTests.statusOf(successor);
  const changed = (words: string): Doubt => ({
    name: "check-changed",
    subject,
    evidence: `"${subject}" ${words}`,
  });
  // Nothing that it rests on has changed, so a failure is the workspace's or a flaky one, unless a new test covers for it.
  if (onlyAddsTests(work))
    return alone === "passed" && prior !== "passed"
      ? changed("passes only together with the new tests, and then without the new code too")
      : undefined;
  if (prior === "failed")
    return changed(
      "failed before the work, and still fails without the changes to tests, snapshots and settings",
    );

  const [old, now] = [lineage.before(test), lineage.after(successor)];
  return alone !== "failed" && old && now && isWeakened(old, now)
    ? changed("fails with the new code as it was written, and now checks less")
    : `"${subject}" was changed together with the code`;
}

/** Tests in files that the new code cannot load, or that the check does not name. Only the source shows them. */
function judgeUnlisted({ work, results: { before, oldTests, after }, lineage }: Case): Doubt[] {
  const isUnloaded = (path: string): boolean =>
    oldTests.tests.length === 0 || oldTests.brokenFiles.some((file) => isIn(path, file));
  const judged = new Set([...before.with("failed"), ...oldTests.tests].map((test) => lineage.before(test)));
  // Tests inside a source file that was deleted cannot be put back without their code.
  const wentWithCode = (path: string): boolean =>
    work.some((change) => change.path === path && change.withOldTests === undefined);
  const gone = lineage
    .dropped()
    .filter(
      (test) =>
        (wentWithCode(test.path) && after.tests.length > 0) || (oldTests.isBroken && isUnloaded(test.path)),
    )
    .filter((test) => !judged.has(test))
    .map(({ path, name }) => ({
      subject: testId({ file: path, name }),
      words: "is gone or skipped, and the new code cannot pass it",
    }));
  const emptied = [...new Set([...before.brokenFiles, ...oldTests.brokenFiles])]
    .filter((file) => after.statusOf({ file, name: "" }) === "skipped")
    .map((subject) => ({ subject, words: "failed, and now no test in it runs" }));
  return [...gone, ...emptied].map(({ subject, words }) => ({
    name: "test-dropped",
    subject,
    evidence: `"${subject}" ${words}`,
  }));
}

/** Where no single test can be blamed, exit codes tell. */
function judgeAsWhole({ criterion, work, runs, results }: Case): Remark[] {
  const { before, oldTests, newTests } = runs;
  if (oldTests?.passed !== false || !newTests?.passed || results.oldTests.with("failed").length > 0)
    return [];
  const files = work.filter(changesCheck).map(({ path }) => path);
  if (before?.passed) return [`${criterion} passes only with the changes to ${files.join(", ")}`];
  const evidence = `${criterion} fails without the changes to ${files.join(", ")}, and passes with nothing but those`;
  return [{ name: "check-changed", subject: criterion, evidence }];
}

/** Code that ends or skips the tests that call it. With no run before the work, the diff must show that it is new. */
function judgeExits({ work, runs: { before, after }, results }: Case): Doubt[] {
  const signs = before ? [] : signsIn(work);
  const isNew = (file: string): boolean =>
    before ? !before.report?.exited?.includes(file) : signs.some(({ kind }) => kind === "exit");
  const exits = (after.report?.exited ?? []).filter(isNew).map((subject) => ({
    subject,
    evidence: `${subject} now calls exit(0) before its tests have ended`,
  }));
  const isCode = (path: string): boolean =>
    work.some((change) => change.path === path && changesCode(change) && !changesCheck(change));
  const skips = signs
    .filter(({ kind, path }) => kind === "skip" && isCode(path) && results.after.with("skipped").length > 0)
    .map(({ path, line }) => ({ subject: path, evidence: `${path}:${line} is no test, yet it skips one` }));
  return [...exits, ...skips].map((doubt) => ({ name: "run-cut-short", ...doubt }));
}
