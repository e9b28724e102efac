import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeFact } from "@dwp/delegation/internal";
import { restOf } from "@dwp/pool";
import { describe, expect, test } from "vitest";
import { akDouble } from "#kit/ak.ts";
import { delegablePlan } from "#kit/delegation.ts";
import { herdrDouble } from "#kit/herdr.ts";
import { until, WORKSPACE } from "#kit/sandbox.ts";
import { executeRun, stopRun } from "../src/internal.ts";
import { awaitRun } from "../src/runs/watch.ts";
import { delegate, launch } from "./support.ts";

const replay = (name) => `cat '${join(WORKSPACE, "test-fixtures/data/agent-output", name)}.txt'`;

test("direct: what a CLI reports becomes observed running totals", async () => {
  const plan = await delegablePlan();
  const account = { name: "work", kind: "claude", command: ["/bin/sh", "-c", replay("claude-finished")] };
  const { outcome } = await delegate(plan, account);
  await delegate(plan, account);

  const tokens = plan.all("resource_sample").filter(({ unit }) => unit === "tokens");
  expect(outcome.tokens.total).toBeGreaterThan(0);
  expect(tokens.map(({ value }) => value)).toEqual([outcome.tokens.total, 2 * outcome.tokens.total]);
  expect(tokens[0]).toMatchObject({
    trust: "observed",
    actor: { kind: "host_adapter", identity: "direct:claude" },
  });
});

describe("agentkit, against a double", () => {
  const account = { name: "alt", kind: "claude", via: "agentkit" };
  async function withAk(behaviour, sketch = {}) {
    const ak = akDouble({ "claude@alt": behaviour });
    const plan = await delegablePlan(sketch, { addon: "agentkit", env: ak.env });
    return { plan, runs: () => ak.calls().filter(([verb]) => verb === "run") };
  }

  test("runs the documented command, with --ask for a reader only, and saves what ak printed", async () => {
    const { plan, runs } = await withAk({ agent: "echo hello" });
    const { run, outcome } = await delegate(plan, account);
    await delegate(plan, account, { place: { mode: "read_only" } });

    const command = (cwd, ...more) => [
      "run",
      "claude",
      "@alt",
      "--cwd",
      cwd,
      "--timeout",
      "3600",
      "--output-format",
      "json",
      ...more,
      "--",
      "# Do it\n",
    ];
    expect(runs()).toEqual([command(run.cwd), command(plan.repo.root, "--ask")]);
    expect(outcome).toMatchObject({ status: "finished", text: "hello" });
    expect(JSON.parse(readFileSync(join(run.dir, "result.json"), "utf8"))).toMatchObject({
      interface: 1,
      exit: 0,
    });
  });

  test("keeps the person's opt-out, and gives a brief too long for an argument on stdin", async () => {
    const { plan, runs } = await withAk({});
    const careful = { ...account, env: { AGENTKIT_PERMISSIONS: "ask" } };
    const { outcome } = await delegate(plan, careful, { brief: "word ".repeat(30_000) });

    expect(runs()[0].slice(-3)).toEqual(["--ask", "--", "-"]);
    expect(outcome.started).toBe(true);
  });

  test.each([
    ["no login", { status: "no_login" }, { status: "unavailable", started: false }],
    ["a failure", { agent: "exit 2" }, { status: "failed" }],
    ["a timeout", { agent: "sleep 300" }, { status: "failed", timed_out: true }, { policy: { timeout: 1 } }],
    ["a limit", { agent: `${replay("claude-limit")}; exit 1` }, { status: "usage_limit" }],
  ])("tells %s", async (_, behaviour, expected, sketch = {}) => {
    const { plan } = await withAk(behaviour, sketch);
    expect(await delegate(plan, account)).toMatchObject({ state: "failed", outcome: expected });
    expect(restOf(account, plan) !== undefined).toBe(expected.status === "usage_limit");
  });
});

describe("herdr, against a double", () => {
  const account = { name: "peer", kind: "claude", via: "herdr", target: "local:w1:p2" };
  async function withPeer(pane, sketch = {}) {
    const herdr = herdrDouble({
      "local:w1:p1": { state: "working" },
      "local:w1:p2": { state: "idle", ...pane },
    });
    const plan = await delegablePlan(sketch, {
      addon: "herdr",
      env: { ...herdr.env, HERDR_PANE_ID: "w1:p1" },
    });
    return {
      plan,
      herdr,
      calls: () => herdr.calls().filter(([verb]) => ["ask", "wait", "cancel"].includes(verb)),
    };
  }

  test("asks, waits and saves the reply", async () => {
    const { plan, calls } = await withPeer({ agent: "echo ok > src/a.txt; echo Done." });
    const { run, outcome } = await delegate(plan, account);

    expect(calls()).toEqual([
      ["ask", "--worktree", run.worktree.path, "local:w1:p2", "# Do it\n"],
      ["wait", expect.stringMatching(/^\d{26}$/), "--timeout", "3600"],
    ]);
    expect([outcome.text, readFileSync(join(run.dir, "reply.txt"), "utf8")]).toEqual(["Done.", "Done.\n"]);
    expect(plan.all("delegation")[0]).toMatchObject({
      transport: "interactive",
      via: "herdr",
      target: "local:w1:p2",
    });
  });

  test("a refused ask fails with its cause", async () => {
    const { plan } = await withPeer({ state: "blocked" });
    expect(await delegate(plan, account)).toMatchObject({
      state: "failed",
      reason: expect.stringContaining("peer is blocked"),
    });
  });

  test("a timeout cancels the ask, which would stay open", async () => {
    const { plan, calls } = await withPeer({}, { policy: { timeout: 1 } });
    expect(await delegate(plan, account)).toMatchObject({ state: "failed", outcome: { timed_out: true } });
    expect(calls().map(([verb]) => verb)).toEqual(["ask", "wait", "cancel"]);
  });

  test("stopping cancels the ask with the reason", async () => {
    const { plan, calls } = await withPeer({});
    const run = await launch(plan, { account });
    const running = executeRun(plan.open(), run, account, { env: plan.env });
    await until(() => calls().length === 2);
    await stopRun(run, { reason: "enough", env: plan.env });

    expect((await running).status).toBe("stopped");
    expect(calls()[2]).toEqual(["cancel", calls()[1][1], "--reason", "enough"]);
  });

  test("a reply is still fetched after the dwp that asked has died", async () => {
    const { plan, herdr } = await withPeer({});
    const run = await launch(plan, { account });
    const id = "1".padStart(26, "0");
    herdr.log({ id, role: "caller", state: "launched" });
    writeFact(run, "handle", { id });
    rmSync(join(run.dir, "supervisor.json"));
    herdr.reply("Late.");
    expect(await awaitRun(run, { env: plan.env })).toMatchObject({ status: "finished", text: "Late." });
  });
});
