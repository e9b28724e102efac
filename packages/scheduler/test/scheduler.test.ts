import { amend, appendRaw, completeTask, openPlan, runGate, startTask } from "@dwp/ledger";
import { contractRevisions } from "@dwp/ledger/queries";
import { expect, test } from "vitest";
import { approvedPlan, draftDocument } from "#kit/plan.ts";
import { allAbilities } from "../../abilities/src/index.ts";
import { authorize, readyTasks, SCHEDULER_FOLDS } from "../src/index.ts";

const judge = (ref, proposal) =>
  authorize(openPlan(ref, { folds: SCHEDULER_FOLDS }), proposal, {
    abilities: allAbilities({}),
    revisions: contractRevisions(ref.dir),
  });
const select = (ref, task) => judge(ref, { type: "select", task });
const observe = (ref, statement) =>
  appendRaw(ref, { type: "observation", payload: { statement, trust: "asserted" } });

const adaptation = (fields) => ({
  type: "adapt",
  kind: "retry",
  trigger_observation: 1,
  ...{ evidence_artifact: "log", hypothesis: "h", action: "a", rationale: "r", authority: "lead" },
  ...{
    affected_tasks: ["T-a"],
    affected_criteria: ["AC-a"],
    evidence_invalidated: [],
    evidence_preserved: [],
  },
  ...fields,
});

async function adapt(ref, fields) {
  const verdict = judge(ref, adaptation(fields));
  if (verdict.decision === "accept") await appendRaw(ref, { type: "adaptation", payload: verdict.event });
  return verdict.rule ?? "accepted";
}

test("a prerequisite opens the way only once complete has accepted it", async () => {
  const { ref, open } = await approvedPlan({
    tasks: [{ id: "a" }, { id: "b", after: ["a"] }, { id: "c" }],
    files: { "src/a.txt": "ok" },
  });
  await startTask(ref, { task: "a" });
  await runGate(ref, { task: "a", criterion: "a" });
  expect(readyTasks(open()).map(({ task }) => task)).toEqual(["T-a", "T-c"]);
  expect(select(ref, "T-b").rule).toBe("prerequisite-open");

  await completeTask(ref, { task: "a" });
  expect(readyTasks(open())).toMatchObject([
    { task: "T-c", rank: 1, waiting_since_seq: 1 },
    { task: "T-b", rank: 2, waiting_since_seq: 3, waiting_events: 1 },
  ]);
  expect(select(ref, "T-b").decision).toBe("accept");
  expect(select(ref, "T-a").rule).toBe("task-complete");
});

test("a task that has waited for the threshold is boosted", async () => {
  const { ref, open } = await approvedPlan({ contract: { scheduling: { starvation_threshold_events: 2 } } });
  await observe(ref, "one");
  expect(readyTasks(open())[0]).toMatchObject({ priority_boost: false, aging: null });
  await observe(ref, "two");
  expect(readyTasks(open())[0]).toMatchObject({
    priority_boost: true,
    aging: { threshold: "2", waiting_since_seq: 1 },
  });
});

test("surfaces overlap by path and by glob", async () => {
  const touching = { a: "src/lib/", b: "src/lib/x.js", c: "src/**/*.js", d: "src/library.txt" };
  const { ref } = await approvedPlan({
    tasks: Object.entries(touching).map(([id, path]) => ({ id, touches: [path] })),
  });
  await startTask(ref, { task: "a" });
  expect(["a", "b", "c", "d"].map((id) => select(ref, `T-${id}`).rule)).toEqual([
    undefined,
    "surface-serialization",
    "surface-serialization",
    undefined,
  ]);
});

test("a malformed proposal names its rule", async () => {
  const { ref } = await approvedPlan();
  const proposals = [
    [],
    { type: "run" },
    { type: "select", task: "T-a", why: 1 },
    { type: "select", task: "T-z" },
    adaptation({ kind: "guess" }),
  ];
  expect(proposals.map((proposal) => judge(ref, proposal).rule)).toEqual([
    "proposal-shape",
    "proposal-type",
    "proposal-shape",
    "unknown-task",
    "adaptation-shape",
  ]);
});

test("invariants must have passed since the newest start", async () => {
  const { ref } = await approvedPlan({ contract: { invariants: [{ id: "INV-x", statement: "Holds." }] } });
  expect(select(ref, "T-a").rule).toBe("invariant-unevaluated");
  await observe(ref, "INV-x: fail: no");
  expect(select(ref, "T-a").rule).toBe("invariant-failed");
  await startTask(ref, { task: "a" });
  expect(select(ref, "T-a").rule).toBe("invariant-stale");
  await observe(ref, "INV-x: pass");
  expect(select(ref, "T-a").decision).toBe("accept");
});

