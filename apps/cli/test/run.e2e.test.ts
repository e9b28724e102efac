import { shellWord } from "@dwp/wire/shell";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { draftContract, PLAN_NAME } from "#kit/plan.ts";
import { CLI, until } from "#kit/sandbox.ts";
import { PLAN_BRANCH, swarmPlan } from "#kit/swarm.ts";

const lane = (id: string, more = {}) => ({ id, parallel: true, ...more });
const withoutGrant = (grant: string) => ({
  permissions: {
    granted: draftContract().permissions.granted.filter((one) => one !== grant),
    not_granted: [],
  },
});

describe("the loop", () => {
  test("lanes work beside each other, the rest in place, and only the plan's branch gains the work", async () => {
    const plan = await swarmPlan({
      tasks: [lane("a"), lane("b"), { id: "c", after: ["a", "b"] }],
      agents: {
        ada: 'mark "$name"; await a; await b; [ "$name" != c ] || cat src/a.txt src/b.txt || exit 1; solve',
      },
    });
    const main = plan.repo.git("rev-parse", "main");
    const { exitCode, stdout, stderr } = await plan.run();

    expect({ exitCode, stderr }).toMatchObject({ exitCode: 0 });
    expect(stdout).toContain("Done and verified");
    expect(stdout).toContain("REVIEW: missing");
    expect(stderr).not.toContain("\x1b");
    expect(plan.turns().sort()).toEqual(["T-a.1 ada lane", "T-b.1 ada lane", "T-c.1 ada in_place"]);
    expect(plan.merged().sort()).toEqual(["T-a", "T-b", "T-c"]);
    expect(plan.statements("check-tried").map(({ failed }) => failed)).toEqual([true, true, true]);
    expect(plan.brief("T-a.1")).toContain("## How it is judged");
    expect(plan.repo.git("rev-parse", "main")).toBe(main);
    expect(plan.repo.git("status", "--porcelain", "--branch")).toBe(`## ${PLAN_BRANCH}`);
    expect(plan.repo.git("branch", "--format=%(refname:short)").split("\n")).toEqual([PLAN_BRANCH, "main"]);
    expect(plan.repo.git("worktree", "list").split("\n")).toHaveLength(1);
    expect(plan.statements("succession").map(({ via }) => via)).toEqual(["claim", "release"]);

    expect((await plan.run()).exitCode).toBe(0);
    expect((await plan.run(["--standby"])).exitCode).toBe(0);
    expect(plan.turns()).toHaveLength(3);
  });

  test("a failing gate sends the agent back with the log's tail, and its work never reaches the branch meanwhile", async () => {
    const plan = await swarmPlan({
      tasks: [lane("a", { check: "grep ok src/a.txt || { echo wanted-the-word; exit 1; }" })],
      agents: {
        ada: `mkdir -p src; if [ $turn = 1 ]; then echo bad > src/a.txt; else
          grep bad src/a.txt && ! git cat-file -e ${PLAN_BRANCH}:src/a.txt && solve; fi`,
      },
    });
    expect((await plan.run()).exitCode).toBe(0);
    expect(plan.turns()).toEqual(["T-a.1 ada lane", "T-a.2 ada lane"]);
    expect(plan.brief("T-a.2")).toMatch(/The last turn.*Why the task came back[^#]*wanted-the-word/s);
    expect(plan.merged()).toEqual(["T-a"]);
  });

  test("past the retry cap only the task's own chain parks, and an answer resumes it word for word", async () => {
    const plan = await swarmPlan({
      tasks: [{ id: "a" }, { id: "b", after: ["a"] }, lane("c")],
      contract: { scheduling: { max_retries_per_gate: 1 } },
      agents: {
        ada: 'if [ $name = a ] && [ $turn -lt 3 ]; then mkdir -p src; echo "try $turn" >> src/a.txt; else solve; fi',
      },
    });
    const parked = await plan.run();
    expect(parked.exitCode).toBe(6);
    expect(parked.stdout).toMatch(/C4 T-a .*AC-a fails.*dwp answer --seq/s);
    expect(plan.merged()).toEqual(["T-c"]);
    expect(plan.repo.has("src/a.txt")).toBe(false);
    expect(plan.repo.git("show", `dwp/${PLAN_NAME}/T-a:src/a.txt`)).toBe("try 1\ntry 2");

    expect((await plan.run()).exitCode).toBe(6);
    expect(plan.open().records.escalations.size).toBe(1);
    expect(plan.turns()).toHaveLength(3);

    await plan.dwp(["answer", "Write  `ok`,\nnothing else."]);
    expect((await plan.run()).exitCode).toBe(0);
    expect(plan.brief("T-a.3")).toContain("Write  `ok`,\nnothing else.");
  });

  test("a task whose lane failed runs in place, with the lane's edits", async () => {
    const plan = await swarmPlan({
      tasks: [lane("a")],
      agents: {
        ada: "mkdir -p src; if [ $place = lane ]; then echo half > src/a.txt; exit 1; fi; grep half src/a.txt && solve",
      },
    });
    expect((await plan.run()).exitCode).toBe(0);
    expect(plan.turns()).toEqual(["T-a.1 ada lane", "T-a.2 ada in_place"]);
  });

  test("without the grant to delegate, everything runs in place", async () => {
    const plan = await swarmPlan({ tasks: [lane("a")], contract: withoutGrant("agent_delegation") });
    expect((await plan.run()).exitCode).toBe(0);
    expect(plan.turns()).toEqual(["T-a.1 ada in_place"]);
    expect(plan.events().filter(({ type }) => type === "delegation")).toEqual([]);
  });

  test("a task that later work broke is reopened", async () => {
    const plan = await swarmPlan({
      tasks: [{ id: "a" }, { id: "b", after: ["a"] }],
      agents: { ada: "solve; if [ $name = b ]; then echo no > src/a.txt; fi" },
    });
    expect((await plan.run()).exitCode).toBe(0);
    expect(plan.merged()).toEqual(["T-a", "T-b", "T-a"]);
    expect(plan.brief("T-a.2")).toContain("Later work broke AC-a");
  });

  test("an edit outside the scope is refused, and sent back", async () => {
    const plan = await swarmPlan({
      files: { "stray.txt": "old\n" },
      tasks: [lane("a")],
      agents: { ada: "solve; if [ $turn = 1 ]; then echo x > stray.txt; else echo old > stray.txt; fi" },
    });
    expect((await plan.run()).exitCode).toBe(0);
    expect(plan.brief("T-a.2")).toMatch(/outside the surface of T-a were changed: stray.txt/);
    expect(plan.repo.read("stray.txt")).toBe("old\n");
  });

  test("a conflict goes back to the agent, and markers that are left stop the merge", async () => {
    const plan = await swarmPlan({
      tasks: [lane("a"), lane("b")],
      policy: { tasks: { "T-a": { tests: ["src/shared.txt"] }, "T-b": { tests: ["src/shared.txt"] } } },
      agents: {
        ada: `solve; mark $name; await a; await b
          case $turn in 1) echo $name > src/shared.txt;; 3) echo both > src/shared.txt;; esac`,
      },
    });
    expect((await plan.run()).exitCode).toBe(0);
    const loser = plan.merged()[1];
    expect(plan.brief(`${loser}.2`)).toMatch(/Merge conflicts[^#]*src\/shared.txt/);
    expect(plan.brief(`${loser}.3`)).toContain("Conflict markers are left in src/shared.txt");
    expect(plan.repo.read("src/shared.txt")).toBe("both\n");
  });

  test("a control runs with the gate, and an invariant's check with the completion", async () => {
    const plan = await swarmPlan({
      files: { "test/a.sh": "grep ok src/a.txt\n" },
      tasks: [lane("a", { check: "sh test/a.sh", control: "regression" })],
      contract: { invariants: [{ id: "INV-tidy", statement: "Nothing is left to do." }] },
      policy: {
        tasks: { "T-a": { tests: ["test/a.sh"] } },
        invariants: { "INV-tidy": { check: "! grep -r TODO src" } },
      },
      agents: { ada: "solve; if [ $turn = 1 ]; then echo TODO >> src/a.txt; fi" },
    });
    expect((await plan.run()).exitCode).toBe(0);
    expect(plan.brief("T-a.2")).toContain("INV-tidy failed");
    expect(plan.events().findLast(({ type }) => type === "control_pair").verdict).toBe("discriminating");
  });

  test("sign-offs and unchecked invariants are listed first, asked for, and never invented", async () => {
    const plan = await swarmPlan({
      tasks: [lane("a", { evidence: ["asserted"] })],
      contract: { invariants: [{ id: "INV-kind", statement: "The wording is kind." }] },
    });
    const parked = await plan.run();
    expect(parked.exitCode).toBe(6);
    expect(parked.stderr).toMatch(/will need your sign-off of AC-a.*INV-kind has no check.*works in a lane/s);
    expect(parked.stdout).toMatch(/AC-a needs a sign-off.*Does INV-kind hold\?/s);
    expect(plan.merged()).toEqual([]);

    const [, invariant] = plan.open().records.escalations.keys();
    await plan.dwp(["answer", "--seq", String(invariant), "--by", "Zoë", "yes"]);
    expect((await plan.run()).exitCode).toBe(6);
    const note = plan.desk.write({ note: "I have read it.\n" }).path("note");
    await plan.dwp([
      "ledger",
      "signoff",
      "--criterion",
      "AC-a",
      "--authority",
      "Zoë",
      "--evidence-path",
      note,
      "--human-note",
      note,
    ]);
    expect((await plan.run()).exitCode).toBe(0);
    expect(plan.turns()).toHaveLength(1);
    expect(plan.events().find(({ statement }) => statement === "INV-kind: pass").actor).toEqual({
      kind: "human",
      identity: "Zoë",
    });
  });

  test("a budget that is used up parks the plan, with the refusal on record", async () => {
    const limits = [{ id: "usd", limit: 3, unit: "USD", enforcement: "enforced", metering_source: "host" }];
    const plan = await swarmPlan({
      tasks: [lane("a"), lane("b")],
      contract: { resource_envelope: { limits } },
      policy: { tasks: { "T-a": { cost: { usd: 2 } }, "T-b": { cost: { usd: 2 } } } },
    });
    const { exitCode, stdout } = await plan.run();
    expect(exitCode).toBe(6);
    expect(stdout).toMatch(/C1 .*budget for limit usd is short/);
    expect(plan.merged()).toHaveLength(1);
    expect(plan.events().some(({ type, stage }) => type === "refusal" && stage === "dispatch")).toBe(true);
  });

  test("a packet that only a person can sort out blocks that task alone", async () => {
    const script = "solve; [ $name = b ] || { rm -rf .git; exit 75; }";
    const plan = await swarmPlan({
      tasks: [lane("a"), lane("b")],
      agents: { ada: script, bob: script },
    });
    const { exitCode, stdout } = await plan.run();
    expect([exitCode, plan.merged()]).toEqual([6, ["T-b"]]);
    expect(stdout).toMatch(/C5 T-a .*not in a git checkout/);
    expect(plan.repo.git("show", `dwp/${PLAN_NAME}/T-a:src/a.txt`)).toBe("ok");
  });

  test("the locks of an agent that was killed inside git do not keep its work from being saved", async () => {
    const plan = await swarmPlan({
      agents: {
        ada: "[ $turn = 1 ] || exit 0; solve; touch .git/index.lock .git/HEAD.lock; kill -9 $$",
      },
    });
    expect([(await plan.run()).exitCode, plan.merged()]).toEqual([0, ["T-a"]]);
  });

  test("what an agent commits to the plan's branch in its workspace is judged like any work", async () => {
    const plan = await swarmPlan({
      contract: { scheduling: { max_retries_per_gate: 0 } },
      files: { "stray.txt": "old\n" },
      agents: { ada: `git checkout -q ${PLAN_BRANCH}; echo x > stray.txt; git add -A; git commit -qm mine` },
    });
    const { exitCode, stdout } = await plan.run();
    expect(exitCode).toBe(6);
    expect(stdout).toMatch(/stray.txt.*dwp answer T-a --allow stray.txt/s);
    expect(plan.repo.git("rev-parse", PLAN_BRANCH)).toBe(plan.repo.git("rev-parse", "main"));
    expect(plan.repo.git("log", "--all", "--not", "main", "--format=%h", "--", "stray.txt")).toBe("");
    expect(plan.repo.read(`${/still in (.*)\./.exec(stdout)[1]}/stray.txt`)).toBe("x\n");
  });

  test("an agent that commits everything cannot make a switch of branches delete the plan's records", async () => {
    const plan = await swarmPlan({
      files: { ".gitignore": "" },
      agents: { ada: "solve; git add -A; git commit -qm everything" },
    });
    const { exitCode, stderr } = await plan.run();
    expect({ exitCode, stderr }).toMatchObject({ exitCode: 0 });
    expect(plan.repo.git("ls-files", ".dwp/plans")).toBe("");
  });

  test("the person's own commits to the branch, while a task is parked, are not held against its agent", async () => {
    const plan = await swarmPlan({
      tasks: [lane("a")],
      agents: {
        ada: "if [ $turn = 1 ]; then dwp escalate --class C5 --question 'The tool is missing.'; else test -f tool && solve; fi",
      },
    });
    expect((await plan.run()).exitCode).toBe(6);
    plan.repo.write({ tool: "here\n" }).commit();
    await plan.dwp(["answer", "It is there now."]);
    const { exitCode, stderr } = await plan.run();
    expect({ exitCode, stderr }).toMatchObject({ exitCode: 0 });
  });
});

test.skipIf(process.platform !== "linux")(
  "a terminal gets a live view, which an agent's words cannot steer",
  async () => {
    const plan = await swarmPlan({
      tasks: [lane("a")],
      agents: {
        ada: String.raw`dwp message notify lead "$(printf 'done \033]0;pwned\007')"; await seen; solve`,
      },
    });
    const command = `${shellWord(process.execPath)} ${shellWord(CLI)} run`;
    const env = { ...plan.env, TERM: "xterm" };
    const run = execa("script", ["-qec", command, "/dev/null"], {
      cwd: plan.repo.root,
      env,
      stdin: "ignore",
    });
    let screen = "";
    run.stdout.on("data", (chunk) => {
      screen += chunk;
    });
    await until(() =>
      /tasks .*1 in progress\s+capacity +ada unknown\s+T-a +\d:\d\d +works in a lane +ada/.test(screen),
    );
    plan.desk.write({ seen: "" });
    const { stdout } = await run;
    expect(stdout).toContain("\\u001b]0;pwned");
    expect(stdout).not.toContain("\x1b]0;");
  },
);

describe("before the first launch", () => {
  test("every obstacle is named at once, and nothing changes", async () => {
    const plan = await swarmPlan({ agents: {}, contract: withoutGrant("git_operations") });
    plan.repo.git("branch", "dwp");
    const before = plan.events();
    const { exitCode, stderr } = await plan.run();
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/does not grant git_operations.*dwp pool add.*git branch -m dwp/s);
    expect(plan.events()).toEqual(before);
    expect(plan.repo.git("branch", "--show-current")).toBe("main");
  });

  test("a branch named dwp is found to be in the way", async () => {
    const plan = await swarmPlan();
    plan.repo.git("branch", "dwp");
    expect((await plan.run(["--dry-run"])).stderr).toContain("git branch -m dwp");
  });

  test("commits that a resumed run will not see are pointed out", async () => {
    const plan = await swarmPlan();
    plan.repo.git("branch", PLAN_BRANCH);
    plan.repo.write({ "notes.txt": "mine" }).commit();
    expect((await plan.run(["--dry-run"])).stdout).toContain("without your newer commits");
  });

  test("a setup that fails stops the run before any agent starts", async () => {
    const plan = await swarmPlan({ tasks: [lane("a")], policy: { setup: ["echo no-compiler; exit 3"] } });
    const { exitCode, stderr } = await plan.run();
    expect(exitCode).toBe(1);
    expect(stderr).toContain("no-compiler");
    expect(plan.turns()).toEqual([]);
  });

  test("a dry run says who would do what, and writes nothing", async () => {
    const plan = await swarmPlan({
      tasks: [lane("a"), lane("b"), { id: "c", after: ["a"] }],
      agents: { ada: "", bob: "", own: "", eve: { script: "", role: "reviewer" } },
    });
    const before = plan.events();
    const { stdout } = await plan.run(["--dry-run", "--account", "own", "--json"]);
    expect(JSON.parse(stdout).assignments).toEqual([
      { task: "T-a", wave: 1, place: "lane", account: "ada", reviewer: "eve" },
      { task: "T-b", wave: 1, place: "lane", account: "bob", reviewer: "eve" },
      { task: "T-c", wave: 2, place: "in_place", account: "own", reviewer: "eve" },
    ]);
    expect(plan.events()).toEqual(before);
  });

  test.each([
    [["--lanes", "33"], {}, 2, "1 to 32 lanes"],
    [["--horizon", "soon"], {}, 2, "length of time"],
    [["--account", "nobody"], {}, 1, "nobody"],
    [[], { DWP_DEPTH: "1" }, 1, "may not lead"],
  ])("%j is refused", async (args, env, code, words) => {
    const { exitCode, stderr } = await (await swarmPlan()).run(args, env);
    expect(exitCode).toBe(code);
    expect(stderr).toContain(words);
  });
});
