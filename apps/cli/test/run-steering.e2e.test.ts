import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { gitRepo, Sandbox, until } from "#kit/sandbox.ts";
import { PLAN_BRANCH, swarmPlan } from "#kit/swarm.ts";

const lane = (id: string, more = {}) => ({ id, parallel: true, ...more });
const turnsOf = (plan) =>
  plan
    .turns()
    .map((line) => line.split(" ")[0])
    .sort();
const DRAFTS = "mkdir -p src; echo $turn >> src/$name.txt; mark $DWP_PANE";

test("a running plan is told, has a task stopped and resumed, and has a done task sent back", async () => {
  const script = `${DRAFTS}; case $DWP_PANE in T-a.1|T-b.1) await never;; T-b.2) await last;; esac; echo ok >> src/$name.txt`;
  const plan = await swarmPlan({
    tasks: [lane("a"), lane("b"), lane("c", { after: ["a"] }), lane("d")],
    agents: {
      ada: `[ $name = d ] && await last; ${script}`,
      bob: `[ $name = d ] && await last; ${script}`,
      cy: `[ $name = d ] && await last; ${script}`,
    },
  });
  const run = plan.run(["--stay"]);
  const timesDone = (id: string) => plan.statements("done").filter(({ task }) => task === id).length;
  await Promise.all([plan.marked("T-a.1"), plan.marked("T-b.1")]);

  await plan.dwp(["stop", "b", "--now"]);
  await plan.dwp(["tell", "a", "Use `tabs`.", "--now", "--by", "Robin"]);
  await until(() => timesDone("T-c") === 1);
  expect(plan.brief("T-a.2")).toMatch(/From the person \(Robin\).*Use `tabs`\./s);
  expect([turnsOf(plan), (await plan.dwp(["tell", "a", "More."])).exitCode]).toEqual([
    ["T-a.1", "T-a.2", "T-b.1", "T-c.1", "T-d.1"],
    1,
  ]);

  await plan.dwp(["redo", "b"]);
  expect((await plan.dwp(["redo", "a", "Say it twice."])).stdout).toContain("checked again: T-c");
  plan.desk.write({ last: "" });
  expect((await run).exitCode).toBe(0);
  expect(plan.brief("T-a.3")).toMatch(/Use `tabs`.*Say it twice/s);
  expect([timesDone("T-a"), timesDone("T-c"), turnsOf(plan).includes("T-c.2")]).toEqual([2, 2, false]);
  const result = (name: string) => plan.repo.git("show", `${PLAN_BRANCH}:src/${name}.txt`).split("\n");
  expect([result("a"), result("b")]).toEqual([
    ["1", "2", "ok", "3", "ok"],
    ["1", "2", "ok"],
  ]);
});

test("stop lets a turn finish and --now does not; either parks the run, and the next run goes on", async () => {
  const plan = await swarmPlan({ agents: { ada: `${DRAFTS}; await go.$turn; echo ok >> src/a.txt` } });
  const first = plan.run(["--stay"]);
  await plan.marked("T-a.1");
  await plan.dwp(["stop", "--now", "--by", "Robin"]);
  expect(await first).toMatchObject({
    exitCode: 6,
    stdout: expect.stringContaining("Robin stopped the run"),
  });

  const second = plan.run(["--stay"]);
  await plan.marked("T-a.2");
  await plan.dwp(["stop"]);
  plan.desk.write({ "go.2": "" });
  expect([(await second).exitCode, plan.merged()]).toEqual([6, []]);

  expect([(await plan.run(["--stay"])).exitCode, turnsOf(plan)]).toEqual([0, ["T-a.1", "T-a.2"]]);
  expect(plan.repo.git("show", `${PLAN_BRANCH}:src/a.txt`)).toBe("1\n2\nok");
});

test("between runs, redo sends a done task back, and a dependant that this breaks goes back too", async () => {
  const plan = await swarmPlan({
    tasks: [{ id: "a" }, { id: "b", after: ["a"] }],
    agents: { ada: "solve; if [ $DWP_PANE = T-a.2 ]; then echo no > src/b.txt; fi" },
  });
  await plan.run();
  await plan.dwp(["redo", "a", "Once more."]);
  expect((await plan.dwp(["verify", "--complete"])).exitCode).not.toBe(0);
  expect([(await plan.run()).exitCode, turnsOf(plan)]).toEqual([0, ["T-a.1", "T-a.2", "T-b.1", "T-b.2"]]);
});

test("by hand, redo opens a done task again until its check has run again", async () => {
  const { repo } = await approvedPlan();
  await repo.dwp(["start", "a"]);
  await repo.write({ "src/a.txt": "ok" }).dwp(["done", "a"]);
  await repo.dwp(["redo", "a", "Once more."]);
  expect((await repo.dwp(["next"])).stdout).toMatch(/Told +Once more\./);
  expect((await repo.dwp(["show", "a"])).stdout).toContain("(not run since the task was started again)");
  expect((await repo.dwp(["ledger", "complete", "--task", "T-a"])).exitCode).not.toBe(0);
  expect((await repo.dwp(["done", "a"])).exitCode).toBe(0);
});

test("an amendment to a running plan asks for no second run", async () => {
  const yaml = "name: p\ngoal: g\nunattended: true\ntasks:\n  - {id: a, title: A, check: cat a.txt}\n";
  const [repo, desk] = [gitRepo({ "plan.yaml": yaml }), new Sandbox()];
  const dwp = (...args: string[]) => repo.dwp(args, { env: { XDG_STATE_HOME: desk.path("state") } });
  const agent = 'touch "$0/busy"; until test -e "$0/go"; do sleep 0.1; done; echo a > a.txt';
  await dwp("new", "plan.yaml");
  await dwp("approve", "--by", "Robin");
  await dwp("pool", "add", "ada", "--kind", "command", "--enable", "--", "sh", "-c", agent, desk.root);
  const run = dwp("run");
  await until(() => existsSync(desk.path("busy")));
  repo.write({ "plan.yaml": `${yaml}context: Use tabs.\n` });
  const { stdout } = await dwp("approve", "--by", "Robin");
  desk.write({ go: "" });
  expect((await run).exitCode).toBe(0);
  expect(stdout).toMatch(/Amended .*\nNext: the run takes it from here/);
});
