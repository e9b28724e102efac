import { expect, test } from "vitest";
import { Sandbox } from "#kit/sandbox.ts";
import { isQuietProgram } from "../../src/check/quiet-programs.ts";

const SCRIPTS = {
  "check.sh": "#!/bin/sh\n# Builds it.\nset -e\nmake -s\n",
  "emptied.sh": "#!/bin/sh\n# make -s\nset -eu\nexit 0\n",
  "hushed.sh": "pytest >/dev/null",
  "itself.sh": "sh itself.sh",
  "lint.py": "import ast",
  "empty.py": "\n",
  "test_functions.py": "def test_a():\n    assert False\n",
  "test_script.py": "import m\nassert m.v() == 2\n",
  "a.test.js": "module.exports = () => {}",
  "build/test_a": "\x7fELF\0",
};

const isQuiet = (command, script = undefined) =>
  isQuietProgram(command, { cwd: new Sandbox().write(SCRIPTS).root, script });

test.each([
  "make -s",
  "make -s test",
  "./gradlew -q test",
  "mvn -q verify",
  "python -c 'import m; assert m.v() == 2'",
  "node -e 'require(\"./a\")'",
  "python3 lint.py",
  "python3 test_script.py",
  "cd build && ./test_a",
  "./check.sh",
  "bash -c 'sh check.sh'",
  "npm run --silent lint",
  "some-tool --verify > /dev/null 2>&1",
])("%s may pass without printing", (command) => expect(isQuiet(command)).toBe(true));

test.each([
  "true",
  "exit 0",
  "echo make > out.txt",
  "cd build; sleep 1",
  "node -e ''",
  "python -c pass",
  "pytest -q > /dev/null 2>&1",
  "pytest &> /dev/null",
  "python -m unittest 2> log",
  "make -s && ctest -Q",
  "go test ./... | cat > log",
  "cargo +stable test >log",
  "npx vitest run --silent >log",
  "npm test --silent",
  "pnpm run test:unit",
  "npm run lint --if-present",
  "sh emptied.sh",
  "./emptied.sh",
  "bash hushed.sh",
  "sh itself.sh",
  "python3 empty.py",
  "python3 test_functions.py",
  "node a.test.js",
])("%s may not", (command) => expect(isQuiet(command)).toBe(false));

test("a package's script is judged by what it runs", () => {
  expect(isQuiet("npm test", "make -s")).toBe(true);
  expect(isQuiet("npm run lint", "exit 0")).toBe(false);
  expect(isQuiet("npm run check", "jest >/dev/null")).toBe(false);
});