test("a retry cites a seq after the last run, and stops at the caps", async () => {
  const { ref } = await approvedPlan();
  await startTask(ref, { task: "a" });
  const { seq } = await runGate(ref, { task: "a", criterion: "a" });
  expect(await adapt(ref, { trigger_observation: seq })).toBe("blind-retry");
  expect(await adapt(ref, { trigger_observation: seq - 1 })).toBe("blind-retry");
  const { ref: other } = await approvedPlan();
  expect(await adapt(other, { trigger_observation: 99 })).toBe("accepted");

  const trigger_observation = await observe(ref, "The file is missing.");
  const outcomes = [];
  for (const kind of ["retry", "retry", "retry", "split", "split"])
    outcomes.push(await adapt(ref, { kind, trigger_observation }));
  expect(outcomes).toEqual(["accepted", "accepted", "retry-cap", "accepted", "adaptation-cap"]);
});

test("a hold, or an impact past the ceiling, refuses", async () => {
  const limits = [
    { id: "calls", limit: 5, reserve: 2, unit: "calls", enforcement: "enforced", metering_source: "journal" },
  ];
  const { ref } = await approvedPlan({ contract: { resource_envelope: { limits } } });
  expect(await adapt(ref, { kind: "split", resource_impact: { declared: 4, unit: "calls" } })).toBe(
    "envelope-exceeded",
  );
  expect(select(ref, "T-a").decision).toBe("accept");
  await observe(ref, "LIMIT: exhausted calls");
  expect(select(ref, "T-a").rule).toBe("envelope-exceeded");
});

test("dropping a task that has runs leaves the record valid; editing a line or the contract does not", async () => {
  const { ref, repo, journal } = await approvedPlan({ tasks: [{ id: "a" }, { id: "b" }] });
  await startTask(ref, { task: "b" });
  await runGate(ref, { task: "b", criterion: "b" });
  await amend(ref, { draft: draftDocument(), authority: "tester", reason: "Drop b" });
  expect(select(ref, "T-a").decision).toBe("accept");

  const live = `${ref.dir}/contracts/contract.r2.json`;
  const { contract_id: _, ...contract } = JSON.parse(repo.read(live));
  repo.write({ [live]: JSON.stringify({ ...contract, title: "By hand" }) });
  expect(select(ref, "T-a").rule).toBe("approval-missing");
  repo.write({ [journal]: repo.read(journal).replace('"exit_code":2', '"exit_code":0') });
  expect(select(ref, "T-a").rule).toBe("record-invalid");
});

test("the CLI exits 10 on a refusal and 1 on a torn journal, and writes nothing", async () => {
  const { repo, dir, journal } = await approvedPlan();
  const before = repo.read(journal);
  const refusal = await repo.dwp(["scheduler", "authorize", dir, "--file", "-"], {
    input: '{"type":"select","task":"T-z"}',
  });
  expect([refusal.exitCode, JSON.parse(refusal.stdout).rule]).toEqual([10, "unknown-task"]);
  expect(repo.read(journal)).toBe(before);

  repo.write({ [journal]: `${before}{"seq` });
  expect((await repo.dwp(["scheduler", "ready", dir])).exitCode).toBe(1);
  repo.write({ [`${dir}/contract.json`]: "{}" });
  expect(await repo.dwp(["scheduler", "boosts", dir])).toMatchObject({
    exitCode: 10,
    stdout: expect.stringContaining("contract-invalid"),
  });
});

test("a limit that the host cannot meter does not bind, and authorize says so", async () => {
  const limits = [{ id: "spend", limit: 0, unit: "USD", enforcement: "enforced", metering_source: "host" }];
  const { repo } = await approvedPlan({ contract: { resource_envelope: { limits } } });
  const proposal = JSON.stringify(
    adaptation({ kind: "split", resource_impact: { declared: 1, unit: "USD" } }),
  );
  const ask = (...flags) => repo.dwp(["scheduler", "authorize", "--json", proposal, ...flags]);
  expect(await ask()).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("does not bind") });
  expect((await ask("--caps", '{"meter_spend": true}')).exitCode).toBe(10);
});

test("a field of the wrong type is refused, whatever it holds", async () => {
  const { ref } = await approvedPlan();
  for (const task of [["T-a"], { toString: 1 }]) expect(select(ref, task).rule).toBe("unknown-task");
  const resource_impact = { declared: { toString: 1, valueOf: 1 }, unit: "USD" };
  expect(judge(ref, adaptation({ resource_impact })).rule).toBe("adaptation-shape");
});
