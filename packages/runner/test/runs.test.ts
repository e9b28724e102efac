import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { delegationsOf, openWithDelegations, recordCancel } from "@dwp/delegation";
import { isProcessAlive } from "@dwp/io/process";
import { completeTask, runGate, startTask } from "@dwp/ledger";
import { sha256 } from "@dwp/wire";
import { expect, test } from "vitest";
import { delegablePlan, scripted, statementsOf, USD_LIMIT } from "#kit/delegation.ts";
import { until } from "#kit/sandbox.ts";
import { collectRun, executeRun, stopRun } from "../src/internal.ts";
import { delegate, launch, workspaceFor } from "./support.ts";

const STUBBORN = `(trap '' TERM; exec sleep 300) & echo $! > "$SIGNS/tmp"; mv "$SIGNS/tmp" "$SIGNS/pid"; wait`;

const grandchildOf = ({ env }) => until(() => Number(readFileSync(join(env.SIGNS, "pid"), "utf8")));

test("the agent gets the brief whose digest is already in the journal, and knows where it stands", async () => {
  const plan = await delegablePlan();
  const script = `cat; grep -c prompt_digest "$DWP_PLAN/journal.ndjson"; echo $DWP_TASK $DWP_ACCOUNT $DWP_DEPTH $DWP_PACKET; pwd`;
  const { run, outcome, state } = await delegate(plan, script, { packet: "/packet.json" });

  expect([state, outcome.text]).toEqual(["completed", `# Do it\n1\nT-a mine 1 /packet.json\n${run.cwd}`]);
  const [launched, completed] = plan.all("delegation");
  expect(launched).toMatchObject({
    prompt_digest: `sha256:${sha256("# Do it\n")}`,
    worktree: run.worktree.path,
  });
  expect(completed.result_digest).toBe(
    `sha256:${sha256(readFileSync(join(plan.dir, completed.result_path)))}`,
  );
  expect(run.cwd.startsWith(plan.repo.root)).toBe(false);
});

test("a brief with a secret is never saved, and a secret in a result is blanked", async () => {
  const plan = await delegablePlan({}, { env: { MY_TOKEN: "open-sesame-1" } });
  await expect(launch(plan, { brief: `ghp_${"a".repeat(36)}` })).rejects.toMatchObject({
    code: "secret_found",
  });
  expect(existsSync(join(plan.dir, "analysis_results/delegations"))).toBe(false);

  const { run, outcome } = await delegate(plan, "echo $MY_TOKEN; echo $MY_TOKEN >&2; exit 1");
  expect(outcome.text).toBe("<redacted>");
  expect(plan.repo.read(plan.journal)).not.toContain("open-sesame");
  expect(readFileSync(join(run.dir, "agent.log"), "utf8")).toBe("<redacted>\n<redacted>\n");
});

test.each([
  ["fails", scripted("exit 3"), "failed", "committed"],
  ["hits its limit", scripted("exit 75"), "usage_limit", "committed"],
  [
    "is not installed",
    { name: "gone", kind: "command", command: ["no-such-agent"] },
    "unavailable",
    "released",
  ],
])("an agent that %s is recorded as failed, and settled once", async (_, account, status, disposition) => {
  const plan = await delegablePlan({ contract: USD_LIMIT });
  const { run, outcome } = await delegate(plan, account);
  await collectRun(plan.ref, run);

  expect([outcome.status, ...plan.states()]).toEqual([status, "launched", "failed"]);
  expect(statementsOf(plan, "RESERVATION")).toEqual([expect.stringContaining(disposition)]);
});

