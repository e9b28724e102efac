import { expect, test } from "vitest";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";

const FILE = ".dwp/config.json";

test("the repository is found from a subfolder, and the result lines are the standard's", async () => {
  const repo = gitRepo({ "src/a.txt": "" });
  const inside = { cwd: repo.path("src") };
  const enabled = await repo.dwp(["config", "enable", "vim", "--version", "v1.0.0"], inside);
  expect(enabled.stdout).toBe('OK: addons.vim = {"enabled": true, "version": "v1.0.0"}');
  expect(enabled.stderr).toBe("Next: dwp resources abilities");
  expect((await repo.dwp(["config", "enabled"], inside)).stdout).toBe("vim");
  expect(repo.has(FILE)).toBe(true);
});

test("racing writers lose no update", async () => {
  const repo = gitRepo();
  const keys = ["agentkit", "dailybot", "direct", "herdr", "vim"];
  await Promise.all(keys.map((key) => repo.dwp(["config", "enable", key])));
  expect(Object.keys(JSON.parse(repo.read(FILE)).addons)).toEqual(keys);
});

test("a broken file warns a reader once, and stops a writer with exit 2", async () => {
  const repo = new Sandbox().write({ [FILE]: "{" });
  const shown = await repo.dwp(["config", "show", "--repo", "/", "--plan", ".dwp/plans/PLAN_absent"]);
  expect(shown).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/^WARNING: addons: [^\n]*$/) });
  expect(Object.keys(JSON.parse(String(shown.stdout)))).toEqual(["addons", "benchmark", "host"]);
  expect(await repo.dwp(["config", "host", "subagents", "true"])).toMatchObject({ exitCode: 2, stdout: "" });
});

test("learnings without enabled warns at once", async () => {
  expect(await new Sandbox().dwp(["config", "benchmark", "learnings", "true"])).toMatchObject({
    stdout: 'OK: benchmark = {"learnings": true}',
    stderr: expect.stringContaining('"benchmark.enabled" is not a boolean'),
  });
});

test("the bundle carries nine valid descriptors, and backfill uses them", async () => {
  const repo = gitRepo({ "DESIGN.md": "" });
  expect((await repo.dwp(["config", "descriptors"])).stdout).toMatch(/^(OK {3}[a-z-]+\n?){9}$/);
  const { stdout } = await repo.dwp(["config", "backfill"], { env: { PATH: "" } });
  expect(stdout).toMatch(/^WOULD addons.design-system = enabled\ndry run/);
});

test("decisions are written and shown, and a bad value turns debate off", async () => {
  const repo = gitRepo();
  expect((await repo.dwp(["config", "decisions", "debate", "auto"])).stdout).toBe(
    'OK: decisions = {"debate": "auto"}',
  );
  expect((await repo.json(["config", "show"])).decisions).toEqual({ debate: "auto", source: FILE });
  const { stdout, stderr } = await repo
    .write({ [FILE]: '{"decisions": {"debate": true}}' })
    .dwp(["config", "show"]);
  expect([JSON.parse(stdout).decisions.debate, stderr]).toEqual([
    "off",
    expect.stringContaining("debate is off"),
  ]);
});
