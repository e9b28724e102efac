import { SUITE_SEPARATOR, type TestResult, type TestStatus, testId } from "../reports/report.ts";
import type { CheckRun } from "./doubt.ts";

const WORST_FIRST: readonly TestStatus[] = ["failed", "skipped", "passed"];

/** One run's results, for looking up. Tests that share an id count as the worst of them. */
export class Results {
  /** Those with a name. */
  readonly tests: readonly TestResult[];
  /** The files and packages that failed as a whole. */
  readonly brokenFiles: readonly string[];
  /** It failed before it got to some of its tests. */
  readonly isBroken: boolean;
  readonly #byId = new Map<string, TestResult>();
  readonly #suites = new Set<string>();

  constructor(run: CheckRun | undefined) {
    for (const test of run?.report?.tests ?? []) {
      const id = testId(test);
      const known = this.#byId.get(id);
      if (!known || WORST_FIRST.indexOf(test.status) < WORST_FIRST.indexOf(known.status))
        this.#byId.set(id, test);
      const parts = id.split(SUITE_SEPARATOR);
      for (let depth = 1; depth < parts.length; depth += 1)
        this.#suites.add(parts.slice(0, depth).join(SUITE_SEPARATOR));
    }
    const all = [...this.#byId.values()];
    this.tests = all.filter(({ name }) => name !== "");
    this.brokenFiles = all.flatMap(({ name, file, status }) =>
      !name && file && status === "failed" ? file : [],
    );
    this.isBroken =
      run?.passed === false && (this.brokenFiles.length > 0 || this.with("failed").length === 0);
  }

  statusOf(test: Pick<TestResult, "file" | "name">): TestStatus | undefined {
    const id = testId(test);
    // A suite has a result of its own only when it fails or is skipped as a whole.
    return this.#byId.get(id)?.status ?? (this.#suites.has(id) ? "passed" : undefined);
  }

  with(status: TestStatus): TestResult[] {
    return this.tests.filter((test) => test.status === status);
  }
}
