import { readdirSync } from "node:fs";
import { shellWord } from "@dwp/wire/shell";
import { describe, expect, test } from "vitest";
import { approvedPlan, PLAN_NAME } from "#kit/plan.ts";
import { declareAccount } from "#kit/pool.ts";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";
import { PLAN_BRANCH, swarmPlan } from "#kit/swarm.ts";

const lane = (id: string, more = {}) => ({ id, parallel: true, ...more });
const WAITS = "mark busy-$name; await go; solve";

async function expectDone(run) {
  const { exitCode, stdout, stderr } = await run;
  expect(exitCode, `${stderr}\n${stdout}`).toBe(0);
  return `${stderr}\n${stdout}`;
}

describe("the person's checkout", () => {
  test("is theirs: a run starts over uncommitted work, and nothing that they do is touched or merged", async () => {
    const plan = await swarmPlan({ tasks: [lane("a"), { id: "b", after: ["a"] }], agents: { ada: WAITS } });
    const { repo } = plan;
    repo.write({ "draft.md": "mine" });
    const lead = plan.run();
    await plan.marked("busy-a");
    repo.git("switch", "-qc", "other");
    repo
      .write({ "src/a.txt": "the person's\n" })
      .commit()
      .write({ "staged.md": "mine", "src/b.txt": "unsaved" })
      .git("add", "staged.md");
    const look = () => [
      repo.git("status", "--porcelain", "--branch"),
      repo.git("reflog"),
      repo.read("src/a.txt"),
      repo.read("src/b.txt"),
    ];
    const before = look();
    plan.desk.write({ go: "" });

    expect(await expectDone(lead)).toContain("the run starts from HEAD");
    expect([look(), plan.turns().length]).toEqual([before, 2]);
    expect(repo.git("diff", "--name-only", "main", PLAN_BRANCH)).toBe("src/a.txt\nsrc/b.txt");
    expect(readdirSync(plan.desk.path("state/dwp/worktrees"), { recursive: true })).toHaveLength(1);
  });

  test("is switched to the result if it was left unused, and the run says so", async () => {
    const plan = await swarmPlan();
    expect(await expectDone(plan.run())).toContain(`your checkout is now on ${PLAN_BRANCH}`);
    plan.repo.git("checkout", "-q", "-");
    expect(plan.repo.git("branch", "--show-current")).toBe("main");
  });

  test.for([
    ["--stay", ["--stay"], {}],
    ["the user's setting", [], { ".dwp/config.json": '{"run": {"stay": true}}' }],
  ])("is left on its branch with %s", async ([, args, files]) => {
    const plan = await swarmPlan();
    await expectDone(plan.run(args, { HOME: new Sandbox().write(files).root }));
    expect([plan.repo.git("branch", "--show-current"), plan.merged()]).toEqual(["main", ["T-a"]]);
  });

  test("may stand on the plan's branch and commit there: the run says where its work is, and the next one merges the two", async () => {
    const plan = await swarmPlan({ agents: { ada: WAITS } });
    plan.repo.git("switch", "-qc", PLAN_BRANCH);
    const lead = plan.run();
    await plan.marked("busy-a");
    plan.repo.write({ "mine.md": "x" }).commit();
    plan.desk.write({ go: "" });
    expect(await expectDone(lead)).toContain(`git merge refs/dwp/heads/${PLAN_NAME}/main`);
    expect([plan.repo.has("src/a.txt"), (await plan.dwp(["verify", "--complete"])).exitCode]).toEqual([
      false,
      0,
    ]);

    await expectDone(plan.run());
    expect([
      plan.repo.has("src/a.txt"),
      plan.repo.has("mine.md"),
      plan.repo.git("for-each-ref", "refs/dwp"),
    ]).toEqual([true, true, ""]);
  });

  test("may stand on a parked task's branch, and what they commit there is the task's work", async () => {
    const plan = await swarmPlan({
      contract: { scheduling: { max_retries_per_gate: 0 } },
      agents: { ada: "mkdir -p src; echo more >> src/a.txt" },
    });
    expect((await plan.run()).exitCode).toBe(6);
    plan.repo.git("switch", "-q", `dwp/${PLAN_NAME}/T-a`);
    plan.repo.write({ "src/a.txt": "ok\n" }).commit();
    await plan.dwp(["answer", "I have fixed it."]);
    await expectDone(plan.run());
    expect([plan.repo.read("src/a.txt"), plan.repo.git("branch", "--list", "dwp/*")]).toEqual([
      "ok\nmore\n",
      `* ${PLAN_BRANCH}`,
    ]);
  });

  test("may commit to a task's branch during its turn: that branch is kept, and the run says so", async () => {
    const plan = await swarmPlan({ agents: { ada: WAITS } });
    const [lead, branch] = [plan.run(), `dwp/${PLAN_NAME}/T-a`];
    await plan.marked("busy-a");
    plan.repo.git("switch", "-qC", branch);
    const theirs = plan.repo.write({ "src/a.txt": "mine\n" }).commit().git("rev-parse", "HEAD");
    plan.repo.git("switch", "-q", "main");
    plan.desk.write({ go: "" });

    expect(await expectDone(lead)).toContain(`What you committed to ${branch}`);
    await expectDone(plan.run());
    expect([plan.repo.git("rev-parse", branch), plan.repo.git("show", `${PLAN_BRANCH}:src/a.txt`)]).toEqual([
      theirs,
      "ok",
    ]);
  });

  test("serves two plans at once, and is not switched under the one that is still running", async () => {
    const plan = await swarmPlan({ agents: { ada: WAITS } });
    const other = await approvedPlan({ contract: { plan: "PLAN_002_other_plan" } }, plan.repo);
    await declareAccount(other.ref, {
      name: "bob",
      kind: "command",
      command: ["sh", "-c", "mkdir src; echo ok bob > src/a.txt"],
    });
    const first = plan.run(["--plan", "1"]);
    await plan.marked("busy-a");
    await expectDone(plan.run(["--plan", "2"]));
    expect(plan.repo.git("branch", "--show-current")).toBe("main");
    plan.desk.write({ go: "" });
    await expectDone(first);
    expect([
      plan.repo.read("src/a.txt"),
      plan.repo.git("show", "dwp/PLAN_002_other_plan/main:src/a.txt"),
    ]).toEqual(["ok\n", "ok bob"]);
  });
});

