import { openEscalations } from "@dwp/ledger";
import { expect, test } from "vitest";
import { transcript } from "./transcript.ts";

async function afterTrying(check, result, { touches = ["src/a.txt"], policy = undefined } = {}) {
  const lead = await transcript({
    tasks: [
      { id: "a", check, touches },
      { id: "b", touches: ["test/b.test.js"] },
    ],
    policy,
  });
  const tried = [
    { check: { kind: "criterion", id: "AC-a", command: check }, log: "x.log", tail: "", ...result },
  ];
  const [said] = await lead.after({ kind: "checks_tried", task: lead.task(), tried });
  return { said, isAsked: openEscalations(lead.plan()).length > 0 };
}

test.for([
  ["a program that is not installed", "pytest -q", "bash: line 1: pytest: command not found", {}, true],
  ["one that a package script needs", "npm test", "> vitest\nsh: 1: vitest: not found", {}, true],
  ["an interpreter", "./t.py", "/usr/bin/env: ‘python’: No such file or directory", {}, true],
  [
    "a folder that git ignores",
    ".venv/bin/pytest",
    "sh: 1: .venv/bin/pytest: not found",
    { touches: ["."] },
    true,
  ],
  ["a script outside the scope", "./ci.sh", "bash: line 1: ./ci.sh: Permission denied", {}, true],
  [
    "a script that the task writes",
    "./src/t.sh",
    "sh: 1: ./src/t.sh: not found",
    { touches: ["src/"] },
    false,
  ],
  [
    "one in a folder that it enters",
    "cd src && bash t.sh",
    "bash: t.sh: No such file or directory",
    { touches: ["src/t.sh"] },
    false,
  ],
  ["a function that a test script calls", "sh t.sh", "t.sh: 3: greet: not found", {}, false],
  ["one that the check sources", ". src/a.txt && greet", "sh: 1: greet: not found", {}, false],
  [
    "a tool that the task adds",
    "npm test",
    "sh: 1: vitest: not found",
    { touches: ["package.json"], policy: { setup: ["npm i"] } },
    false,
  ],
])("before the work, a check lacks %s", async ([, check, tail, sketch, isAsked]) => {
  expect(await afterTrying(check, { exitCode: 127, tail }, sketch)).toEqual({
    said: "say: AC-a cannot run before the work (exit 127)",
    isAsked,
  });
});

test.for([
  ["npm test", "test/a.test.js", "as it should"],
  ["npm test", "test/b.test.js", "not this task's: test/b.test.js: adds"],
  ["node --test test/a.test.js", "test/a.test.js", "as it should"],
  ["node --test test/a.test.js lib", "lib/old.test.js", "not this task's: lib/old.test.js: adds"],
])("before the work, `%s` fails in %s", async ([check, file, words]) => {
  const report = { tests: [{ file, name: "adds", status: "failed" }] };
  expect(await afterTrying(check, { exitCode: 1, report })).toEqual({
    said: expect.stringContaining(words),
    isAsked: false,
  });
});

test("a check that finds no test before the work is not called unproven: its tests are still to be written", async () => {
  const { said } = await afterTrying("go test -run TestSort", { exitCode: 125, objection: "no_test" });
  expect(said).toBe("say: AC-a finds no test before the work, so the task must add one");
});
