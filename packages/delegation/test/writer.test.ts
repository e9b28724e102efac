import { appendRaw, completeTask, runGate, startTask } from "@dwp/ledger";
import { sha256 } from "@dwp/wire";
import { describe, expect, test } from "vitest";
import { delegablePlan, statementsOf, USD_LIMIT } from "#kit/delegation.ts";
import { draftContract } from "#kit/plan.ts";
import { recordCancel, recordCollect, recordLaunch } from "../src/index.ts";

const PAYLOAD = { transport: "headless", via: "direct", prompt_digest: `sha256:${"0".repeat(64)}` };

const launch = ({ ref }, task, fields = {}) =>
  recordLaunch(ref, { task, payload: { ...PAYLOAD, ...fields } });
const collect = ({ ref }, task, id, fields = {}) =>
  recordCollect(ref, { task, payload: { delegation_id: id, state: "completed", ...fields } });

async function startedPlan(sketch = {}) {
  const plan = await delegablePlan(sketch);
  for (const { id } of sketch.tasks ?? [{ id: "a" }]) await startTask(plan.ref, { task: id });
  return plan;
}

async function expectRefusal(plan, attempt, words) {
  const before = plan.events().length;
  await expect(attempt()).rejects.toMatchObject({ kind: "denied", message: expect.stringContaining(words) });
  expect(plan.events().slice(before)).toMatchObject([
    { type: "refusal", stage: "dispatch", reason: expect.stringContaining(words) },
  ]);
}

describe("a launch", () => {
  test("is refused, on record, by the first of the standard's conditions that fails", async () => {
    const tasks = [{ id: "a" }, { id: "idle" }, { id: "done" }, { id: "serial", parallel: false }];
    const plan = await delegablePlan({ tasks, files: { "src/done.txt": "ok" } });
    for (const task of ["a", "done", "serial"]) await startTask(plan.ref, { task });
    await runGate(plan.ref, { task: "T-done", criterion: "AC-done" });
    await completeTask(plan.ref, { task: "T-done" });
    await launch(plan, "T-a", { delegation_id: "d1", worktree: null });

    for (const [task, fields, words] of [
      ["T-nope", { via: "nope" }, "unknown task"],
      ["T-idle", { via: "nope" }, "has not started"],
      ["T-done", { worktree: null }, "already complete"],
      ["T-serial", { via: "nope" }, "not marked parallel_safe"],
      ["T-a", { via: "nope" }, "not a valid in-pack addon"],
      ["T-a", { transport: "interactive" }, "carries transport"],
      ["T-a", { via: "agentkit" }, "not enabled and detected (effective subagents sources: addon:direct)"],
      ["T-a", { delegation_id: "d1" }, "already recorded"],
    ])
      await expectRefusal(plan, () => launch(plan, task, fields), words);
  });

  test("needs the grant, and a v7 plan", async () => {
    const permissions = { granted: ["gate_command_exec"], not_granted: [] };
    const ungranted = await startedPlan({ contract: { permissions } });
    await expectRefusal(ungranted, () => launch(ungranted, "T-a"), "does not grant agent_delegation");

    const schema = draftContract().schema.replace("v7", "v6");
    const old = await startedPlan({
      tasks: [{ id: "a", parallel: false }],
      contract: { schema, spec_version: "6.0.0" },
    });
    await expectRefusal(old, () => launch(old, "T-a"), "this plan is v6");
  });

  test("is refused to a delegate, in any plan", async () => {
    const plan = await startedPlan();
    const ref = { ...plan.ref, env: { ...plan.env, DWP_DEPTH: "1" } };
    await expectRefusal(plan, () => launch({ ref }, "T-a"), "may not delegate");
  });

  test("admits one writer to a worktree and one to a surface, and any number of readers", async () => {
    const plan = await startedPlan({
      tasks: [{ id: "a" }, { id: "b" }, { id: "wide", parallel: true, touches: ["src/a.*"] }],
    });
    const { id } = await launch(plan, "T-a", { worktree: "../wt" });

    await expectRefusal(
      plan,
      () => launch(plan, "T-b", { worktree: "../wt/" }),
      "already writes in the worktree",
    );
    await expectRefusal(plan, () => launch(plan, "T-wide", { worktree: "../other" }), "surface overlaps");
    await expectRefusal(plan, () => launch(plan, "T-a"), "surface overlaps");
    await launch(plan, "T-a", { worktree: null });
    await collect(plan, "T-a", id);
    await expect(launch(plan, "T-wide", { worktree: "../wt" })).resolves.toMatchObject({ state: "launched" });
  });

  test("with a malformed field records and reserves nothing", async () => {
    const plan = await startedPlan({ contract: USD_LIMIT });
    const before = plan.events();
    for (const fields of [
      { prompt_digest: "abc" },
      { delegation_id: "../x" },
      { kind: "" },
      { note: "x".repeat(501) },
    ])
      await expect(launch(plan, "T-a", fields)).rejects.toMatchObject({ kind: "error" });
    expect(plan.events()).toEqual(before);
  });

  test("with 7 of 10 spent, one of five at once that each reserve 2 is admitted, and settles once", async () => {
    const ids = ["a", "b", "c", "d", "e"];
    const policy = { tasks: Object.fromEntries(ids.map((id) => [`T-${id}`, { cost: { spend_usd: 2 } }])) };
    const plan = await startedPlan({ tasks: ids.map((id) => ({ id })), policy, contract: USD_LIMIT });
    const sample = { source: "host", value: 7, unit: "USD", limit_id: "spend_usd", trust: "observed" };
    const actor = { kind: "host_adapter", identity: "host" };
    await appendRaw(plan.ref, {
      type: "resource_sample",
      actor,
      payload: { ...sample, evidence_path: "README.md" },
    });

    const results = await Promise.allSettled(ids.map((id) => launch(plan, id)));
    const admitted = results.flatMap(({ value }) => value ?? []);
    expect(admitted).toHaveLength(1);
    expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(4).fill("envelope_exceeded"));

    const [{ task, id }] = admitted;
    await Promise.allSettled([collect(plan, task, id), collect(plan, task, id)]);
    expect(statementsOf(plan, "RESERVATION")).toEqual([expect.stringContaining(`${id}: committed`)]);
  });
});

