export type TestStatus = "passed" | "failed" | "skipped";

export interface TestResult {
  /** With its suites before it, joined by ` > `. Empty for a file or package that failed, or was skipped, as a whole. */
  readonly name: string;
  /** The file, module or package, if the runner says. */
  readonly file?: string;
  /** A todo and an expected failure count as skipped. */
  readonly status: TestStatus;
}

/** What the test runners of one run of a check said. A runner may stop at a failure, so it can lack tests. */
export interface TestReport {
  readonly tests: readonly TestResult[];
  /** The node:test files whose process called `exit(0)`. Node counts that as a pass, whatever had yet to run. */
  readonly exited?: readonly string[];
}

export const SUITE_SEPARATOR = " > ";

/** How people and rules refer to a test. Two tests can share one. */
export function testId({ file, name }: Pick<TestResult, "file" | "name">): string {
  return [file, name].filter(Boolean).join(": ");
}

/** The ids of the tests, and of the whole files, that failed. */
export function failedTests(report: TestReport | undefined): string[] {
  return [...new Set(report?.tests.filter(({ status }) => status === "failed").map(testId))];
}

/** Reads the output of one process, a line at a time. */
export interface OutputReader {
  read(line: string): void;
  end(): Reading;
}

export interface Reading {
  readonly tests: readonly TestResult[];
  /** The runner that began and never printed its summary. */
  readonly unfinished?: string;
}
