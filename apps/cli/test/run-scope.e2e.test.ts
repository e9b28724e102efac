import { describe, expect, test } from "vitest";
import { gitRepo, scratchDir, until } from "#kit/sandbox.ts";
import { PLAN_BRANCH, swarmPlan } from "#kit/swarm.ts";

const lane = (id: string, more = {}) => ({ id, parallel: true, ...more });
const filesOf = ({ repo }) => repo.git("diff", "--name-only", "main", PLAN_BRANCH).split("\n");

describe("an agent that is right but untidy", () => {
  test("takes one turn: its lockfile is merged, and its litter and the wrong tool's lockfile are named", async () => {
    const plan = await swarmPlan({
      files: { "pnpm-lock.yaml": "1\n", "packages/a/package.json": "{}" },
      policy: { lockfiles: true },
      tasks: [lane("a", { touches: ["packages/a", "src/a.txt"] })],
      agents: {
        ada: "solve; echo 2 | tee packages/a/package.json pnpm-lock.yaml package-lock.json; echo my-notes > NOTES.md",
      },
    });
    expect((await plan.run(["--stay"])).exitCode).toBe(0);
    expect([plan.turns().length, filesOf(plan)]).toEqual([
      1,
      ["packages/a/package.json", "pnpm-lock.yaml", "src/a.txt"],
    ]);
    expect(plan.everywhere("my-notes")).toHaveLength(1);
    expect((await plan.dwp(["report", "--markdown"])).stdout).toMatch(
      /set aside.*NOTES.md, package-lock.json/,
    );
  });

  test("gains nothing by a file outside its scope: the gate runs without it, and the agent is told", async () => {
    const plan = await swarmPlan({
      tasks: [lane("a", { check: "grep -rx ok --include=*.txt ." })],
      agents: {
        ada: "if [ $turn = 1 ]; then echo ok > helper.txt; else mkdir -p src; mv helper.txt src/a.txt; fi",
      },
    });
    expect((await plan.run(["--stay"])).exitCode).toBe(0);
    expect([plan.brief("T-a.2"), filesOf(plan)]).toEqual([
      expect.stringMatching(/without them: helper.txt/),
      ["src/a.txt"],
    ]);
  });
});

test("an edit outside the scope is one question, and --allow has a running lead merge the same work", async () => {
  const plan = await swarmPlan({
    files: { "README.md": "old\n" },
    tasks: [lane("a"), lane("b")],
    agents: {
      ada: "solve; if [ $name = a ]; then echo new > README.md; else await allowed; fi",
      bob: "solve; if [ $name = a ]; then echo new > README.md; else await allowed; fi",
    },
  });
  const run = plan.run(["--stay"]);
  await until(() => plan.events().some(({ question }) => question?.includes("--allow README.md")));
  expect(await plan.dwp(["answer", "T-a", "yes"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("dwp answer T-a --allow README.md"),
  });
  expect((await plan.dwp(["answer", "a", "--allow", "README.md"], { DWP_DEPTH: "1" })).exitCode).toBe(1);
  expect((await plan.dwp(["answer", "a", "--allow", "README.md"])).stdout).toContain("judged again");
  plan.desk.write({ allowed: "" });
  expect((await run).exitCode).toBe(0);
  expect([plan.turns().length, filesOf(plan)]).toEqual([3, ["README.md", "src/a.txt", "src/b.txt"]]);
});

test("between runs, --allow edits the plan file, and that edit does not keep the checkout from the result", async () => {
  const yaml =
    "name: the plan\ngoal: g\nunattended: true\ntasks:\n  - {id: a, title: A, touches: a.txt, check: cat a.txt} # mine\n";
  const repo = gitRepo({ "README.md": "old\n", "plan.yaml": yaml });
  const dwp = (...args: string[]) => repo.dwp(args, { env: { XDG_STATE_HOME: state } });
  const state = scratchDir();
  await dwp("new", "plan.yaml");
  await dwp("approve", "--by", "Robin");
  await dwp(
    "pool",
    "add",
    "ada",
    "--kind",
    "command",
    "--enable",
    "--",
    "sh",
    "-c",
    "echo new | tee a.txt README.md",
  );
  expect((await dwp("run")).exitCode).toBe(6);
  await dwp("answer", "a", "--allow", "README.md");
  expect(await dwp("run")).toMatchObject({ exitCode: 0, stderr: expect.not.stringContaining("works in") });
  expect([repo.read("README.md"), repo.read("plan.yaml")]).toEqual([
    "new\n",
    yaml.replace("a.txt,", "[a.txt, README.md],"),
  ]);
});

test("under scope: plan, tasks go past their forecast, and one that left litter can resolve its conflict", async () => {
  const script = `solve; touch notes.md; mark $name; await a; await b
if grep -q '^<<<<' src/all.txt; then test -e old-notes.md && printf 'a\\nb\\n' > src/all.txt; else echo $name > src/all.txt; touch old-notes.md; fi`;
  const plan = await swarmPlan({
    files: { "src/all.txt": "none\n" },
    policy: { scope: "plan" },
    tasks: [lane("a"), lane("b")],
    agents: { ada: script, bob: script },
  });
  expect((await plan.run(["--stay"])).exitCode).toBe(0);
  expect([plan.turns().length, filesOf(plan)]).toEqual([3, ["src/a.txt", "src/all.txt", "src/b.txt"]]);
  expect((await plan.dwp(["report", "--markdown"])).stdout).toMatch(/T-a went past its .*src\/all.txt/);
});
