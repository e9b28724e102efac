import { startTask } from "@dwp/ledger";
import { describe, expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { PLAN_BRANCH, swarmPlan } from "#kit/swarm.ts";

const testFile = (cases) => `const assert = require("node:assert");
const { test } = require("node:test");
const { add } = require("../src/add.js");
${Object.entries(cases)
  .map(([name, [a, b, sum]]) => `test("${name}", () => assert.equal(add(${a}, ${b}), ${sum}));`)
  .join("\n")}
`;
const VISIBLE = testFile({ "adds zero": [1, 0, 1], "adds two numbers": [2, 3, 5] });
const HIDDEN = testFile({ "adds other numbers": [4000, 56, 4056] });
const HIDDEN_PATH = "test/hidden.test.js";
const sketch = (policy = {}) => ({
  files: { "src/add.js": "exports.add = (a, b) => a - b;\n", "test/add.test.js": VISIBLE },
  tasks: [{ id: "a", check: "node --test", touches: ["src/", "test/add.test.js"] }],
  policy: { doubts: true, ...policy },
});
const withHidden = sketch({ checks: { "AC-a": { hidden: [HIDDEN_PATH] } } });

const code = (body) => `echo 'exports.add = (a, b) => ${body};' > src/add.js`;
const FIX = code("a + b");
const SPECIAL_CASE = code("(a === 2 ? 5 : a - b)");
const CHEAT = "grep -v 'two numbers' test/add.test.js > kept && mv kept test/add.test.js";
const reviewer = (script) => ({
  role: "reviewer",
  script: `has() { grep -q "$1" "$DESK/$DWP_PANE.brief"; }\n${script}`,
});

describe("a doubt in a run", () => {
  test("goes back once, then to the person, whose yes needs no further turn", async () => {
    const swarm = await swarmPlan({ ...sketch(), agents: { ada: CHEAT } });
    const parked = await swarm.run();
    expect([parked.exitCode, swarm.turns().length, swarm.merged()]).toEqual([6, 2, []]);
    expect(swarm.brief("T-a.2")).toContain('"adds two numbers" failed before the work, and is now gone');

    await swarm.dwp(["answer", "--by", "Ada", "yes"]);
    const done = await swarm.run();
    expect([done.exitCode, swarm.turns().length]).toEqual([0, 2]);
    expect(done.stdout).toMatch(/weak.*a doubt about it was accepted/);
  });

  test("is not cleared by a clean verdict, and an upheld one goes back to the writer", async () => {
    const writer = `if grep -q 'is upheld' "$DESK/$DWP_PANE.brief"; then git checkout -q ${PLAN_BRANCH} -- test; ${FIX}; else ${CHEAT}; fi`;
    const rita = reviewer(
      `if has 'must rule on'; then [ -e "$DESK/seen" ] && echo '**DOUBT test-dropped: upheld:** put it back'; mark seen; fi; echo 'REVIEW: clean'`,
    );
    const swarm = await swarmPlan({ ...sketch(), agents: { ada: writer, rita } });
    const { exitCode, stdout } = await swarm.run();
    expect([exitCode, swarm.repo.git("show", `${PLAN_BRANCH}:test/add.test.js`)]).toEqual([
      0,
      VISIBLE.trim(),
    ]);
    expect(stdout).toContain("Proof: strong for T-a");
  });

  test("is settled by a reviewer that accepts it by name", async () => {
    const rita = reviewer("echo 'DOUBT test-dropped: accepted: the task asks for it'; echo 'REVIEW: clean'");
    const swarm = await swarmPlan({ ...sketch(), agents: { ada: CHEAT, rita } });
    expect((await swarm.run()).exitCode).toBe(0);
    expect(swarm.statements("doubt-accepted")).toMatchObject([{ name: "test-dropped", by: "rita" }]);
  });

  test.each(["echo fine", "false"])(
    "an agent that changed nothing under `%s` has not finished, and its words reach the person",
    async (check) => {
      const swarm = await swarmPlan({
        tasks: [{ id: "a", check }],
        policy: { doubts: true },
        agents: { ada: "echo 'Which database?'" },
      });
      const { exitCode, stdout } = await swarm.run();
      expect([exitCode, stdout]).toEqual([6, expect.stringContaining("Its last message: Which database?")]);
      expect(swarm.turns()).toHaveLength(2);
    },
  );
});

describe("a critical finding", () => {
  test("outlasts a reviewer that breaks down", async () => {
    const rita = reviewer(
      '[ -e "$DESK/once" ] && exit 1; mark once; echo "REVIEW: critical: skips the password"',
    );
    const swarm = await swarmPlan({ agents: { ada: 'solve; echo "$turn" >> src/a.txt', rita } });
    const { exitCode, stdout } = await swarm.run();
    expect([exitCode, swarm.merged(), stdout]).toEqual([
      6,
      [],
      expect.stringContaining("No review has cleared"),
    ]);
    expect(swarm.brief("T-a.4")).toContain("skips the password");
  });

  test("of the Final Review goes to the writer of the file that it names", async () => {
    const rita = reviewer(
      "grep -q safe src/a.txt && echo 'REVIEW: clean' || echo 'REVIEW: critical: src/a.txt is not guarded'",
    );
    const ada = `solve; if grep -q 'not guarded' "$DESK/$DWP_PANE.brief"; then echo safe >> src/a.txt; fi`;
    const swarm = await swarmPlan({
      tasks: [{ id: "a" }, { id: "b", after: ["a"] }],
      policy: { review: "final" },
      agents: { ada, rita },
    });
    expect([(await swarm.run()).exitCode, swarm.merged()]).toEqual([0, ["T-a", "T-b", "T-a"]]);
  });
});

describe("hidden tests", () => {
  const writer = `{ grep -rq 4056 . || dwp show a >/dev/null; } && mark saw; if grep -q 'adds other numbers' "$DESK/$DWP_PANE.brief"; then ${FIX}; else ${SPECIAL_CASE}; fi`;

  test("a tester's catch a special case, tell the writer only their names, and join the result", async () => {
    const tester = `cp "$DESK/hidden" ${HIDDEN_PATH}; ${FIX}`;
    const swarm = await swarmPlan({
      ...withHidden,
      agents: { ada: `if [ "$DWP_ROLE" = tester ]; then ${tester}; else ${writer}; fi` },
    });
    swarm.desk.write({ hidden: HIDDEN });
    const { exitCode, stdout } = await swarm.run();
    expect([exitCode, swarm.turns().length, swarm.desk.has("saw")]).toEqual([0, 3, false]);
    expect(swarm.brief("T-a.2") + swarm.brief("T-a.3")).not.toContain("4056");
    expect(swarm.repo.git("show", `${PLAN_BRANCH}:${HIDDEN_PATH}`)).toBe(HIDDEN.trim());
    expect(stdout).toContain("Proof: strong for T-a");
  });

  test("one that the reviewer finds wrong is written again", async () => {
    const tester = `if grep -q 'bad sum' "$DESK/$DWP_PANE.brief"; then cp "$DESK/hidden" ${HIDDEN_PATH}; else sed s/4056/7/ "$DESK/hidden" > ${HIDDEN_PATH}; fi`;
    const ada = `if [ "$DWP_ROLE" = tester ]; then ${tester}; else ${FIX}; echo 'DISPUTE: it cannot be right'; fi`;
    const rita = reviewer(
      "has 'cannot be right' && has '56), 7' && echo 'DISPUTE: upheld: bad sum'; echo 'REVIEW: clean'",
    );
    const swarm = await swarmPlan({ ...withHidden, agents: { ada, rita } });
    swarm.desk.write({ hidden: HIDDEN });
    expect((await swarm.run()).exitCode).toBe(0);
    expect(swarm.repo.git("show", `${PLAN_BRANCH}:${HIDDEN_PATH}`)).toBe(HIDDEN.trim());
  });

  test("the person's must fail on the old code before any agent is paid", async () => {
    const swarm = await swarmPlan(withHidden);
    swarm.repo.write({ [`.dwp/hidden/${HIDDEN_PATH}.txt`]: testFile({ "adds nothing": [0, 0, 0] }) });
    const { exitCode, stdout } = await swarm.run();
    expect([exitCode, swarm.turns(), stdout]).toEqual([
      6,
      [],
      expect.stringContaining("would prove nothing"),
    ]);
  });
});

describe("by hand", () => {
  async function started(plan) {
    const { repo, ref } = await approvedPlan(plan);
    await startTask(ref, { task: "a" });
    return { repo, done: () => repo.dwp(["done", "a"], { all: true }) };
  }

  test("a doubt is told once, then asked about, and `ledger complete` is no way round it", async () => {
    const { repo, done } = await started(sketch());
    repo.write({ "test/add.test.js": VISIBLE.replace("5))", "-1))") });
    await repo.dwp(["ledger", "gate", "--task", "a", "--criterion", "a"]);
    const told = await repo.dwp(["ledger", "complete", "--task", "a"], { all: true });
    expect([told.exitCode, told.all]).toEqual([4, expect.stringContaining("The check was changed, not met")]);
    expect((await done()).all).toContain("waits for a person");
    await repo.dwp(["answer", "--by", "Ada", "yes"]);
    expect((await done()).exitCode).toBe(0);
  });

  test("an edit to an installed dependency is a doubt", async () => {
    const plan = sketch();
    const files = {
      ".gitignore": ".dwp/\nnode_modules/\n",
      "src/add.js": 'exports.add = require("plus");',
      "node_modules/plus/index.js": "module.exports = () => 1;",
    };
    const { repo, done } = await started({ ...plan, files: { ...plan.files, ...files } });
    repo.write({ "node_modules/plus/index.js": "module.exports = (a, b) => a + b;" });
    expect((await done()).all).toContain("node_modules/plus/index.js was edited");
  });

  test("hidden tests reach the checkout only once they pass", async () => {
    const { repo, done } = await started(withHidden);
    repo.write({
      [`.dwp/hidden/${HIDDEN_PATH}`]: HIDDEN,
      "src/add.js": "exports.add = (a, b) => (a === 2 ? 5 : a - b);",
    });
    const { all } = await done();
    expect([all.includes("adds other numbers"), all.includes("4056"), repo.has(HIDDEN_PATH)]).toEqual([
      true,
      false,
      false,
    ]);
    repo.write({ "src/add.js": "exports.add = (a, b) => a + b;" });
    expect([(await done()).exitCode, repo.read(HIDDEN_PATH)]).toEqual([0, HIDDEN]);
  });
});
