/* The runners that print one line for each test. */
import { type OutputReader, SUITE_SEPARATOR, type TestResult, type TestStatus } from "./report.ts";

/** Any other word is a failure. */
const STATUSES: Readonly<Record<string, TestStatus>> = {
  PASS: "passed",
  Passed: "passed",
  ok: "passed",
  SKIP: "skipped",
  Skipped: "skipped",
  "Not Run (Disabled)": "skipped",
  ignored: "skipped",
  skipped: "skipped",
  "expected failure": "skipped",
};

const statusOf = (word = ""): TestStatus => STATUSES[word] ?? "failed";

/** `go test -v`. The text inside `go test -json` is the same. A package's name follows its tests. */
export function goReader(): OutputReader {
  const tests: TestResult[] = [];
  let pending: TestResult[] = [];
  let isOpen = false;
  let [isVerbose, hasPassed] = [false, false];
  let [wasCutShort, lackedPass] = [false, false];
  return {
    read(line): void {
      if (/^=== RUN {3}\S/.test(line)) isOpen = true;
      const [, word, path] = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/.exec(line) ?? [];
      if (path) pending.push({ name: path.replaceAll("/", SUITE_SEPARATOR), status: statusOf(word) });
      // Once the output is known to be verbose, each package owes this line, even one that exits before any test.
      if (line === "PASS") [isOpen, isVerbose, hasPassed] = [false, true, true];
      const [, verdict, file] = /^(ok {2}|FAIL)\t(\S+)/.exec(line) ?? [];
      if (!file) return;
      const failsAsWhole = verdict === "FAIL" && pending.every(({ status }) => status !== "failed");
      for (const test of pending) tests.push({ ...test, file });
      if (failsAsWhole) tests.push({ name: "", file, status: "failed" });
      pending = [];
      wasCutShort ||= isOpen && verdict !== "FAIL";
      lackedPass ||= !hasPassed && verdict !== "FAIL";
      [isOpen, hasPassed] = [false, false];
    },
    end: () => ({
      tests: [...tests, ...pending],
      unfinished: wasCutShort || (isVerbose && lackedPass) ? "go test" : undefined,
    }),
  };
}

/** With `--quiet`, cargo names only the tests that fail. */
export function cargoReader(): OutputReader {
  const tests: TestResult[] = [];
  let open = 0;
  return {
    read(line): void {
      if (/^running \d+ tests?$/.test(line)) open += 1;
      if (line.startsWith("test result: ")) open -= 1;
      const [, path, word] =
        /^test (.+) \.\.\. (ok|FAILED|ignored)\b/.exec(line) ?? /^(\S+) --- (FAILED)$/.exec(line) ?? [];
      // A documentation test is named after its line, which any edit above it changes.
      const name = path?.replace(/ \(line \d+\)/, "").replaceAll("::", SUITE_SEPARATOR);
      if (name) tests.push({ name, status: statusOf(word) });
    },
    end: () => ({ tests, unfinished: open > 0 ? "cargo test" : undefined }),
  };
}

const CTEST_RESULT = /^ *\d+\/\d+ +Test +#\d+: (.+?) \.+[ *]*(\w.*?) +[\d.]+ sec$/;

export function ctestReader(): OutputReader {
  const tests: TestResult[] = [];
  return {
    read(line): void {
      const [, name, word] = CTEST_RESULT.exec(line) ?? [];
      if (name) tests.push({ name, status: statusOf(word) });
    },
    end: () => ({ tests }),
  };
}

const UNITTEST_RESULT = /^(\w+) \(([\w.]+)\) \.\.\. (ok|FAIL|ERROR|skipped|expected failure)\b/;

/** `python -m unittest -v`. */
export function unittestReader(): OutputReader {
  const tests: TestResult[] = [];
  return {
    read(line): void {
      const [, name, path = "", word] = UNITTEST_RESULT.exec(line) ?? [];
      if (!name) return;
      const status = statusOf(word);
      if (path.startsWith("unittest.loader.")) tests.push({ name: "", file: name, status });
      else tests.push({ name, file: path.replace(`.${name}`, ""), status });
    },
    end: () => ({ tests }),
  };
}
