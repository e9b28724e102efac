/** What one process has printed since its last summary. */
export interface Tally {
  /** Tests reported as passed, one by one. Unset until any test is reported. */
  passed?: number;
  /** Files that node:test counted as a pass although no test in them ran. */
  hollowFiles?: number;
  /** The Go test whose pass was the last result, until a subtest shows it to be only a parent. */
  goParent?: string;
  /** What unittest's "Ran N tests" said, and whether its progress line showed a pass. */
  ran?: number;
  sawPass?: boolean;
}

export interface Reading {
  readonly tally: Tally;
  isHollowFile(testName: string): boolean;
}

/** A summary gives the number of tests that really passed; other lines only keep the tally. */
export type Summary = number | "replayed" | undefined;

type Groups = readonly (string | undefined)[];

export interface Sign {
  readonly line: RegExp;
  read(groups: Groups, reading: Reading): Summary;
}

const nothing = (): number => 0;
const passedIn = ([counts = ""]: Groups): number => Number(/\b(\d+) passed/.exec(counts)?.[1] ?? 0);

/**
 * The lines by which test runners and their wrappers say how much they ran. The first match counts.
 * Colour codes and a wrapper's line prefix have been removed.
 */
export const SIGNS: readonly Sign[] = [
  // TAP, which is also what bats and node:test write to a pipe. A line ending in `{` opens a group.
  { line: /^\s*(not )?ok \d+\b(?: -)? ?(.*)$/, read: readTapResult },
  { line: /^1\.\.0\b/, read: (_, { tally }) => count(tally, 0) },
  { line: /^Files=\d+, Tests=(\d+),/, read: ([tests]) => Number(tests) },

  // node:test
  { line: /^✔ (.*) \([\d.]+ms\)$/, read: ([name = ""], reading) => noteHollowFile(name, reading) },
  { line: /^[#ℹ] pass +(\d+)$/, read: ([passed], { tally }) => Number(passed) - (tally.hollowFiles ?? 0) },

  // vitest and jest
  { line: /^\s*Tests:? +((?:\d+ (?:passed|skipped|todo|total|expected fail)|no tests).*)$/, read: passedIn },
  { line: /^No test(s| files) found\b/, read: nothing },
  { line: /^\{"num.{0,200}"numPassedTests":(\d+)/, read: ([passed]) => Number(passed) },

  // mocha
  { line: /^\s*(\d+) passing \(\d+\w+\)$/, read: ([passed]) => Number(passed) },

  // pytest, whose -qq leaves only the progress line
  {
    line: /^(?:=+ )?((?:\d+ (?:passed|skipped|deselected|xfailed|xpassed|warnings?)|no tests ran|[\d/]+ tests? collected).*) in [\d.]+s\b/,
    read: passedIn,
  },
  {
    line: /^([.sxX]+) +\[ *\d+%\]$/,
    read: ([marks = ""], { tally }) => count(tally, marks.includes(".") ? 1 : 0),
  },

  // unittest, where a skipped class adds to `skipped` but not to the tests that ran
  {
    line: /^[sx]*\.[.sx]*$| \.\.\. ok$/,
    read: (_, { tally }) => note(tally, { sawPass: true }),
  },
  {
    line: /^Ran (\d+) tests? in [\d.]+s$/,
    read: ([ran], { tally }) => note(tally, { ran: Number(ran) }),
  },
  { line: /^(?:OK|NO TESTS RAN)(?: \((.*)\))?$/, read: readUnittestVerdict },

  // go test
  { line: /--- (PASS|SKIP): (\S+) \(/, read: readGoResult },
  { line: /^Benchmark\S*\s+\d+\s+[\d.]+ ns\/op/, read: () => 1 },
  { line: /^ok {2}\t\S+\t\(cached\)/, read: () => "replayed" },
  { line: /^(ok {2}|\? {3})\t.*\[no test(s to run| files)\]$|^\t\S+\t\tcoverage: 0\.0%/, read: nothing },
  { line: /^ok {2}\t\S+\t[\d.]+s/, read: (_, { tally }) => tally.passed ?? 1 },
  { line: /^go: warning: ".*" matched no packages$/, read: nothing },

  // cargo test
  {
    line: /^test result: ok\. (\d+) passed; \d+ failed; \d+ ignored; (\d+) measured/,
    read: ([passed, measured]) => Number(passed) + Number(measured),
  },

  // ctest
  { line: /^No tests were found!!!$/, read: nothing },
  { line: /^ *\d+\/\d+ +Test +#\d+: .* Passed +[\d.]+ sec$/, read: () => 1 },
  { line: /^ *\d+\/\d+ +Test +#\d+: .*\*{3}(?:Skipped|Not Run \(Disabled\)) /, read: nothing },

  // bats --pretty
  {
    line: /^(\d+) tests?, 0 failures(?:, (\d+) skipped)?(?: in \d+ seconds?)?$/,
    read: ([tests, skipped = "0"]) => Number(tests) - Number(skipped),
  },

  // pnpm and turbo
  {
    line: /^No projects (matched the filters|found) in |^None of the selected packages has an? /,
    read: nothing,
  },
  { line: /^\s*Tasks: +0 successful, 0 total$/, read: nothing },
  { line: /^\s*Cached: +[1-9]\d* cached, \d+ total$/, read: () => "replayed" },

  // Passes of other runners (ava, bun, deno, playwright, jasmine, rspec), so that an empty package beside them does
  // not fail the run.
  {
    line: /^\s*(?:ok \| )?([1-9]\d*) (?:(?:tests? )?pass(?:ed)?\b|(?:specs?|examples?), 0 failures$)/,
    read: () => 1,
  },
];

function note(tally: Tally, facts: Tally): undefined {
  Object.assign(tally, facts);
}

function count(tally: Tally, passed: number): undefined {
  tally.passed = (tally.passed ?? 0) + passed;
}

function readTapResult([not, title = ""]: Groups, reading: Reading): undefined {
  const isPass = not === undefined && !/(^|\s)#\s*(skip|todo)|\{$/i.test(title);
  if (isPass) noteHollowFile(title, reading);
  count(reading.tally, isPass ? 1 : 0);
}

function noteHollowFile(testName: string, { tally, isHollowFile }: Reading): undefined {
  if (isHollowFile(testName)) tally.hollowFiles = (tally.hollowFiles ?? 0) + 1;
}

function readUnittestVerdict([details = ""]: Groups, { tally }: Reading): Summary {
  if (tally.ran === undefined) return undefined;
  const idle = [...details.matchAll(/=(\d+)/g)].reduce((sum, [, number]) => sum + Number(number), 0);
  return tally.sawPass ? tally.ran : tally.ran - idle;
}

/** Go passes a test whose subtests were all skipped, so only leaves count. */
function readGoResult([result, name = ""]: Groups, { tally }: Reading): undefined {
  if (tally.goParent !== undefined && name.startsWith(`${tally.goParent}/`)) count(tally, -1);
  tally.goParent = result === "PASS" ? name : undefined;
  count(tally, result === "PASS" ? 1 : 0);
}
