import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SCENARIOS } from "#kit/../runners/scenarios.js";
import { Sandbox, WORKSPACE } from "#kit/sandbox.ts";
import { isDeclaredCheck } from "../../src/check/declared-check.ts";
import { judgeEmptyPass } from "../../src/check/empty-pass.ts";
import { isHollowFile } from "../../src/check/hollow-file.ts";
import { readLines } from "../../src/check/lines.ts";
import { isSilentByDesign } from "../../src/check/silent-tools.ts";

const CAPTURES = join(WORKSPACE, "test-fixtures/data/runners");

function objectionTo(command: string, streams: string[], { cwd = "/", chunkSize = 7, silent = false } = {}) {
  const judge = judgeEmptyPass({ command, silent, isHollowFile: (name) => isHollowFile(name, command, cwd) });
  for (const text of streams) {
    const lines = readLines(judge.read);
    const bytes = Buffer.from(text.replaceAll("/project", cwd));
    for (let at = 0; at < bytes.length; at += chunkSize) lines.write(bytes.subarray(at, at + chunkSize));
    lines.end();
  }
  return judge.objection()?.reason;
}

describe("on what real runners printed", () => {
  test.each(readdirSync(CAPTURES))("%s: empty runs are refused, and no other", (file) => {
    const { files, real, empty } = SCENARIOS[file.split("-")[0]];
    const captured = JSON.parse(readFileSync(join(CAPTURES, file), "utf8"));
    const cwd = new Sandbox().write(files).root;
    const refused = [...real, ...empty].filter((command) =>
      objectionTo(command, [captured[command].stdout, captured[command].stderr], { cwd }),
    );
    expect(refused).toEqual(empty);
  });
});

test("the reason quotes the runner's own summary", () => {
  expect(objectionTo("mocha", ["  0 passing (2ms)\r\n"])).toContain('("0 passing (2ms)")');
});

test("having been seen to fail excuses silence, but not an empty run", () => {
  expect(objectionTo("./check", ["\n \n"])).toContain("printed nothing");
  expect(objectionTo("./check", [""], { silent: true })).toBeUndefined();
  expect(objectionTo("./check", ["1..0\n"], { silent: true })).toContain("no test ran");
});

test("a silent tool beside an empty test run does not save it", () => {
  expect(objectionTo("tsc && mocha", ["  0 passing (2ms)\n"])).toContain("no test ran");
});

test.each(["  3 tests passed", " 3 pass", "ok | 3 passed | 0 failed (2ms)", "3 examples, 0 failures"])(
  "another runner's %j outweighs an empty package",
  (line) => expect(objectionTo("make test", [`# pass 0\n${line}\n`])).toBeUndefined(),
);

test.each(["OK", "ok", "> all good", "checked: 0 passed over", "No tests were harmed", "10 passed"])(
  "a script that prints %j has passed",
  (line) => expect(objectionTo("./check", [`${line}\n`])).toBeUndefined(),
);

test.each([
  "test -f out.txt",
  "[ -s 'a b' ]",
  "! grep -rq TODO src",
  "cd app && npx tsc --noEmit",
  "CI=1 pnpm --silent exec eslint .",
  "./node_modules/.bin/tsc -b",
  "python3 -m py_compile a.py",
  "node --check a.js",
  "git diff --exit-code",
  "bash -ec 'go vet ./...'",
  "./build | cmp - expected",
])("%s is silent by design", (command) => expect(isSilentByDesign(command)).toBe(true));

test.each([
  "true",
  ":",
  "exit 0",
  "npm test --silent",
  "test",
  "echo tsc >/dev/null",
  "node -e ''",
  "sh -c true",
])("%s is not silent by design", (command) => expect(isSilentByDesign(command)).toBe(false));

test.each([
  [" npm test\n", "npm test", true],
  ["npm  test", "npm test", false],
  ["npm test || true", "npm test", false],
  [["npm", "test"], "npm  test", true],
  [["grep", "-q", 'Zoë\'s "a b"', "c d", ""], 'grep -q "Zoë\'s \\"a b\\"" c\\ d \'\'', true],
  [["grep", "a", "b"], "grep 'a b'", false],
  [["npm", "test"], "npm test -- unit", false],
  [["npm test"], "npm test", false],
])("%j as the check %j: %s", (given, declared, same) => expect(isDeclaredCheck(given, declared)).toBe(same));
