import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer } from "node:net";
import { listPackets } from "@dwp/handoff";
import { withPlanLock } from "@dwp/io";
import { completeTask, runGate, startTask } from "@dwp/ledger";
import { expect, onTestFinished, test } from "vitest";
import { approvedPlan, type PlanSketch } from "#kit/plan.ts";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";

/** Calls hooks as an agent does, from a home of its own. */
function agentIn(repo) {
  const home = new Sandbox();
  const hook = async (verb, fields = {}, env = {}) => {
    const input = JSON.stringify({ session_id: "one", cwd: repo.root, ...fields });
    const { exitCode, stdout } = await home.dwp(["hook", ...verb.split(" ")], {
      input,
      env: { HOME: home.root, ...env },
    });
    expect(exitCode).toBe(0);
    return stdout.startsWith("{") ? JSON.parse(stdout) : stdout;
  };
  return { home, hook };
}

async function startedPlan(sketch: PlanSketch = {}) {
  const plan = await approvedPlan(sketch);
  await startTask(plan.ref, { task: "a" });
  return { ...plan, ...agentIn(plan.repo) };
}

async function finish({ repo, ref }, id) {
  await startTask(ref, { task: id });
  repo.write({ [`src/${id}.txt`]: "ok\n" });
  await runGate(ref, { task: `T-${id}`, criterion: `AC-${id}`, command: `grep ok src/${id}.txt` });
  await completeTask(ref, { task: `T-${id}` });
}

const quota = (used) => ({
  rate_limits: { five_hour: { used_percentage: used, resets_at: Math.round(Date.now() / 1000) + 3600 } },
});

test.each(["src/a.txt", "src/", "src/*.txt"])(
  "the stop hook holds an agent back once, and again only after progress",
  async (touched) => {
    const { repo, dir, hook } = await startedPlan({ tasks: [{ id: "a", touches: [touched] }] });
    expect(await hook("stop")).toEqual({
      decision: "block",
      reason: expect.stringContaining("dwp done T-a"),
    });
    expect(repo.has(`${dir}/state.json`)).toBe(false);

    repo.write({ "src/a.txt": "half" });
    expect(await hook("stop", { stop_hook_active: true })).toBe("");
    expect(JSON.parse(repo.read(`${dir}/state.json`)).tasks[0].status).toBe("in_progress");
    expect(await hook("stop")).toBe("");

    repo.write({ "src/a.txt": "more" });
    expect(await hook("stop")).toMatchObject({ decision: "block" });
  },
);

test("an agent is not held back for work that is not its own to prove", async () => {
  const plan = await approvedPlan({ tasks: [{ id: "a" }, { id: "b", evidence: ["asserted"] }] });
  const { hook } = agentIn(plan.repo);
  expect(await hook("stop")).toBe("");
  await finish(plan, "a");
  await startTask(plan.ref, { task: "b" });
  expect(await hook("stop")).toBe("");

  await startTask(plan.ref, { task: "a", restart: true });
  await plan.repo.dwp(["lead", "claim", "--pane", "ada"]);
  expect(await hook("stop")).toBe("");
  expect(await hook("stop", {}, { DWP_PANE: "ada" })).toMatchObject({ decision: "block" });
});

