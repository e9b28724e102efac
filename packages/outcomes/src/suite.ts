/* What fails in a run of the suite, and whether it did at the plan's start. */
import { readFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import type { Plan } from "@dwp/ledger";
import { type CheckResult, checkKey } from "@dwp/ledger/internal";
import { suiteAtStartOf } from "@dwp/ledger/queries";
import { failedTests } from "@dwp/proof";
import { sha256 } from "@dwp/wire";

const COMPLAINT = /\b(fail(ed|ure)?|error|not ok)\b|[✗✖×]/i;
/** A count, a passing test's name, or the log's own heading. */
const NO_COMPLAINT =
  /\d+ (\w+ )?(fail|error|problem)|(fail(ed|ures)?|errors):? \d+\b|^\W*(ok|pass(ed)?)\b|^\s*[✓✔$]/i;

export interface SuiteResult extends CheckResult {
  readonly logPath: string;
}

export interface SuiteFailure {
  /** The same in every run, and short enough to store by the hundred. */
  readonly key: string;
  /** Empty if nothing more can be told than that the command failed. */
  readonly name: string;
}

/** The tests that failed. Of a tool that names none, such as a linter, the lines in which it complains. */
export function failuresOf({ exitCode, report, logPath }: SuiteResult): SuiteFailure[] {
  if (exitCode === 0) return [];
  const tests = failedTests(report).map((name) => failureNamed(name));
  const found = tests.length > 0 ? tests : complaintsIn(readFileSync(logPath, "utf8"));
  return found.length > 0 ? [...new Map(found.map((one) => [one.key, one])).values()] : [failureNamed("")];
}

/** Those that the run on the starting commit did not have. `atStart` defaults to what the plan's records say. */
export function newFailuresOf(
  plan: Plan,
  command: string,
  result: SuiteResult,
  atStart = suiteAtStartOf(plan).get(checkKey(command))?.failures,
): SuiteFailure[] {
  return failuresOf(result).filter(({ key }) => !atStart?.includes(key));
}

/** Line numbers, times and the folders of an absolute path differ from run to run, so they are no part of the key. */
function complaintsIn(log: string): SuiteFailure[] {
  return stripVTControlCharacters(log)
    .split("\n")
    .filter((line) => COMPLAINT.test(line) && !NO_COMPLAINT.test(line))
    .map((line) =>
      failureNamed(line.trim(), line.trim().replace(/(?<![\w.-])\/\S*\/|(?<![\w-])\d[\w.]*/g, "#")),
    );
}

function failureNamed(name: string, stable = name): SuiteFailure {
  return { name, key: sha256(stable).slice(0, 10) };
}
