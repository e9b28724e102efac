import { appendFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { approvedPlan, PLAN_NAME } from "#kit/plan.ts";
import { declareAccount } from "#kit/pool.ts";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";

async function examined(repo) {
  const { exitCode, stdout } = await repo.dwp(["doctor", "--json"]);
  return {
    exitCode,
    ...Object.fromEntries(JSON.parse(stdout).checks.map((check) => [check.subject, check])),
  };
}

test("an empty folder has no problem, and is told what to do", async () => {
  const { exitCode, stdout } = await new Sandbox().dwp(["doctor"]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /^ok +node [\s\S]*no repository.*\n +git init\n[\s\S]*No problems\.\nNext: dwp plan "GOAL", or .*dwp new$/,
  );
});

test("doctor names each fault with its remedy, and one fault hides no other", async () => {
  const { repo, ref, journal } = await approvedPlan();
  await repo.dwp(["init", "--agent", "claude", "--agent", "gemini"]);
  expect(await examined(repo)).toMatchObject({ exitCode: 0, [PLAN_NAME]: { detail: "0 of 1 tasks done" } });

  await declareAccount(ref, { name: "mine", kind: "command", command: ["no-such-agent"] });
  appendFileSync(journal, "garbage\n");
  rmSync(repo.path(".mcp.json"));
  repo.write({
    ".gitignore": "",
    ".gemini/settings.json": `${repo.read(".gemini/settings.json")},`,
    ".dwp/config.json": "[",
  });
  expect(await examined(repo)).toMatchObject({
    exitCode: 1,
    ".gitignore": { state: "warning", next: "dwp init" },
    config: { state: "warning" },
    claude: { detail: expect.stringContaining(".mcp.json"), next: "dwp init --agent claude" },
    gemini: { state: "problem" },
    [PLAN_NAME]: { state: "problem", next: "dwp ledger repair" },
    "account mine": { state: "problem", detail: "no-such-agent is not on PATH" },
  });
});

test("among several plans, a remedy names its plan", async () => {
  const { repo } = await approvedPlan();
  const second = await approvedPlan({ contract: { plan: "PLAN_002_second_plan" } }, repo);
  expect((await repo.json(["doctor"])).next).toBe("dwp status --plan PLAN_002_second_plan");
  appendFileSync(second.journal, "garbage\n");
  expect((await examined(repo)).PLAN_002_second_plan.next).toBe(
    "dwp ledger repair --plan PLAN_002_second_plan",
  );
});

test("a repository of another user is a problem that names git's own remedy", async () => {
  const { stdout } = await gitRepo().dwp(["doctor"], { env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" } });
  expect(stdout).toMatch(/problem +git +Git refuses .*\n.*git config --global --add safe\.directory /);
});