test("a lane is never held back, writes no packet, and gets its manifest after compaction", async () => {
  const { dir, hook } = await startedPlan({ tasks: [{ id: "a" }, { id: "b" }] });
  const lane = { DWP_DEPTH: "1", DWP_PLAN: dir, DWP_TASK: "T-b" };
  expect(await hook("stop", {}, lane)).toBe("");
  await hook("failure", { error: "rate_limit" }, lane);
  expect(listPackets(dir)).toEqual([]);
  expect(await hook("start", { source: "startup" }, lane)).toBe("");
  const { additionalContext } = (await hook("start", { source: "compact" }, lane)).hookSpecificOutput;
  expect(additionalContext).toMatch(/A lead gave you T-b[\s\S]*# Context manifest — \w+ \/ T-b/);
});

test("a rate limit leaves one packet, lets the agent stop, and the next agent is told to take it up", async () => {
  const { repo, dir, hook } = await startedPlan();
  await hook("failure", { error: "server_error", last_assistant_message: "You've hit your rate_limit" });
  expect(listPackets(dir)).toEqual([]);
  await hook("failure", { error: "rate_limit" });
  expect(await hook("stop")).toBe("");
  expect(listPackets(dir)).toMatchObject([{ task: "T-a", reason: "usage_limit", status: "pending" }]);

  const { additionalContext } = (await hook("start", { session_id: "two" })).hookSpecificOutput;
  const [, accept] = /Take it up first: dwp (.*)/.exec(additionalContext);
  expect((await repo.dwp(accept.split(" "))).exitCode).toBe(0);
});

test("at a session's end, only a limit that has just been hit leaves a packet", async () => {
  const { dir, home, hook } = await startedPlan();
  const endAfter = (time) => {
    const reply = { type: "assistant", error: "rate_limit", timestamp: new Date(time) };
    home.write({ "log.jsonl": `${JSON.stringify(reply)}\n{"type":"cost-state"}\n` });
    return hook("failure", { hook_event_name: "SessionEnd", transcript_path: home.path("log.jsonl") });
  };
  await endAfter(Date.now() - 3600_000);
  expect(listPackets(dir)).toEqual([]);
  await endAfter(Date.now());
  expect(listPackets(dir)).toHaveLength(1);
});

test("the status line records capacity and context use, and the stop hook acts on both", async () => {
  const { dir, hook } = await startedPlan();
  expect(await hook("status-line", { context_window: { used_percentage: 71.4 }, ...quota(40) })).toBe(
    "dwp 0/1 done · T-a in progress · context 71% · quota 60% left",
  );
  expect((await hook("stop")).reason).toContain("71% of your context");

  await hook("status-line", quota(97));
  expect(await hook("stop", { session_id: "two" })).toBe("");
  expect(listPackets(dir)).toMatchObject([{ reason: "capacity_critical" }]);
});

test("the status line of the person's own settings is still the one shown", async () => {
  const { home, hook } = agentIn(gitRepo());
  home.write({ ".claude/settings.json": JSON.stringify({ statusLine: { command: "grep -o Opus" } }) });
  expect(await hook("status-line --keep-own", { model: "Opus", ...quota(40) })).toBe("Opus");
  expect(await hook("status-line")).toBe("quota 60% left");
});

test("a fresh agent after five of six tasks is told the sixth, the approval and the dead ends, not an old packet", async () => {
  const ids = ["a", "b", "c", "d", "e", "f"];
  const plan = await startedPlan({ tasks: ids.map((id) => ({ id })) });
  await plan.hook("failure", { error: "rate_limit" });
  for (const id of ids.slice(0, 5)) await finish(plan, id);
  await startTask(plan.ref, { task: "f" });
  await runGate(plan.ref, { task: "T-f", criterion: "AC-f", command: "grep ok src/f.txt" });

  const { hookEventName, additionalContext } = (await plan.hook("start", { session_id: "two" }))
    .hookSpecificOutput;
  expect(hookEventName).toBe("SessionStart");
  expect(additionalContext).toMatch(
    /dwp done T-f[\s\S]*approved by tester[\s\S]*## Dead ends\n\n.*src\/f\.txt exited 2/,
  );
  expect(additionalContext).not.toContain("handoff accept");
  expect((await plan.repo.dwp(["handoff", "accept", "--pane", "fresh"])).exitCode).not.toBe(0);

  await finish(plan, "f");
  expect(await plan.hook("start")).toBe("");
});

test("among several plans, hooks follow the one with a task under way, and name it", async () => {
  const { repo, ref } = await approvedPlan();
  const second = await approvedPlan({ contract: { plan: "PLAN_002_second_plan" } }, repo);
  const { hook } = agentIn(repo);
  const context = async () => (await hook("start")).hookSpecificOutput.additionalContext;
  expect(await context()).toMatch(/dwp next --plan PLAN_001_sample_plan\n.*--plan PLAN_002_second_plan$/);

  await startTask(second.ref, { task: "a" });
  expect(await context()).toContain("the next step is: dwp done --plan PLAN_002_second_plan T-a");
  expect(await hook("stop")).toMatchObject({ decision: "block" });

  // Nothing tells which of two is this agent's.
  await startTask(ref, { task: "a" });
  const stop = await repo.dwp(["hook", "stop"], { input: "{}" });
  expect(stop).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
});

test("no plan, a damaged plan and garbage input all exit 0 and hold nobody", async () => {
  const empty = agentIn(gitRepo());
  expect(await Promise.all([empty.hook("start"), empty.hook("stop")])).toEqual(["", ""]);

  const { repo, dir, journal, hook } = await startedPlan();
  for (const input of ["", "[}", Buffer.from([0xff, 0, 0x7d])])
    expect(await repo.dwp(["hook", "stop"], { input })).toMatchObject({ exitCode: 0, stdout: "" });
  appendFileSync(journal, "garbage\n");
  expect(await hook("stop")).toBe("");
  expect((await hook("start")).hookSpecificOutput.additionalContext).toContain("dwp ledger repair");
  repo.write({ [`${dir}/contract.json`]: "{" });
  expect(await Promise.all([hook("start"), hook("stop"), hook("status-line")])).toEqual(["", "", ""]);
});

test("a hook that this version lacks does not exit 2, which would mean: do not stop", async () => {
  expect((await new Sandbox().dwp(["hook", "from-the-future"])).exitCode).toBe(1);
});

test("a hook ends although stdin stays open, or the lock is held", async () => {
  const { repo, dir, hook } = await startedPlan();
  const open = () => repo.dwp(["hook", "stop"], { stdin: "pipe" });
  const [silent, talking] = [open(), open()];
  talking.stdin.write('{"session_id": "one"}');
  expect(JSON.parse((await talking).stdout).decision).toBe("block");
  await withPlanLock(dir, {}, async () => expect(await hook("stop")).toBe(""));
  expect(await silent).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
});

test("an agent may stop when the lead store cannot be asked", async () => {
  const { repo, dir, hook } = await startedPlan();
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  await repo.dwp(["lead", "claim", "--pane", "ada"]);
  const binding = JSON.parse(repo.read(`${dir}/lead-store.json`));
  repo.write({
    [`${dir}/lead-store.json`]: JSON.stringify({
      ...binding,
      store: `etcd://127.0.0.1:${server.address().port}/plan`,
    }),
  });
  const stop = await repo.dwp(["hook", "stop"], { input: "{}", env: { DWP_PANE: "ada" } });
  expect(stop).toMatchObject({ exitCode: 0, stdout: "", stderr: expect.stringContaining("cannot be asked") });
  expect(await hook("start")).toHaveProperty("hookSpecificOutput");
});