describe("a delegation", () => {
  test("gets exactly one terminal state under a race", async () => {
    const plan = await startedPlan();
    const { id } = await launch(plan, "T-a");
    const cancel = () => recordCancel(plan.ref, { task: "T-a", payload: { delegation_id: id } });
    const results = await Promise.allSettled([
      collect(plan, "T-a", id),
      cancel(),
      collect(plan, "T-a", id),
      cancel(),
    ]);
    expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(3).fill("already_closed"));
    expect(plan.states()).toHaveLength(2);
  });

  test("is collected by its own task, with a digest of its result, and is never evidence", async () => {
    const plan = await startedPlan({ tasks: [{ id: "a" }, { id: "b" }] });
    const { id } = await launch(plan, "T-a", { kind: "claude", unknown: 1 });
    plan.repo.write({ [`${plan.dir}/result.txt`]: "all done" });
    await expect(completeTask(plan.ref, { task: "T-a" })).rejects.toMatchObject({ code: "delegation_open" });
    await expectRefusal(plan, () => collect(plan, "T-b", id), "no launched delegation");
    for (const fields of [
      { state: "cancelled" },
      { result_path: "../x" },
      { result_path: "/x" },
      { result_path: "" },
    ])
      await expect(collect(plan, "T-a", id, fields)).rejects.toMatchObject({ kind: "error" });

    await collect(plan, "T-a", id, { result_path: "result.txt" });
    const terminal = plan.all("delegation")[1];
    expect(terminal).toMatchObject({ kind: "claude", result_digest: `sha256:${sha256("all done")}` });
    expect(terminal).not.toHaveProperty("prompt_digest");
    await expect(completeTask(plan.ref, { task: "T-a" })).rejects.toMatchObject({ code: "criteria_open" });
  });
});

describe("a read-only delegate", () => {
  test("is launched with the standard's tree mark, and completes if it changed nothing", async () => {
    const plan = await startedPlan();
    const status = plan.repo.git("status", "--porcelain=v1", "-uall");
    const mark = sha256(`${plan.repo.git("rev-parse", "HEAD")}\n${status}`).slice(0, 32);
    const { id } = await launch(plan, "T-a", { worktree: null, note: "look" });
    expect(plan.all("delegation")[0].note).toMatch(new RegExp(`^read-only tree ${mark} \\| look`));
    await expect(collect(plan, "T-a", id)).resolves.toMatchObject({ state: "completed" });
  });

  test.each([
    [
      "edits a file that was already dirty",
      (repo) => repo.write({ "src/old.txt": "changed again" }),
      "src/old.txt",
    ],
    ["commits", (repo) => repo.commit(), "HEAD moved"],
    ["stages", (repo) => repo.git("add", "src"), "git status differs"],
  ])("fails if it %s", async (_, act, words) => {
    const plan = await startedPlan();
    plan.repo.write({ "src/old.txt": "changed" });
    const { id } = await launch(plan, "T-a", { worktree: null });
    act(plan.repo);

    await expect(collect(plan, "T-a", id, { result_path: "README.md" })).rejects.toThrow(words);
    const [failed, refusal] = plan.events().slice(-2);
    expect(failed).toMatchObject({ state: "failed", note: expect.stringMatching(/^read-only delegate: /) });
    expect(failed).not.toHaveProperty("result_path");
    expect(refusal.reason).toContain("launched read-only but the working tree changed");
  });
});
