/* TAP, and the `spec` reporter of node:test. Node writes one or the other to a pipe, depending on its version. */
import { type OutputReader, SUITE_SEPARATOR, type TestResult, type TestStatus } from "./report.ts";

const TAP_RESULT = /^( *)(not )?ok \d+\b(?: -)? ?(.*?)(?:(?:^| )# *(skip|todo)\b.*| # time=.*)?$/i;
const TAP_SUBTEST = /^( *)# Subtest: (.*)$/;
const SPEC_RESULT = /^( *)([✔✖﹣⚠▶]) (.*) \([\d.]+ms\)( # .*)?$/;
const SPEC_SUITE = /^( *)▶ (.*)$/;
const NODE_SUMMARY = /^[#ℹ] duration_ms [\d.]+$/;
const SCRIPT_FILE = /^\S+\.[cm]?[jt]sx?$|^\/.*\.[cm]?[jt]sx?$/;

export function tapReader(): OutputReader {
  const tree = testTree();
  let isOpen = false;
  // Any program may print a line that begins with "ok".
  let hasPlan = false;
  let followsResult = false;
  /** Ends the YAML block under a result, which can quote anything. */
  let blockEnd: string | undefined;
  return {
    read(line): void {
      if (blockEnd !== undefined) {
        if (line === blockEnd) blockEnd = undefined;
        return;
      }
      if (followsResult && /^ +---$/.test(line)) blockEnd = line.replace("---", "...");
      if (line.startsWith("TAP version ")) isOpen = true;
      if (/^1\.\.\d+/.test(line)) [isOpen, hasPlan] = [false, true];
      const [, depth, suite] = TAP_SUBTEST.exec(line) ?? [];
      if (depth !== undefined) tree.open(depth.length, unescaped(suite));
      const [, indent, not, title, directive] = TAP_RESULT.exec(line) ?? [];
      followsResult = indent !== undefined;
      if (indent !== undefined) tree.close(indent.length, unescaped(title), statusOf(!not, directive));
    },
    end: () => ({ tests: hasPlan ? tree.tests : [], unfinished: isOpen ? "the test runner" : undefined }),
  };
}

export function specReader(): OutputReader {
  const tree = testTree();
  // Mocha and others print ticks too, so results count only once Node's own summary has followed them.
  let confirmed = 0;
  let isRepeatingFailures = false;
  return {
    read(line): void {
      if (NODE_SUMMARY.test(line)) confirmed = tree.tests.length;
      if (line === "✖ failing tests:") isRepeatingFailures = true;
      const [, indent, symbol, title = "", directive] = SPEC_RESULT.exec(line) ?? [];
      if (isRepeatingFailures && symbol === "✖") return;
      if (indent !== undefined) {
        isRepeatingFailures = false;
        tree.close(indent.length, title, statusOf(symbol !== "✖", directive));
        return;
      }
      const [, depth, suite = ""] = SPEC_SUITE.exec(line) ?? [];
      if (depth === undefined) return;
      isRepeatingFailures = false;
      tree.open(depth.length, suite);
    },
    end: () => ({ tests: tree.tests.slice(0, confirmed) }),
  };
}

interface TestTree {
  readonly tests: TestResult[];
  open(indent: number, title: string): void;
  close(indent: number, title: string, status: TestStatus): void;
}

/** Both formats name a suite, indent its tests, and then give the suite's own result. */
function testTree(): TestTree {
  const tests: TestResult[] = [];
  let suites: { indent: number; title: string; firstTest: number }[] = [];
  return {
    tests,
    open(indent, title): void {
      suites = [...suites.filter((one) => one.indent < indent), { indent, title, firstTest: tests.length }];
    },
    close(indent, title, status): void {
      const children = tests.slice(suites.find((one) => one.indent === indent)?.firstTest ?? tests.length);
      suites = suites.filter((one) => one.indent < indent);
      const failsByItself = status === "failed" && children.every((child) => child.status !== "failed");
      if (children.length > 0 && !failsByItself) return;
      // Node reports a file under its path when it crashed, or when no test in it ran.
      if (indent === 0 && SCRIPT_FILE.test(title)) tests.push({ name: "", file: title, status });
      else tests.push({ name: [...suites.map((one) => one.title), title].join(SUITE_SEPARATOR), status });
    },
  };
}

function statusOf(isOk: boolean, directive: string | undefined): TestStatus {
  if (directive !== undefined) return "skipped";
  return isOk ? "passed" : "failed";
}

function unescaped(title = ""): string {
  return title.replace(/\\([#\\])/g, "$1");
}
