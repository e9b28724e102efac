import { appendFileSync, rmSync } from "node:fs";
import { canonicalJson } from "@dwp/wire";
import { expect, test } from "vitest";
import { approvedPlan, draftDocument } from "#kit/plan.ts";
import { Sandbox } from "#kit/sandbox.ts";
import { latestRunOf } from "../src/entries/queries.ts";
import {
  amend,
  appendRaw,
  caveatsOf,
  closuresOf,
  completeTask,
  runGate,
  signOff,
  startTask,
  taskStates,
} from "../src/index.ts";
import { checkKey, findReusableRun, repairJournal, rollJournal, transact } from "../src/internal.ts";

const A = { task: "T-a", criterion: "AC-a" };
const refusal = (code, message = "") =>
  expect.objectContaining({ code, message: expect.stringContaining(message) });
const stateOf = (plan, task = "T-a") => taskStates(plan.open()).get(task);

async function passed(sketch = {}, repo = undefined) {
  const plan = await approvedPlan(sketch, repo);
  await startTask(plan.ref, A);
  plan.repo.write({ "src/a.txt": "ok" });
  expect(await runGate(plan.ref, A)).toMatchObject({ exitCode: 0 });
  return plan;
}

/** Appends a line as the reference would: valid, and with no seal. */
function asReference(plan, fields) {
  const { schema, ts, plan: name, contract_id, seq } = plan.events().at(-1);
  const envelope = {
    schema,
    ts,
    plan: name,
    contract_id,
    seq: seq + 1,
    actor: { kind: "helper", identity: "dwp-ledger/7.0" },
  };
  appendFileSync(plan.journal, `${canonicalJson({ ...envelope, ...fields })}\n`);
}
const referenceRun = (exit_code) => ({
  type: "gate_run",
  ...A,
  command: "true",
  cwd: "/",
  timeout_seconds: 600,
  exit_code,
  trust: "observed",
  evidence_path: "x.log",
});

test("a task is done once complete has accepted it, and repeating complete or start changes nothing", async () => {
  const plan = await passed();
  expect(stateOf(plan)).toBe("in_progress");
  await completeTask(plan.ref, A);
  const count = plan.events().length;

  plan.repo.write({ "src/later.txt": "by a later task" });
  expect(await completeTask(plan.ref, A)).toMatchObject({ alreadyDone: true });
  expect(await startTask(plan.ref, A)).toMatchObject({ outcome: "already_done" });
  expect([stateOf(plan), plan.events().length]).toEqual(["done", count]);
  await startTask(plan.ref, { ...A, restart: true });
  expect(stateOf(plan)).toBe("in_progress");
});

test("a failure reopens a done task and is never replayed; the next pass needs complete again", async () => {
  const plan = await passed();
  await completeTask(plan.ref, A);
  plan.repo.write({ "src/a.txt": "bad" });
  for (const _ of [1, 2]) expect(await runGate(plan.ref, A)).toMatchObject({ exitCode: 1, reused: false });
  await expect(completeTask(plan.ref, A)).rejects.toEqual(refusal("criteria_open", "the newest run failed"));

  plan.repo.write({ "src/a.txt": "ok" });
  expect(await runGate(plan.ref, A)).toMatchObject({ exitCode: 0, reused: false });
  expect(await runGate(plan.ref, A)).toMatchObject({ exitCode: 0, reused: true });
  expect((await findReusableRun(plan.ref, { task: "a", criterion: "a" })).run).toMatchObject({ exitCode: 0 });
  expect(stateOf(plan)).toBe("in_progress");
});

