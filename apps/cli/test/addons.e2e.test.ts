import { join } from "node:path";
import { expect, test } from "vitest";
import { delegablePlan } from "#kit/delegation.ts";
import { Sandbox, WORKSPACE } from "#kit/sandbox.ts";

const DESCRIPTOR = {
  schema: "https://deepworkplan.com/schema/addon-descriptor/v1.json",
  key: "acme",
  detect: { command: "true" },
  provides_abilities: ["subagents"],
  requires_grants: ["agent_delegation"],
  transport: "interactive",
};

async function withAcme(run: string, fields = {}) {
  const home = new Sandbox().write({
    "acme/addon.json": JSON.stringify({ ...DESCRIPTOR, ...fields }),
    "acme/transport.js": `module.exports = { interface: 1, run: ${run} };`,
  });
  const plan = await delegablePlan({}, { env: { HOME: home.root } });
  const dwp = (line: string | string[], env = {}) =>
    plan.repo.dwp(Array.isArray(line) ? line : line.split(" "), { env: { ...plan.env, ...env } });
  await dwp(["config", "install", home.path("acme")]);
  return { ...plan, home, dwp };
}

test("only the person brings an addon into use, and it is recorded under its own name", async () => {
  const { dwp, all, home } = await withAcme(
    "async (job) => ({ status: 'finished', text: job.account.target })",
  );
  expect(await dwp("pool add far --kind robot --via acne")).toMatchObject({ exitCode: 2 });
  expect((await dwp("pool add far --kind robot --via acme --target mars")).stdout).toMatch(
    /far: robot via acme at mars.*Next: dwp config enable acme/s,
  );
  expect((await dwp("config enable acme", { DWP_DEPTH: "1" })).stderr).toContain("may not act for a person");
  expect((await dwp("delegate run --task a --read-only")).exitCode).toBe(5);

  await dwp("config enable acme");
  expect(JSON.parse(home.read(".dwp/config.json")).addons.acme).toEqual({ enabled: true });
  expect(await dwp("delegate run --task a --read-only")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("mars"),
  });
  expect(all("delegation")[0]).toMatchObject({ via: "acme", transport: "interactive", state: "launched" });
});

test.for([
  ["throws", "() => { throw new Error('no fuel') }", {}, "transport.js failed: no fuel"],
  ["answers nonsense", "() => ({ status: 'great' })", {}, "result.status"],
  [
    "needs a grant that the plan lacks",
    "() => {}",
    { requires_grants: ["agent_delegation", "network_access"] },
    "needs network_access",
  ],
])("a transport that %s completes nothing", async ([, run, fields, cause]) => {
  const { dwp, states } = await withAcme(run, fields);
  await dwp("pool add far --kind robot --via acme --enable");
  const { stdout, stderr, exitCode } = await dwp("delegate run --task a --read-only");
  expect(stdout + stderr).toContain(cause);
  expect([exitCode === 0, states().includes("completed")]).toEqual([false, false]);
});

test("the command loads an addon's store, which then fences every write", async () => {
  const { dwp, home } = await withAcme("() => {}");
  await dwp(["config", "install", join(WORKSPACE, "test-fixtures/sample-store")]);
  await dwp("config enable logfile");
  expect(
    (await dwp(["lead", "claim", "--pane", "ada", "--store", `logfile://${home.path("log")}`])).stdout,
  ).toContain("epoch 1");
  expect(home.read("log")).toContain("ada");
  expect((await dwp("start a --pane bo")).stderr).toContain("ada leads this plan");
  expect((await dwp("ledger start --task T-a --pane ada")).exitCode).toBe(0);
});
