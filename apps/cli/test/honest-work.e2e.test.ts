/* Plans as people write them, and input as it really comes, through the built CLI. */
import { existsSync, openSync } from "node:fs";
import { expect, test } from "vitest";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";

async function approved(repo, cwd = repo.root) {
  const drafted = await repo.dwp(["new", "plan.yaml"], { cwd, reject: true });
  await repo.dwp(["approve", "--by", "Ada"], { reject: true });
  return drafted;
}

async function withAgent(repo, script) {
  const agent = new Sandbox().write({ "agent.sh": `cat > "$(dirname "$0")/brief"\n${script}` });
  await repo.dwp(
    ["pool", "add", "bot", "--kind", "command", "--enable", "--", "bash", agent.path("agent.sh")],
    { reject: true },
  );
  return agent;
}

const IN_A_PACKAGE = {
  "value.txt": "root\n",
  "svc/api/.gitignore": "made\n",
  "svc/api/value.txt": "1\n",
  "svc/api/tools/activate": "WANTED=2",
  "svc/api/plan.yaml": `name: p
goal: g
unattended: true
setup: source tools/activate && touch made
suite: test -f tools/activate
tasks:
  - id: a
    title: t
    touches: value.txt
    checks:
      - run: source tools/activate && grep $WANTED value.txt
        control: regression
      - { run: 'grep -q $WANTED ../value.txt', cwd: tools, env: { WANTED: 2 } }
`,
};

test("a plan made in a package works from there by hand", async () => {
  const repo = gitRepo(IN_A_PACKAGE);
  const cwd = repo.path("svc/api");
  expect((await approved(repo, cwd)).stdout).toContain("Its paths and commands start from svc/api/.");
  expect((await repo.dwp(["start", "a"], { cwd })).stdout).toContain(
    "$ cd svc/api/tools && export WANTED=2 && grep",
  );
  repo.write({ "svc/api/value.txt": "2\n" });
  expect(await repo.dwp(["done", "a"], { cwd })).toMatchObject({
    exitCode: 0,
    stderr: expect.not.stringContaining("WARNING"),
  });
});

test("and under dwp run, whose agent is told where each check runs", async () => {
  const repo = gitRepo(IN_A_PACKAGE);
  const cwd = repo.path("svc/api");
  await approved(repo, cwd);
  const agent = await withAgent(repo, "test -f svc/api/made && echo 2 > svc/api/value.txt");
  expect(await repo.dwp(["run"], { cwd })).toMatchObject({ exitCode: 0 });
  expect(repo.git("show", "dwp/PLAN_001_p_plan/main:svc/api/value.txt")).toBe("2");
  expect(agent.read("brief")).toContain("cd svc/api && source tools/activate");
});

test("a file name that is not UTF-8 merges, and a title's escape codes reach no commit", async () => {
  const title = String.raw`"\e[31mRed\e[0m \e]0;window\a\u202eend"`;
  const repo = gitRepo({
    "plan.yaml": `name: p\ngoal: g\nunattended: true\ntasks:\n  - {id: a, title: ${title}, touches: d, tests: d/test, check: grep ok d/a.txt, control: regression}`,
  });
  await approved(repo);
  await withAgent(
    repo,
    String.raw`mkdir -p d/test; echo ok > d/a.txt; touch d/$'caf\xe9.rs' d/test/$'caf\xe9.txt'`,
  );
  expect(await repo.dwp(["run"])).toMatchObject({ exitCode: 0 });
  expect(repo.git("ls-tree", "-r", "--name-only", "dwp/PLAN_001_p_plan/main")).toContain(
    String.raw`d/caf\351.rs`,
  );
  const messages = repo.git("log", "--all", "--format=%B");
  expect(messages).toContain("Red");
  expect(messages.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
});

test.skipIf(!existsSync("/dev/full"))(
  "on a full disk a command does its work, says so, and fails",
  async () => {
    const repo = gitRepo({
      "plan.yaml": "name: p\ngoal: g\ntasks:\n  - {id: a, title: t, touches: a, check: ls}",
    });
    const full = openSync("/dev/full", "w");
    const drafted = await repo.dwp(["new", "plan.yaml"], { stdout: full });
    expect(drafted).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/^ERROR: Cannot write the output .*\nNext: .*$/),
    });
    expect((await repo.dwp(["approve", "--by", "Ada"], { stdout: full, stderr: full })).exitCode).toBe(1);
    expect((await repo.dwp(["start", "a"])).exitCode).toBe(0);
  },
);
