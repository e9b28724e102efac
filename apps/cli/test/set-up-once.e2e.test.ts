import { chmodSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";
import { atTerminal, HAS_TERMINAL } from "./terminal.ts";

const PLAN = `name: one file
goal: The file says ok
unattended: true
tasks: [{id: a, title: Write it, touches: a.txt, check: grep ok a.txt}]
`;
const POOL = ".dwp/plans/PLAN_001_one_file/pool.json";

/** A user with an empty home and these programs on PATH, in a repository that has never seen `dwp init`. */
async function newcomer(programs: Record<string, string> = {}, plan = PLAN) {
  const home = new Sandbox().write({ ".gitconfig": "[user]\nname = Zoë Ray\n", "bin/.keep": "" });
  for (const [name, script] of Object.entries(programs)) {
    home.write({ [`bin/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(home.path("bin", name), 0o755);
  }
  symlinkSync(process.execPath, home.path("bin/node"));
  const options = { env: { HOME: home.root, PATH: `${home.path("bin")}:/usr/bin:/bin` } };
  const repo = gitRepo({ ".gitignore": "", "plan.yaml": plan });
  const dwp = (...args: string[]) => repo.dwp(args, options);
  await dwp("new", "plan.yaml");
  return { home, repo, dwp, options };
}

test("an account that is kept once is shown at approval, and does the work", async () => {
  const { home, repo, dwp } = await newcomer({ writer: "echo ok > a.txt" });
  expect(repo.git("status", "--porcelain")).toBe("");
  await dwp("pool", "add", "--global", "mine", "--kind", "command", "--", "writer");
  expect((await dwp("pool", "list", "--global")).stdout).toMatch(/mine +command/);

  expect((await dwp("approve", "--dry-run")).stdout).toContain("mine: command, runs writer");
  expect(repo.has(POOL)).toBe(false);
  expect((await dwp("approve")).stdout).toMatch(/accounts\n {2}mine: .*by Zoë Ray .*Next: dwp run$/s);

  // What was approved stays as it was, whatever becomes of the user's pool.
  await dwp("pool", "add", "--global", "other", "--kind", "command", "--", "false");
  await dwp("pool", "remove", "--global", "mine");
  expect((await dwp("approve")).stdout).toContain("Nothing to approve");
  expect(await dwp("run")).toMatchObject({ exitCode: 0 });
  expect(home.read(".dwp/pool.json")).not.toContain("mine");
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a plan that may use no agent gets no account", async () => {
  const { repo, dwp } = await newcomer({}, PLAN.replace("unattended: true\n", ""));
  await dwp("pool", "add", "--global", "claude");
  expect((await dwp("approve")).stdout).not.toContain("claude");
  expect(repo.has(POOL)).toBe(false);
});

test("without a terminal, run names the CLIs on PATH and uses none until a person approves", async () => {
  const { repo, dwp } = await newcomer({ codex: "exit 1", gemini: "exit 1" });
  await dwp("approve");
  expect((await dwp("run")).stderr).toMatch(
    /PATH: codex, gemini.*pool add --global codex, then dwp approve/s,
  );
  await dwp("pool", "add", "--global", "codex");
  expect((await dwp("run")).stderr).toMatch(/approved without your accounts: codex.*dwp approve/s);
  expect(repo.has(POOL)).toBe(false);
  await dwp("approve");
  expect(JSON.parse(repo.read(POOL)).accounts).toEqual([{ name: "codex", kind: "codex" }]);
});

test.runIf(HAS_TERMINAL)("at a terminal, run offers the CLIs, and keeps those that are chosen", async () => {
  const { home, repo, dwp, options } = await newcomer({ codex: "exit 1", gemini: "exit 1" });
  await dwp("approve");
  await atTerminal(repo, ["run"], [""], options);
  expect(home.has(".dwp/pool.json")).toBe(false);
  expect((await atTerminal(repo, ["run"], ["gemini", "n"], options)).stdout).toContain("Not confirmed");
  expect(JSON.parse(home.read(".dwp/pool.json")).accounts).toEqual([{ name: "gemini", kind: "gemini" }]);
  expect(repo.has(POOL)).toBe(false);
});

test("an agent cannot add to the user's pool, and approval needs somebody's name", async () => {
  const { home, repo, dwp, options } = await newcomer();
  const asAgent = await repo.dwp(["pool", "add", "--global", "claude"], {
    env: { ...options.env, DWP_DEPTH: "1" },
  });
  expect([asAgent.failed, home.has(".dwp/pool.json")]).toEqual([true, false]);
  home.write({ ".gitconfig": "" });
  expect(await dwp("approve")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--by") });
});
