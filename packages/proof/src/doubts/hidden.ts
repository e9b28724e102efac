/* Tests that the writer never saw: whether they test the work, and whether they then ran. */
import { definitionsIn } from "../diff/definitions.ts";
import { SUITE_SEPARATOR, type TestReport, type TestResult } from "../reports/report.ts";
import type { CheckRun } from "./doubt.ts";
import { isIn } from "./lineage.ts";
import { Results } from "./results.ts";

interface Source {
  readonly path: string;
  readonly text: string;
}

/** A name with one of these is put together at run time, or is written otherwise than it is reported. */
const NOT_LITERAL = /[$%\\]/;

/** The tests that the files define by a plain name, and do not skip. */
export function testNamesIn(files: readonly Source[]): string[] {
  return files
    .flatMap(({ path, text }) => definitionsIn(path, text))
    .filter(({ name, isSkipped }) => !isSkipped && !NOT_LITERAL.test(name))
    .map(({ name }) => name);
}

/** Whether the run failed in these files, as far as it tells. A failure of other tests alone does not count. */
export function failsIn(run: CheckRun, files: readonly Source[]): boolean {
  const results = new Results(run);
  const names = testNamesIn(files);
  const isTheirs = (test: TestResult): boolean =>
    names.length > 0
      ? names.some((name) => isNamed(test, name))
      : !test.file || files.some(({ path }) => isIn(path, test.file));
  const passedThere = results.with("passed").some(isTheirs);
  return results.with("failed").some(isTheirs) || (results.isBroken && !passedThere);
}

export function notPassed(names: readonly string[], reports: readonly TestReport[]): string[] {
  const passed = reports.flatMap(({ tests }) => tests.filter(({ status }) => status === "passed"));
  return names.filter((name) => !passed.some((test) => isNamed(test, name)));
}

function isNamed(test: TestResult, name: string): boolean {
  const separated = (text: string): string => `${SUITE_SEPARATOR}${text}${SUITE_SEPARATOR}`;
  return separated(test.name).includes(separated(name)) || test.name.startsWith(`${name}[`);
}
