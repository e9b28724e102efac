import { expect, test } from "vitest";
import { compiled, planOf, task, tryCompile } from "./builder.ts";

const BLOCK = "id: a\n    title: t\n    touches: x\n    ";
const BOMB = `a: &a [${Array(200).fill("x")}]\nb: &b [${Array(200).fill("*a")}]\nc: [${Array(200).fill("*b")}]`;

test.each([
  ["1:1: a plan file has a name, a goal and tasks", ""],
  ["2:1: Source contains multiple documents; a file holds one plan", "name: a\n---\nname: b\n"],
  ["1:1: this is a contract, not a plan file", '{"spec_version": "7.9.0", "outcome": {}}'],
  [
    "1:1: goal: is missing; add goal: what is true when the plan is done",
    planOf(task("a")).replace("goal: g\n", ""),
  ],
  ['7:5: tasks[0].chek: unknown field; did you mean "check"?', planOf(`${BLOCK}chek: y`)],
  ['7:5: tasks[0].depends_on: unknown field; did you mean "after"?', planOf(`${BLOCK}depends_on: [b]`)],
  ['7:15: tasks[0].checks[0].rn: unknown field; did you mean "run"?', planOf(`${BLOCK}checks: [{rn: y}]`)],
  [
    "7:5: tasks[0].check: must be one command, in quotes if it starts with [",
    planOf(`${BLOCK}check: [ -f x ]`),
  ],
  [
    '7:19: " #" starts a YAML comment, so check ends here, inside its quotes',
    planOf(`${BLOCK}check: grep "a # b" x`),
  ],
  ["5:1: protect: reads as one path; write a list: [a, b]", `${planOf(task("a"))}protect: a, b`],
  ["tasks[0].signoff: is no switch", planOf(task("a", "signoff: false"))],
  [
    "1 mistake:\n  plan.yaml:4:23: tasks[0].touches: is missing",
    planOf("{id: a, title: t, touches: [], check: y}"),
  ],
  ["4:5: tasks[0]: has nothing to prove it; add", planOf(`${BLOCK}checks: []`)],
  ["7:14: a leading ! starts a YAML tag", planOf(`${BLOCK}check: ! grep TODO x`)],
  ['7:13: a leading * starts a YAML alias; write "*.js" in quotes', planOf(`${BLOCK}tests: [*.js]`)],
  ["7:12: Nested mappings are not allowed", planOf(`${BLOCK}check: echo a: b`)],
  ["7:1: Tabs are not allowed as indentation; indent with spaces", planOf(`${BLOCK.trim()}\n\tcheck: y`)],
  ["1:1: this is a Markdown fence", `\`\`\`yaml\n${planOf(task("a"))}\`\`\``],
  ["1:1: this line holds a no-break space", planOf(task("a")).replace(" ", "\u00a0")],
  ["7:5: Map keys must be unique", planOf(`${BLOCK}title: again`)],
  ['4:32: "2 f" has no value; inside { } a comma ends a value', planOf("{id: a, check: cut -f 1,   2 f}")],
  ["4:5: tasks[0]: has nothing to prove it", planOf(BLOCK)],
  ["7:5: tasks[0].check: needs either `run`", planOf(`${BLOCK}check: {statement: y}`)],
  ["7:21: tasks[0].check.expect: Invalid regular expression", planOf(`${BLOCK}check: {run: y, expect: (}`)],
  ["4:5: tasks[0].touches: is missing", `${planOf("{id: a, title: t, check: y}")}schema: dwp/plan-file/v1\n`],
  [
    "6:5: tasks[0].touches: reads as one path; write a list: [x, z]",
    planOf(`${BLOCK.trim()}, z\n    check: y`),
  ],
  ['unknown task T-slgu; did you mean "slug"?', planOf(task("slug"), task("b", "after: slgu"))],
  [
    "tasks[0].after: prerequisite cycle: T-a requires itself through T-b",
    planOf(task("a", "after: b"), task("b", "after: a")),
  ],
  ["5:6: tasks[1].id: duplicate id T-a", planOf(task("a"), task("a"))],
  ["its id AC-a-2 is taken by a check of a", planOf(task("a", "checks: [y]"), task("a-2"))],
  [
    'tasks[0].cost.spnd: no such limit; did you mean "spend"?',
    `${planOf(task("a", "cost: {spnd: 1}"))}limits: {spend: $5}`,
  ],
  ["5:10: limits.spend: must be an amount with its unit", `${planOf(task("a"))}limits: {spend: 20}`],
  ["6:3: limits.spend: must be an amount with its unit", `${planOf(task("a"))}limits:\n  spend: 1,5 USD`],
  [
    "limits.x.reserve: reserve 2 exceeds the limit 1",
    `${planOf(task("a"))}limits: {x: {limit: 1, unit: h, reserve: 2}}`,
  ],
  [
    "6:8: deny[0]: git_operations is also in `grant`",
    `${planOf(task("a"))}grant: [git_operations]\ndeny: [git_operations]`,
  ],
  ['5:1: schema: must be "dwp/plan-file/v2" or', `${planOf(task("a"))}schema: dwp/plan-file/v3`],
  ["nested deeper than the limit", `name: ${"[".repeat(5000)}${"]".repeat(5000)}`],
  ["nested deeper than the limit of 64", `name: ${"[".repeat(64)}${"]".repeat(64)}`],
  ["Excessive alias count", BOMB],
  // What follows the limit is not read, so its syntax error goes unseen.
  ["tasks: the limit is 10,000 tasks", `tasks:\n${"- a\n".repeat(11_000)}\t]`],
  ["tasks: the limit is 10,000 tasks", `{"tasks": [${"{},".repeat(11_000)} }`],
  ["past the limit of 1,000 keys", Array.from({ length: 2000 }, (_, at) => `k${at}: 1`).join("\n")],
  ["the limit is 10,000 tasks", `tasks: [${Array(10_001).fill(0)}]`],
])("%s", async (message, text) => {
  expect(await tryCompile(text)).toMatchObject({
    code: "invalid_plan_file",
    message: expect.stringContaining(message),
  });
});

