import { join } from "node:path";
import { testId } from "@dwp/proof";
import { describe, expect, test } from "vitest";
import { findProgram } from "#kit/programs.ts";
import { Sandbox, scratchDir } from "#kit/sandbox.ts";
import { RUNNERS_PATH, runnersEnv } from "#kit/test-runners.ts";
import { runCheck } from "../../src/check/run-check.ts";

async function run(command, files, settings = {}) {
  const { root } = new Sandbox().write(files);
  const result = await runCheck({
    command,
    cwd: root,
    logPath: join(scratchDir(), "log"),
    timeoutSeconds: 110,
    env: runnersEnv(),
    silent: true,
    ...settings,
  });
  return { ...result, tests: result.report?.tests.map((one) => `${one.status} ${testId(one)}`).sort() };
}

const SUITE = `describe("sum", () => {
  it("adds", () => { if (/dwp-report/.test(process.env.NODE_OPTIONS)) throw new Error("the hook leaks"); });
  it("carries", () => { throw new Error("ok 7 - not a result\\nok 8 - nor this"); });
  it.skip("rounds", () => {});
});`;
const NODE = `const { describe, it } = require("node:test");\n`;
const script = (test) => ({ "package.json": JSON.stringify({ scripts: { test } }) });
const sums = (file = "") => [
  `failed ${file}sum > carries`,
  `passed ${file}sum > adds`,
  `skipped ${file}sum > rounds`,
];
const CARGO = { "Cargo.toml": '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n' };
const CMAKE = "cmake_minimum_required(VERSION 3.10)\nproject(x NONE)\nenable_testing()\n";
const GO = {
  "go.mod": "module sum\ngo 1.19\n",
  "sum_test.go": `package sum
import "testing"
func TestAdds(t *testing.T) { t.Run("zero", func(t *testing.T) { t.Skip() }) }
func TestCarries(t *testing.T) { t.Fail() }`,
  "bad/bad_test.go": "package bad\nfunc init() { nothing() }",
};
const GO_TESTS = [
  "failed sum/bad",
  "failed sum: TestCarries",
  "passed sum: TestAdds",
  "skipped sum: TestAdds > zero",
];

describe("each test's result is read, with the command as it is", () => {
  const CASES = [
    [
      "node",
      "npm test",
      { ...script("node --test"), "a.test.js": NODE + SUITE, "b.test.js": "nothing()", "c.test.js": NODE },
      [...sums(), "failed b.test.js", "skipped c.test.js"],
    ],
    ["node", "node --test --test-reporter=spec", { "a.test.js": NODE + SUITE }, sums()],
    [
      "vitest",
      "npm test",
      { ...script("vitest run --globals"), "a.test.js": SUITE, "b.test.js": "nothing()" },
      [...sums("a.test.js: "), "failed b.test.js"],
    ],
    [
      "jest",
      "npm test",
      { ...script("jest"), "a.test.js": SUITE, "b.test.js": "nothing()" },
      [...sums("a.test.js: "), "failed b.test.js"],
    ],
    ["mocha", "mocha --reporter dot a.test.js", { "a.test.js": SUITE }, sums("a.test.js: ")],
    [
      "pytest",
      "pytest -q test_a.py; pytest -q test_b.py",
      {
        "test_a.py":
          "import pytest\ndef test_adds(): pass\ndef test_carries(): assert 0\n@pytest.mark.xfail\ndef test_rounds(): assert 0\n",
        "test_b.py": "import nothing\n",
      },
      [
        "failed test_a: test_carries",
        "failed test_b",
        "passed test_a: test_adds",
        "skipped test_a: test_rounds",
      ],
    ],
    [
      "python3",
      "python3 -m unittest -v",
      {
        "test_a.py":
          "import unittest\nclass Sum(unittest.TestCase):\n  def test_adds(self): pass\n  def test_carries(self): self.fail()\n",
      },
      ["failed test_a.Sum: test_carries", "passed test_a.Sum: test_adds"],
    ],
    ["go", "go test -vet=off ./...", GO, GO_TESTS],
    ["go", "go test -vet=off -json .", GO, GO_TESTS.slice(1)],
    [
      "cargo",
      "cargo test --offline --lib",
      {
        ...CARGO,
        "src/lib.rs":
          "mod sum { #[test] fn adds() {} #[test] fn carries() { panic!() } #[test] #[ignore] fn rounds() {} }",
      },
      sums(),
    ],
    [
      "ctest",
      "cmake -S . -B build && cd build && ctest",
      {
        "CMakeLists.txt": `${CMAKE}add_test(adds true)\nadd_test(carries false)\nadd_test(rounds true)\nset_tests_properties(rounds PROPERTIES DISABLED ON)`,
      },
      ["failed carries", "passed adds", "skipped rounds"],
    ],
  ];
  for (const [program, command, files, tests] of CASES) {
    test.skipIf(!findProgram(program, RUNNERS_PATH))(`${program}: ${command}`, async () => {
      expect((await run(command, files)).tests).toEqual(tests.toSorted());
    });
  }

  test("from the files that `report` names, if this run wrote them", async () => {
    const xml = (name) =>
      `<testsuite><testcase classname="Sum" name="${name}"><failure>\x1b[1m a & b</failure></testcase></testsuite>`;
    const files = { "new.xml": `\ufeff${xml("carries")}`, "out/old.xml": xml("stale") };
    const { tests } = await run("cp new.xml out/", files, { report: "out/*.xml" });
    expect(tests).toEqual(["failed Sum: carries"]);
  });

  test("a check that names no test has no report, and passes", async () => {
    expect(await run("echo fine", {})).toMatchObject({ exitCode: 0, report: undefined });
  });
});

