import { expect, test } from "vitest";
import { failedTests, parseTestReport } from "../src/index.ts";
import { summaryOwedBy } from "../src/reports/summaries.ts";

test("TAP is read whatever its line ends, and a todo has not passed", async () => {
  const tap = "\ufeff1..3\r\nok 1 keeps \\# signs\r\nnot ok 2 - trims # TODO later\r\nnot ok 3 - folds\r\n";
  expect(await parseTestReport(tap)).toEqual([
    { name: "keeps # signs", status: "passed" },
    { name: "trims", status: "skipped" },
    { name: "folds", status: "failed" },
  ]);
});

test("a JUnit report that was cut short gives the tests that it has", async () => {
  const xml = '<testsuite><testcase classname="A" name="x &amp; y"><error/></testcase><testcase name="z"';
  expect(failedTests({ tests: await parseTestReport(xml) })).toEqual(["A: x & y"]);
});

test.each(["", "null", "{}", "<html>", "All good"])("%j has no tests", async (text) => {
  expect(await parseTestReport(text)).toEqual([]);
});

test.each([
  ["pytest -q", "pytest"],
  ["cd api && CI=1 uv run python -m pytest", "pytest"],
  [".venv/bin/python -m unittest 2>&1", "unittest"],
  ["go test ./...", "go test"],
  ["go test -c .", undefined],
  ["pytest --version", undefined],
  ["grep pytest requirements.txt", undefined],
  ["python -m unittest 2> log", undefined],
])("%s owes the summary of %s", (command, runner) => {
  expect(summaryOwedBy(command)?.runner).toBe(runner);
});