test("work in place is no delegation, yet is reserved, counted, settled and held to the scope", async () => {
  const dispatches = {
    id: "runs",
    limit: 1,
    unit: "dispatches",
    enforcement: "enforced",
    metering_source: "journal",
  };
  const limits = [...USD_LIMIT.resource_envelope.limits, dispatches];
  const plan = await delegablePlan({
    tasks: [{ id: "a", parallel: false }],
    contract: { resource_envelope: { limits } },
  });
  plan.repo.commit();
  const place = { mode: "in_place", worktree: await workspaceFor(plan, "serial") };
  await delegate(plan, "echo ok > src/a.txt; echo stray > stray.txt", { place });

  expect(plan.states()).toEqual([]);
  expect(delegationsOf(openWithDelegations(plan.ref))).toMatchObject([{ task: "T-a", state: "completed" }]);
  expect(statementsOf(plan, "RESERVATION")).toHaveLength(1);
  const there = { ...plan.ref, root: place.worktree.cwd };
  await runGate(there, { task: "T-a", criterion: "AC-a" });
  await expect(completeTask(there, { task: "T-a" })).rejects.toMatchObject({ code: "out_of_scope" });
  await expect(launch(plan, { place })).rejects.toMatchObject({ code: "envelope_exceeded" });
  expect(existsSync(join(plan.dir, "state.json"))).toBe(true);
});

test("a successor gets the checkout only once its predecessor has ended", async () => {
  const plan = await delegablePlan();
  const first = await launch(plan);
  const place = { mode: "worktree", worktree: first.worktree };
  await expect(launch(plan, { place })).rejects.toMatchObject({ code: "worktree_in_use" });

  await executeRun(plan.open(), first, scripted("echo half > src/a.txt; exit 75"), { env: plan.env });
  await collectRun(plan.ref, first);
  expect((await delegate(plan, "cat src/a.txt", { place })).outcome.text).toBe("half");
});

test("a reviewer in a workspace is judged by that workspace alone, also on a task that is done", async () => {
  const plan = await delegablePlan({ files: { "src/a.txt": "ok" } });
  await startTask(plan.ref, { task: "T-a" });
  await runGate(plan.ref, { task: "T-a", criterion: "AC-a" });
  await completeTask(plan.ref, { task: "T-a" });
  const worktree = await workspaceFor(plan, "review");
  const review = (script) =>
    delegate(plan, script, { place: { mode: "read_only", worktree }, verification: true });

  expect((await review(`echo lead > "$DWP_PLAN/../../../src/b.txt"`)).state).toBe("completed");
  expect(await review("echo fixed > src/a.txt")).toMatchObject({
    state: "failed",
    reason: expect.stringContaining("src/a.txt"),
  });
});

test("a timeout ends a grandchild that ignores SIGTERM and holds stdout", async () => {
  const plan = await delegablePlan({ policy: { timeout: 1 } });
  const { outcome, state } = await delegate(plan, STUBBORN);
  expect([state, outcome.timed_out]).toEqual(["failed", true]);
  expect(isProcessAlive(await grandchildOf(plan))).toBe(false);
});

test("a running agent is closed only by stopping it, which ends its grandchild too", async () => {
  const plan = await delegablePlan();
  const run = await launch(plan);
  const running = executeRun(plan.open(), run, scripted(STUBBORN), { env: plan.env });
  const grandchild = await grandchildOf(plan);
  const byHand = recordCancel(plan.ref, { task: "T-a", payload: { delegation_id: run.id } });
  await expect(byHand).rejects.toMatchObject({ code: "agent_running" });
  await expect(collectRun(plan.ref, run)).rejects.toMatchObject({ code: "agent_running" });

  expect(await stopRun(run, { reason: "enough" })).toEqual(await running);
  expect(isProcessAlive(grandchild)).toBe(false);
  expect(await collectRun(plan.ref, run)).toMatchObject({ state: "cancelled", reason: "stopped: enough" });
});

test("a run that is stopped before its agent starts never starts it, and costs nothing", async () => {
  const plan = await delegablePlan({ contract: USD_LIMIT });
  const run = await launch(plan);
  await stopRun(run);
  await executeRun(plan.open(), run, scripted("touch ran"), { env: plan.env });
  await collectRun(plan.ref, run);

  expect(existsSync(join(run.dir, "agent.json"))).toBe(false);
  expect(statementsOf(plan, "RESERVATION")).toEqual([expect.stringContaining("released")]);
});
