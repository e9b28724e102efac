import { getPriority } from "node:os";
import { execa } from "execa";
import { expect, test } from "vitest";
import { installedFixture } from "#kit/install.ts";
import { approvedPlan } from "#kit/plan.ts";
import { scratchDir } from "#kit/sandbox.ts";

/** It solves its task only at a lower priority than this test's. */
const SOLVE = '[ "$(ps -o nice= -p $$)" -gt "$NICENESS" ] && mkdir -p src && echo ok > src/a.txt';

test("the sample transport, installed from tarballs, carries a task through dwp run and through a lead of its own", async () => {
  const addon = await installedFixture("sample-transport");
  for (const file of ["transport.js", "lead.js"]) expect(addon.read(file)).not.toContain("/internal");
  const env = { HOME: scratchDir(), XDG_STATE_HOME: scratchDir(), NICENESS: String(getPriority()) };
  const sketch = { tasks: [{ id: "a", parallel: true }] };
  const viasOf = (plan) =>
    plan
      .events()
      .flatMap(({ type, state, via }) => (type === "delegation" && state === "launched" ? via : []));

  const run = await approvedPlan(sketch);
  const dwp = (...args) => run.repo.dwp(args, { env, reject: true });
  await dwp("config", "install", addon.root);
  await dwp("pool", "add", "mine", "--kind", "command", "--via", "nice", "--enable", "--", "sh", "-c", SOLVE);
  expect(JSON.parse((await dwp("resources", "abilities")).stdout).sources.subagents).toEqual(["addon:nice"]);
  await dwp("run");
  await dwp("verify");
  expect([...new Set(viasOf(run))]).toEqual(["nice"]);

  const led = await approvedPlan(sketch);
  const args = ["lead.js", led.ref.dir, "a", "sh", "-c", SOLVE];
  expect((await execa(process.execPath, args, { cwd: addon.root, env })).stdout).toBe("T-a: done");
  expect(viasOf(led)).toEqual(["nice"]);
});