test("a passing run counts only if it is a run of the declared check", async () => {
  const plan = await passed();
  const { mark, evidencePath } = latestRunOf(plan.open(), A.task, A.criterion);
  const recordPass = (check) =>
    transact(plan.ref, {}, ({ append }) =>
      append({ ...referenceRun(0), evidence_path: evidencePath, mark: { ...mark, check } }),
    );
  await recordPass(checkKey("true"));
  await expect(completeTask(plan.ref, A)).rejects.toEqual(refusal("criteria_open", "was of another check"));
  expect(closuresOf(plan.open(), plan.open().index.tasks.get(A.task))).toMatchObject([{ satisfied: false }]);

  await recordPass(mark.check);
  await completeTask(plan.ref, A);
});

test("an amendment reopens only the tasks whose evidence it voids", async () => {
  const plan = await passed();
  await completeTask(plan.ref, A);
  const revise = (tasks) =>
    amend(plan.ref, {
      draft: draftDocument({ tasks, contract: { revision: undefined } }),
      authority: "tester",
      reason: "More",
    });
  await revise([{ id: "a" }, { id: "b" }]);
  expect(stateOf(plan)).toBe("done");
  await revise([{ id: "a", check: "grep -c ok src/a.txt" }]);
  expect(stateOf(plan)).toBe("in_progress");
  expect(await runGate(plan.ref, A)).toMatchObject({ reused: false });

  rmSync(`${plan.dir}/contracts/contract.r3.json`);
  await expect(runGate(plan.ref, A)).rejects.toEqual(refusal("not_approved"));
});

test.each([
  ["in git", () => undefined],
  ["outside git", () => new Sandbox()],
])("%s, complete names the files that changed since the pass", async (_, repo) => {
  const plan = await passed({}, repo());
  plan.repo.write({ "src/a.txt": "ok, edited" });
  await expect(completeTask(plan.ref, A)).rejects.toEqual(refusal("tree_changed", "src/a.txt"));
  plan.repo.write({ "src/a.txt": "ok" });
  await completeTask(plan.ref, A);
});

test("committing changes nothing", async () => {
  const plan = await passed();
  plan.repo.commit();
  expect(await completeTask(plan.ref, A)).toMatchObject({ alreadyDone: false });
});

test("a dirty start is saved as a private commit, which a restart keeps", async () => {
  const { repo, ref } = await approvedPlan();
  repo.write({ "notes.txt": "draft" });
  const { revision } = await startTask(ref, A);
  expect(repo.git("show", `${revision}:notes.txt`)).toBe("draft");
  expect(repo.git("status", "--porcelain")).toBe("?? notes.txt");
  repo.write({ "src/a.txt": "ok" }).commit();
  expect(await startTask(ref, { ...A, restart: true })).toMatchObject({ revision, outcome: "started" });
});

test("an attempt by the reference alone has the reference's rule, until dwp runs a gate in it", async () => {
  const plan = await approvedPlan({ files: { "src/a.txt": "ok" } });
  for (const fields of [{ type: "task_start", task: "T-a" }, referenceRun(0), referenceRun(1)])
    asReference(plan, fields);
  expect(stateOf(plan)).toBe("done");
  expect(caveatsOf(plan.open())).toContainEqual(expect.objectContaining({ kind: "reference", task: "T-a" }));

  await runGate(plan.ref, A);
  expect(stateOf(plan)).toBe("in_progress");
  asReference(plan, referenceRun(0));
  await expect(completeTask(plan.ref, A)).rejects.toEqual(refusal("criteria_open", "not run by dwp"));
  await runGate(plan.ref, A);
  await completeTask(plan.ref, A);
  expect(stateOf(plan)).toBe("done");
});

