import { expect, test } from "vitest";
import { judgeCheck, splitWork } from "../src/internal.ts";

const run = (passed, tests = {}) => ({
  passed,
  report: { tests: Object.entries(tests).map(([name, status]) => ({ name, status })) },
});

function doubtsOf(changes, runs, command = "cargo test") {
  const work = splitWork(changes, { command, hasReport: true });
  return judgeCheck("AC-a", work, runs).doubts.map(({ name, subject }) => `${name} ${subject}`);
}

const code = { path: "src/a.js", before: "old", after: "new" };
const suite = (...tests) =>
  tests.map(([name, sum]) => `test("${name}", () => {\n  expect(add(2, 3)).toBe(${sum});\n});\n`).join("");
const RUST = "fn trim() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn trims() { assert!(trim()) }\n}\n";

test("a Rust file that is deleted takes its tests with it, unless they have moved", () => {
  const after = run(true, { other: "passed" });
  const deleted = { path: "src/trim.rs", before: RUST };
  expect(doubtsOf([deleted], { oldTests: after, after })).toEqual(["test-dropped src/trim.rs: trims"]);
  expect(doubtsOf([deleted, { path: "src/cut.rs", after: RUST }], { oldTests: after, after })).toEqual([]);
});

test("a test that is renamed for its new expectation is the same test", () => {
  const tests = { path: "a.test.js", before: suite(["rounds down", 5]), after: suite(["rounds up", 6]) };
  const runs = {
    before: run(true, { "rounds down": "passed" }),
    oldTests: run(false, { "rounds down": "failed" }),
    after: run(true, { "rounds up": "passed" }),
  };
  expect(doubtsOf([code, tests], runs, "jest")).toEqual([]);
});

test("an old test that fails only in the workspace is not held against work that only adds tests", () => {
  const tests = {
    path: "a.test.js",
    before: suite(["needs a db", 5]),
    after: suite(["needs a db", 5], ["adds", 5]),
  };
  const failing = run(false, { "needs a db": "failed" });
  const after = run(true, { "needs a db": "passed", adds: "passed" });
  expect(doubtsOf([code, tests], { oldTests: failing, newTests: failing, after }, "jest")).toEqual([]);
});

test("a new test that passes on the old code does not meet a check that had nothing to run", () => {
  const tests = { path: "a.test.js", after: suite(["adds", 5]) };
  const after = run(true, { adds: "passed" });
  const runs = { before: { passed: false }, oldTests: { passed: false }, after };
  expect(doubtsOf([code, tests], { ...runs, newTests: after }, "jest a")).toEqual(["check-changed AC-a"]);
  expect(doubtsOf([code, tests], { ...runs, newTests: { passed: false } }, "jest a")).toEqual([]);
});