test("a secret is reported with its line and column", async () => {
  const lines = ["name: n", "goal: g", "tasks:", "  - id: a", "    title: A", "    touches: [a.js]"];
  const { message } = await tryCompile([...lines, `    check: deploy ghp_${"a1B2".repeat(9)}`].join("\n"));
  expect(message).toContain(":7:5: tasks[0].check");
});

test("a secret is refused, and not repeated", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const { code, message } = await tryCompile(planOf(`${BLOCK}check: deploy ${token}`));
  expect([code, message.includes("tasks[0].check"), message.includes(token)]).toEqual([
    "secret_found",
    true,
    false,
  ]);
});

test.each([
  ["has a control but no `tests`", planOf(task("a", "control: regression"))],
  ["src/a.js is outside `paths`", `${planOf(task("a"))}paths: [lib/]`],
  ['dwp cannot measure "cups"', `${planOf(task("a"))}limits: {tea: 3 cups}`],
  ['7:18: " #" starts a YAML comment, so check ends here', planOf(`${BLOCK}check: echo a #b`)],
  ["so signoff ends here", planOf(`${BLOCK}signoff: It closes issue #12`)],
  ["YAML joins these lines into one command", planOf(`${BLOCK}check: npm test\n      npm run lint`)],
  ["only its last line decides", planOf(`${BLOCK}check: |\n      npm test\n      npm run lint`)],
  ["setup[0]: holds “", `${planOf(task("a"))}setup: make “a b”`],
  ["check: holds –", planOf(`${BLOCK}check: jest –ci`)],
  ["check: holds a no-break space", planOf(`${BLOCK}check: npm\u00a0test`)],
  ['protect[0]: "a.js b.js" reads as one path', `${planOf(task("a"))}protect: [a.js b.js]`],
  ["tests[0]: test\\a.js has a backslash", planOf(task("a", "tests: test\\a.js"))],
  ["limits.use: reads as 500;", `${planOf(task("a"))}limits: {use: 500.000 tokens}`],
])("warning: %s", async (message, text) => {
  expect((await compiled(text)).warnings).toEqual([expect.stringContaining(message)]);
});

test.each([
  "check: grep 'a#b' x  # it's a note",
  'check: "echo a #b"',
  "signoff: It's right  # isn't it?",
  "check: npm test &&\n      npm run lint\n      --silent",
  "check: >\n      node --test\n      test/a.js",
  "check: |\n      set -e\n      npm test\n      npm run lint",
  "check: |\n      # both\n      npm test &&\n      node -e 'a\n      b'",
  "check: grep 'l’été – 2' x",
  `check: y\n    tests: [my tests/a b.js, "src/{a.js,b.js}", 'app/\\[id\\].js']`,
])("no warning about %j", async (field) => {
  expect((await compiled(planOf(`${BLOCK}${field}`))).warnings).toEqual([]);
});