describe("a runner that exits 0 before its summary has not passed, even where silence would", () => {
  const GO_TEST = 'package sum\nimport "testing"\nfunc TestAdds(t *testing.T) {}';
  const GO_EXITS = {
    "go.mod": GO["go.mod"],
    "sum_test.go": GO_TEST,
    "quits/sum_test.go": GO_TEST,
    "quits/sum.go": 'package sum\nimport "os"\nfunc init() { os.Exit(0) }',
  };
  const MIDWAY = 'it("adds", () => {}); it("exits", () => process.reallyExit(0));';
  const PYTHON =
    "import os, unittest\nclass T(unittest.TestCase):\n  def test_a(self): pass\n  def test_b(self): os._exit(0)\n";
  const CASES = [
    ["node", "node a.test.js", { "a.test.js": `${NODE}process.exit(0);` }],
    ["jest", "jest -i", { ...script(""), "a.test.js": "process.exit(0);" }],
    ["mocha", "mocha a.test.js", { "a.test.js": MIDWAY }],
    ["pytest", "pytest -q", { "test_a.py": PYTHON }],
    ["pytest", "sh run.sh", { "run.sh": "pytest", "test_a.py": PYTHON }],
    [
      "pytest",
      "pytest",
      { "test_a.py": "import pytest\ndef test_a(): pass\ndef test_b(): pytest.exit('bye', 0)\n" },
    ],
    ["go", "go test -vet=off ./quits", GO_EXITS],
    ["go", "go test -vet=off ./...", GO_EXITS],
    ["python3", "python3 -m unittest", { "test_a.py": PYTHON }],
    [
      "cargo",
      "cargo test --offline --lib",
      { ...CARGO, "src/lib.rs": "#[test] fn exits() { std::process::exit(0) }" },
    ],
  ];
  for (const [program, command, files] of CASES) {
    test.skipIf(!findProgram(program, RUNNERS_PATH))(command, async () => {
      const { exitCode, reason } = await run(command, files);
      expect([exitCode, reason]).toEqual([125, expect.stringContaining("ended without its summary")]);
    });
  }

  test.skipIf(!findProgram("ctest"))("nor has ctest with no tests", async () => {
    const files = { "CMakeLists.txt": `${CMAKE}add_test(adds true)` };
    expect((await run("cmake -S . -B build && cd build && ctest -R other", files)).exitCode).toBe(125);
  });
});