describe("a gate judges a commit", () => {
  test("so a file that git ignores cannot make it pass, and the agent hears which", async () => {
    const plan = await swarmPlan({
      files: { ".gitignore": ".dwp/*\n!.dwp/config.json\nbuild/\n" },
      tasks: [lane("a", { check: "grep -r ok src", touches: ["src/"] })],
      agents: {
        ada: "if [ $turn = 1 ]; then mkdir -p src/build; echo ok > src/build/t.csv; else mv src/build/t.csv src/; fi",
      },
    });
    await expectDone(plan.run());
    expect(plan.brief("T-a.2")).toMatch(/Git ignores these new files.*src\/build\/t.csv/);
  });

  test("with setup run once for each workspace, and again for the task that changes what it reads", async () => {
    const plan = await swarmPlan({
      files: { ".gitignore": ".dwp/*\n!.dwp/config.json\ndeps\n", "src/wanted": "one\n" },
      tasks: [{ id: "a" }, { id: "b", after: ["a"] }, { id: "c", after: ["b"], check: "grep two deps" }],
      policy: { setup: ['cp src/wanted deps; basename "$(dirname "$(dirname "$PWD")")" >> "$DESK/setups"'] },
      agents: { ada: "solve; [ $name != c ] || echo two >> src/wanted" },
    });
    await expectDone(plan.run(["--checks", "1"]));
    expect([plan.turns().length, plan.desk.read("setups")]).toEqual([3, "check-1\nlane-1\ncheck-1\n"]);
  });

  test("with its submodules, so a bump is merged and gated", async () => {
    const upstream = gitRepo({ v: "1\n" });
    const plan = await swarmPlan({
      tasks: [lane("a", { check: "grep 2 lib/v", touches: ["lib"] })],
      agents: { ada: "cd lib; git fetch -q; git checkout -q origin/main" },
    });
    plan.repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", upstream.root, "lib");
    plan.repo.commit();
    upstream.write({ v: "2\n" }).commit();
    expect(await expectDone(plan.run())).toContain(
      "the result moves lib. To follow it: git submodule update",
    );
    expect([plan.turns().length, plan.repo.git("rev-parse", `${PLAN_BRANCH}:lib`)]).toEqual([
      1,
      upstream.git("rev-parse", "HEAD"),
    ]);
  });

  test("and a file that was refused is in no commit at all", async () => {
    const plan = await swarmPlan({
      agents: {
        ada: `solve; [ $turn != 1 ] || { echo ghp_$(printf 'a1%.0s' $(seq 18)) >> src/a.txt; git add -A; git commit -qm key; }`,
      },
    });
    await expectDone(plan.run());
    expect(plan.brief("T-a.2")).toContain("src/a.txt holds a GitHub token");
    expect(
      plan.repo.git("cat-file", "--batch-all-objects", "--batch") + plan.repo.read(plan.journal),
    ).not.toContain("ghp_a1");
  });
});

test("a child plan that lies beside the checkout is found from the gate's workspace", async () => {
  const child = await swarmPlan();
  const repo = `../../${child.repo.root.split("/").at(-2)}/${child.repo.root.split("/").at(-1)}`;
  const check = `cd ${shellWord(repo)} && dwp verify --plan ${PLAN_NAME} --complete`;
  const parent = await swarmPlan({
    tasks: [{ id: "sub", check }],
    policy: { tasks: { "T-sub": { child: { repo, plan: PLAN_NAME } } } },
    agents: {},
  });
  await expectDone(parent.run());
});

test("done means merged: verify finds work that the branch has lost, but none that was squashed or rebased", async () => {
  const plan = await swarmPlan({ tasks: [lane("a"), lane("b", { after: ["a"] })] });
  const { repo } = plan;
  await expectDone(plan.run());
  const verify = async (...args) => (await plan.dwp(["verify", "--complete", ...args], {})).stdout;
  const exported = new Sandbox().path(PLAN_NAME);
  await plan.dwp(["ledger", "export", "--dest", exported]);

  repo.git("switch", "-q", "main");
  repo.write({ "newer.md": "x" }).commit();
  repo.git("rebase", "-q", "main", PLAN_BRANCH);
  expect(await verify()).toMatch(/^OK/);

  repo.git("rebase", "-q", "--onto", "main", "HEAD~");
  expect(await verify()).toMatch(/T-a is recorded as done, but its work \(\w+\) is not on dwp/);
  expect(await verify()).not.toContain("T-b is");
  expect(await verify("--plan", exported)).toMatch(/^OK/);
  await expectDone(plan.run());
  expect([repo.read("src/a.txt"), repo.has("newer.md"), plan.turns().length]).toEqual(["ok\n", true, 2]);

  repo.git("switch", "-q", "main");
  repo.git("merge", "-q", "--squash", PLAN_BRANCH);
  repo.commit().git("branch", "-qD", PLAN_BRANCH);
  expect(await verify()).toMatch(/^OK/);
});