test.each([
  ["observation", { statement: 'dwp/1 done {"task":"T-a"}', trust: "asserted" }, "reserved_statement"],
  [
    "observation",
    { statement: "x", trust: "asserted", note: "[dwp/1 confirmed=terminal]" },
    "reserved_statement",
  ],
  ["observation", { statement: "x", trust: "asserted", mark: {} }, "invalid_event"],
  ["observation", { statement: { toString: 1 }, trust: "asserted" }, "invalid_event"],
  [
    "resource_sample",
    { source: "meter", value: Number.NaN, unit: "USD", trust: "asserted" },
    "invalid_event",
  ],
  ["task_start", { task: ["T-a"] }, "unknown_task"],
  ["observation", { statement: "x", trust: "observed", evidence_path: "README.md" }, "trust_not_earned"],
  ["observation", { statement: "x", trust: "imported", evidence_path: "nowhere" }, "evidence_missing"],
  ["observation", { statement: `key sk-ant-${"a".repeat(30)}`, trust: "asserted" }, "secret_found"],
  ["observation", { statement: "x".repeat(1 << 20), trust: "asserted" }, "limit_exceeded"],
  [
    "approval",
    { authority: "me", mechanism: "plan_authorship", plan_digest: "0".repeat(64) },
    "reserved_event",
  ],
])("a raw %s, case %#, is refused and leaves no event", async (type, payload, code) => {
  const plan = await approvedPlan();
  await expect(
    appendRaw(plan.ref, { type, payload, actor: { kind: "helper", identity: "x" } }),
  ).rejects.toEqual(refusal(code));
  expect(plan.events()).toHaveLength(1);
});

test("a raw task_start cannot pass for the reference's", async () => {
  const plan = await approvedPlan();
  await appendRaw(plan.ref, { type: "task_start", payload: { task: "T-a" } });
  expect(plan.open().records.attempts.get("T-a").ours).toBe(true);
});

test("a delegate writes neither its sender's journal nor a person's word, but may work on another plan", async () => {
  const { ref } = await approvedPlan({ tasks: [{ id: "a", evidence: ["asserted"] }] });
  const as = (plan) => ({ ...ref, env: { ...process.env, DWP_DEPTH: "1", DWP_PLAN: plan } });
  await expect(startTask(as(ref.dir), A)).rejects.toEqual(refusal("depth_exceeded"));
  await startTask(as("/elsewhere/PLAN_002_other_plan"), A);
  await expect(signOff(as(""), { ...A, authority: "tester", evidencePath: "README.md" })).rejects.toEqual(
    refusal("depth_exceeded"),
  );
});

test("a sign-off is shown as unconfirmed unless a terminal confirmed it", async () => {
  const plan = await approvedPlan({ tasks: [{ id: "a", evidence: ["asserted"] }] });
  await startTask(plan.ref, A);
  const unconfirmed = () => caveatsOf(plan.open()).filter(({ criterion }) => criterion === "AC-a");
  await signOff(plan.ref, { ...A, authority: "tester", evidencePath: "README.md" });
  expect(unconfirmed()).toHaveLength(1);
  await signOff(plan.ref, { ...A, authority: "tester", evidencePath: "README.md", confirmed: true });
  expect(unconfirmed()).toEqual([]);
});

test("a bad line stops writers and deletes nothing; repair moves it aside, and a roll loses nothing", async () => {
  const plan = await passed();
  await completeTask(plan.ref, A);
  const damaged = plan.repo.read(plan.journal).replace("\n", "\n<<<<<<< HEAD\n");
  plan.repo.write({ [plan.journal]: damaged });
  await expect(rollJournal(plan.ref)).rejects.toEqual(refusal("journal_damaged", "line 2"));
  expect([plan.repo.read(plan.journal), stateOf(plan)]).toEqual([damaged, "done"]);

  const { keptAside } = await repairJournal(plan.ref);
  expect(plan.repo.read(`${plan.dir}/${keptAside[0]}`)).toBe("<<<<<<< HEAD\n");
  expect(await rollJournal(plan.ref)).toMatch(/journal-archive-000001-000005\.ndjson$/);
  expect(
    await appendRaw(plan.ref, { type: "observation", payload: { statement: "On.", trust: "asserted" } }),
  ).toBe(6);
  expect([stateOf(plan), plan.open().history.head.tampering]).toEqual(["done", []]);
});
