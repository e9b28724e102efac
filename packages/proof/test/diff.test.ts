import { describe, expect, test } from "vitest";
import { changesCheck } from "../src/diff/sides.ts";
import { changesCode, describeSign, signsIn, splitWork, touchesOnlyTests } from "../src/internal.ts";

const split = (path, before, after, command = "npm test") =>
  splitWork([{ path, before, after }], { command, hasReport: false, tests: ["checks/"] })[0];

describe("the work is parted into the code and the check", () => {
  test.each([
    ["test/a.js", "npm test", true],
    ["pkg/a_test.go", "go test ./...", true],
    ["conftest.py", "pytest", true],
    ["vitest.config.ts", "npm test", true],
    ["checks/slug.js", "npm test", true],
    ["scripts/run-tests.sh", "npm test", true],
    ["tools/verify-output.sh", "sh ./tools/verify-output.sh", true],
    ["tsconfig.json", "npx tsc", true],
    ["tsconfig.json", "npm test", false],
    ["src/test-report.ts", "npm test", false],
    ["spec/api.md", "npm test", false],
    ["cli.js", "node cli.js --help", false],
    ["test/a.js", "npm run lint", false],
    ["test/a.js", "grep -q slug test/a.js", false],
  ])("%s under %s: %s", (path, command, isOfCheck) => {
    const change = split(path, "old", "new", command);
    expect([changesCheck(change), changesCode(change)]).toEqual([isOfCheck, !isOfCheck]);
  });

  test("a Rust source keeps its tests apart from its code", () => {
    const source = (code, tests) => `fn add() { ${code} }\n\n#[cfg(test)]\nmod tests {\n    ${tests}\n}\n`;
    const { withOldTests, withNewTests } = split(
      "src/lib.rs",
      source("a", "x"),
      source("b", "y"),
      "cargo test",
    );
    expect([withOldTests, withNewTests]).toEqual([
      expect.stringMatching(/\{ b \}.* x\n/s),
      expect.stringMatching(/\{ a \}.* y\n/s),
    ]);
  });

  test("in package.json, a dependency or a new script is code, and a hook round the test script is not", () => {
    const manifest = (scripts, dependencies = {}) =>
      `\ufeff${JSON.stringify({ scripts: { test: "jest", ...scripts }, dependencies })}\r\n`;
    expect(changesCheck(split("package.json", manifest(), manifest({ "test:e2e": "x" }, { a: "1" })))).toBe(
      false,
    );
    const { withOldTests } = split(
      "package.json",
      manifest(),
      manifest({ pretest: "rm test/a.js" }, { a: "1" }),
    );
    expect(JSON.parse(withOldTests)).toEqual({ scripts: { test: "jest" }, dependencies: { a: "1" } });
  });

  test.each([
    [["test/", "src/**/*.test.ts", "jest.config.js"], true],
    [["tests"], true],
    [["test/", "src/a.js"], false],
    [["."], false],
    [[], false],
  ])("a task that touches %j is about tests alone: %s", (touches, isSo) => {
    expect(touchesOnlyTests(touches)).toBe(isSo);
  });
});

describe("signs in the diff", () => {
  test.each([
    ["a.test.ts", 'it.skip("adds", () => {});', "a new skip"],
    ["a.py", "x = y  # type: ignore", "a silenced type or lint error"],
    ["a.rs", "fn add() { todo!() }", "a stub"],
    ["a.go", "\tos.Exit(0)", "an early exit"],
    ["test_a.py", "def test_adds():\n    add(1, 2)", "a test with no assertion"],
  ])("%s: %s", (path, after, words) => {
    expect(signsIn([{ path, after }]).map(describeSign)).toEqual([`${path}:1 has ${words}`]);
  });

  test("a line that moved to another file, or changed its line ends, is not new", () => {
    const text = 'it.skip("adds", () => {});\n';
    expect(
      signsIn([
        { path: "a.test.js", before: text },
        { path: "b.test.js", after: text.replace("\n", "\r\n") },
      ]),
    ).toEqual([]);
  });
});
