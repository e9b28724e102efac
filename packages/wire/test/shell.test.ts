import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { commandsRunBy, shellWord } from "../src/entries/shell.ts";

const runsMark = (line) => commandsRunBy(line).some((words) => words.join(" ") === "mark it");

/** Whether bash really runs `mark it`, which is a script that leaves a file. */
function bashRunsMark(line) {
  const dir = mkdtempSync(join(tmpdir(), "dwp-shell-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFileSync(join(dir, "marks"), "");
  writeFileSync(join(dir, "mark"), `#!/bin/sh\necho "$*" >> ${shellWord(join(dir, "marks"))}\n`, {
    mode: 0o755,
  });
  spawnSync("bash", ["-c", line], { cwd: dir, env: { PATH: `${dir}:${process.env.PATH}`, HOME: dir } });
  return readFileSync(join(dir, "marks"), "utf8").split("\n").includes("it");
}

test.each([
  "true && (cd . ; { mark it; })",
  "A=1 B='x y' mark it",
  "if false; then :; else ! mark it; fi",
  "until mark it; do :; done",
  "case x in x) mark it;; esac",
  "function f { mark it; }; f",
  "env -u A -- B=1 nice -n 1 nohup mark it",
  "command exec -a other mark it",
  "echo x | xargs -I {} mark it",
  "sh -ec 'true; mark it'",
  "bash -o pipefail -c -- 'mark it' name",
  "bash -c $'true\\nmark it'",
  "eval 'true;' mark it",
  "echo $(echo $(mark it))",
  'echo "a $(echo "b )" ; mark it) c"',
  'echo "`mark it`"',
  "echo `echo \\`mark it\\``",
  "cat <(mark it)",
  "cat <<END\n$(mark it)\nEND",
  "cat <<A <<-'B'\nit's\nA\n\ttext\n\tB\nmark it",
  "bash <<'END'\nmark it\nEND",
  "cat <<'END' | sh -s x\nmark it\nEND",
  "bash <<< 'mark it'",
  "printf 'mark it\\n' | sh",
  "((n = 1 << 2))\nmark it",
  ">out 2>&1 mark &>>log it</dev/null",
  "m'a'\"r\"\\k \\\n  it",
  "# don't\nmark it # can't",
  "echo a#b; mark it",
])("%j runs the command, for bash and for the reader", (line) => {
  expect([bashRunsMark(line), runsMark(line)]).toEqual([true, true]);
});

test.each([
  "echo mark it",
  "env echo mark it",
  "echo '$(mark it)' '`mark it`'",
  'echo "\\$(mark it); mark it"',
  "echo $(true) mark it",
  "sh -c 'echo mark it' mark it",
  "sh missing.sh -c 'mark it'",
  "true # ; mark it",
  "cat <<END\nmark it\nEND",
  "cat <<'END-1'\n$(mark it)\nEND-1",
  "cat <<\\END\n`mark it`\nEND",
  "echo > mark it",
])("%j only mentions the command, for bash and for the reader", (line) => {
  expect([bashRunsMark(line), runsMark(line)]).toEqual([false, false]);
});

// Not every machine has these programs, so they are read and not run.
test.each([
  "timeout -k 5 --signal TERM 60 mark it",
  "sudo -Eu root stdbuf -o L mark it",
  "env -S 'A=1 mark' it",
  "flock -w 3 a.lock -c 'mark it'",
  "script -qec 'mark it'",
  "watch -n 1 'true; mark it'",
  "npx -y pnpm@12 --filter app exec mark it",
  "npm exec --call='mark it'",
  "find . -exec sh -c 'mark it' \\;",
])("%j is read through its wrapper", (line) => {
  expect(runsMark(line)).toBe(true);
});

test("a command is found under any stack of wrappings", () => {
  const wrapping = fc.constantFrom(
    (line) => `sh -c ${shellWord(line)}`,
    (line) => `timeout 5 env A=1 bash -lc ${shellWord(line)}`,
    (line) => `eval ${shellWord(line)}`,
    (line) => `( ${line} )`,
    (line) => `echo "$( ${line} )"`,
    (line) => `true | ${line} 2>&1`,
  );
  fc.assert(
    fc.property(fc.array(wrapping, { maxLength: 5 }), (stack) =>
      runsMark(stack.reduce((line, wrap) => wrap(line), "mark it")),
    ),
  );
});

test("no input makes the reader throw", () => {
  const piece = fc.constantFrom(..."'\"`\\()<>#|\n $".split(""), "$(", "<<A", "A", "sh -c ", "eval ");
  fc.assert(fc.property(fc.array(piece), (pieces) => Array.isArray(commandsRunBy(pieces.join("")))));
  for (const opening of ['"$(', "env ", "eval ", "find -exec "])
    expect(commandsRunBy(opening.repeat(2000))).toBeInstanceOf(Array);
});
