import { appendFileSync, readdirSync, renameSync, rmSync } from "node:fs";
import { sha256 } from "@dwp/wire";
import { describe, expect, test } from "vitest";
import { approvedPlan, draftContract, draftDocument, PLAN_NAME } from "#kit/plan.ts";
import { Sandbox } from "#kit/sandbox.ts";
import {
  amend,
  appendRaw,
  completeTask,
  materialize,
  projectSnapshot,
  runGate,
  signOff,
  startTask,
} from "../src/index.ts";
import { rollJournal } from "../src/internal.ts";

const A = { task: "T-a", criterion: "AC-a" };
const OK = { "src/a.txt": "ok" };
const containing = (words) => expect.stringContaining(words);
const observe = ({ ref }, statement, more = {}) =>
  appendRaw(ref, { type: "observation", payload: { statement, trust: "asserted" }, ...more });

async function started(sketch = {}) {
  const plan = await approvedPlan({ files: OK, ...sketch });
  await startTask(plan.ref, A);
  return plan;
}

describe("materialize", () => {
  const folderWith = (files) => new Sandbox(new Sandbox().path(PLAN_NAME)).write(files);
  const approve = ({ root }, contract = {}) =>
    materialize({ dir: root }, { draft: draftDocument({ contract }), authority: "Ada" });

  test("the approval is a person's, and holds the digest of the Markdown in name order", async () => {
    const folder = folderWith({ "2.md": "two", "10.md": "ten", "notes.txt": "no", "sub/3.md": "no" });
    await approve(folder);
    expect(JSON.parse(folder.read("journal.ndjson"))).toMatchObject({
      type: "approval",
      actor: { kind: "human", identity: "Ada" },
      plan_digest: sha256("tentwo"),
    });
  });

  test("a folder with no Markdown, or with another name, gets no contract", async () => {
    const [bare, misnamed] = [folderWith({}), folderWith({ "README.md": "" })];
    await expect(approve(bare)).rejects.toThrow("no .md file");
    await expect(approve(misnamed, { plan: "PLAN_002_other_name" })).rejects.toThrow("PLAN_002_other_name");
    expect([readdirSync(bare.root), readdirSync(misnamed.root)]).toEqual([[], ["README.md"]]);
  });

  test("the first contract and the manifest are never rewritten, and an amendment is a new file", async () => {
    const { repo, ref, dir, events } = await approvedPlan();
    const firstFiles = () => ["contract.json", "manifest.json"].map((name) => repo.read(`${dir}/${name}`));
    const before = firstFiles();
    const request = { draft: draftDocument({ contract: { title: "Second" } }), authority: "Ada" };
    await expect(materialize(ref, request)).rejects.toMatchObject({ code: "already_materialized" });

    const { contractId } = await amend(ref, { ...request, reason: "Better." });
    expect(firstFiles()).toEqual(before);
    expect(repo.read(`${dir}/contracts/contract.r1.json`)).toBe(before[0]);
    expect(events().slice(1)).toMatchObject([
      {
        type: "amendment",
        contract_id: events()[0].contract_id,
        note: containing(`amendment to revision 2 contract ${contractId}`),
      },
      { type: "approval", contract_id: contractId },
    ]);
  });
});

test("while an interrupted amendment is pending, a different one is refused", async () => {
  const { repo, ref, dir, journal } = await approvedPlan();
  const amendTo = (title) =>
    amend(ref, { draft: draftDocument({ contract: { title } }), authority: "Ada", reason: "Better." });
  const beforeEvents = repo.read(journal);
  await amendTo("Second");
  repo.write({ [journal]: beforeEvents });
  renameSync(`${dir}/contracts/contract.r2.json`, `${dir}/contracts/.contract.r2.json.pending`);

  await expect(amendTo("Another")).rejects.toThrow("a different revision 2 is pending");
  expect(await amendTo("Second")).toMatchObject({ changed: true, revision: 2 });
});

describe("append", () => {
  test("an event is one line of canonical ASCII, stamped to the second", async () => {
    const plan = await approvedPlan();
    await observe(plan, "Çay\n😀");
    expect(plan.repo.read(plan.journal).split("\n").slice(1)).toEqual([
      expect.stringMatching(
        /^{"actor":[ -~]*,"seq":2,"statement":"\\u00c7ay\\n\\ud83d\\ude00","trust":"asserted","ts":"[\d-]{10}T[\d:]{8}Z","type":"observation"}$/,
      ),
      "",
    ]);
  });

  test.each(["gate_run", "delegation"])("a gate run or a delegation cannot be appended: %s", async (type) => {
    const { ref } = await approvedPlan();
    await expect(appendRaw(ref, { type, payload: {} })).rejects.toMatchObject({ code: "reserved_event" });
  });

  test("an idempotent append gives the oldest equal event of the same actor, also from an archive", async () => {
    const plan = await approvedPlan();
    const seqs = [await observe(plan, "x"), await observe(plan, "x")];
    await rollJournal(plan.ref);
    seqs.push(await observe(plan, "x", { idempotent: true }));
    seqs.push(await observe(plan, "x", { idempotent: true, actor: { kind: "agent", identity: "other" } }));
    expect(seqs).toEqual([2, 3, 2, 4]);
  });

  test("a last event without its line feed is kept, and the repair is on record", async () => {
    const plan = await approvedPlan();
    const line = plan.repo.read(plan.journal).trimEnd();
    plan.repo.write({ [plan.journal]: line });
    await observe(plan, "x");
    expect(plan.events()).toMatchObject([
      { type: "approval" },
      { type: "journal_repair", byte_offset: line.length, cause: containing("framing newline restored") },
      { type: "observation" },
    ]);
  });

  test("a partial line in an archive is no torn tail: it stops writers, and stays", async () => {
    const plan = await approvedPlan();
    const archive = await rollJournal(plan.ref);
    appendFileSync(archive, '{"torn');
    await expect(observe(plan, "x")).rejects.toMatchObject({ code: "journal_damaged" });
    expect(plan.repo.read(archive)).toMatch(/{"torn$/);
  });
});

test("start is refused, on record, before its prerequisites are done or without an approval", async () => {
  const { repo, ref, journal, events } = await approvedPlan({
    tasks: [{ id: "a" }, { id: "b", after: ["a"] }],
  });
  const refusalOf = async (task) => {
    await expect(startTask(ref, { task })).rejects.toMatchObject({ kind: "denied" });
    return events().at(-1);
  };
  const refusal = { type: "refusal", stage: "task_start" };
  expect(await refusalOf("T-b")).toMatchObject({
    ...refusal,
    subject: "T-b",
    reason: containing("prerequisite(s) not complete: T-a"),
  });
  repo.write({ [journal]: "" });
  expect(await refusalOf("T-a")).toMatchObject({
    ...refusal,
    subject: "task_start",
    reason: containing("no approval event cites the live contract_id"),
  });
});

describe("gate", () => {
  test("nothing runs for a task that has not started, or for another task's criterion", async () => {
    const { ref, events } = await started({ tasks: [{ id: "a" }, { id: "b" }] });
    await expect(runGate(ref, { task: "T-b", criterion: "AC-b" })).rejects.toThrow("not started");
    await expect(runGate(ref, { task: "T-a", criterion: "AC-b" })).rejects.toThrow("gate_intent");
    expect(events()).toHaveLength(2);
  });

  test("a run is observed by the helper, at the repository's root, and points at its log", async () => {
    const { repo, ref, dir, events } = await started();
    const { log } = await runGate(ref, A);
    expect(events().at(-1)).toMatchObject({
      ...A,
      actor: { kind: "helper", identity: "dwp-ledger/7.0" },
      trust: "observed",
      command: "grep ok src/a.txt",
      cwd: repo.root,
      timeout_seconds: 600,
      evidence_path: log,
    });
    expect(JSON.parse(repo.read(`${dir}/evidence.jsonl`))).toMatchObject({ ...A, exit_code: 0, log, seq: 3 });
  });

  test("a pass is reused only with the same files, environment, selection and attempt", async () => {
    const { repo, ref } = await started();
    const reused = async (request = {}, at = ref) => (await runGate(at, { ...A, ...request })).reused;
    expect([await reused(), await reused(), await reused({ reuse: false })]).toEqual([false, true, false]);
    repo.write({ "elsewhere.txt": "" });
    expect(await reused()).toBe(false);
    await startTask(ref, { ...A, restart: true });
    expect(await reused()).toBe(false);
    expect(await reused({ selection: "other" })).toBe(false);
    expect(
      await reused({ selection: "other" }, { ...ref, env: { ...process.env, VIRTUAL_ENV: "/other" } }),
    ).toBe(false);
  });
});

test("a sign-off needs a started task and an existing file, and is recorded as a person's claim", async () => {
  const { ref, events } = await approvedPlan({ tasks: [{ id: "a", evidence: ["asserted"] }] });
  const sign = (evidencePath) => signOff(ref, { criterion: "AC-a", authority: "Ada", evidencePath });
  await expect(sign("README.md")).rejects.toThrow("not started");
  await startTask(ref, A);
  await expect(sign("absent.md")).rejects.toMatchObject({ code: "evidence_missing" });
  await sign("README.md");
  expect(events().at(-1)).toMatchObject({
    type: "gate_run",
    command: "signoff (asserted, not executed)",
    trust: "asserted",
    actor: { kind: "human", identity: "Ada" },
    evidence_path: "README.md",
  });
});

describe("complete", () => {
  test("a refusal is on record, with the criteria that lack evidence", async () => {
    const { ref, events } = await started();
    await expect(completeTask(ref, A)).rejects.toThrow("zero-test control");
    expect(events().at(-1)).toMatchObject({
      type: "refusal",
      subject: "T-a",
      stage: "gate",
      reason: containing("criteria without in-window accepted evidence: AC-a"),
    });
  });

  test("an invariant must have passed since the task started", async () => {
    const plan = await approvedPlan({
      files: OK,
      contract: { invariants: [{ id: "INV-x", statement: "Holds." }] },
    });
    await observe(plan, "INV-x: pass");
    await startTask(plan.ref, A);
    await runGate(plan.ref, A);
    await expect(completeTask(plan.ref, A)).rejects.toThrow(
      "INV-x last evaluated at seq 2, before the task start 3",
    );
    const seq = await observe(plan, "INV-x: fail: it broke");
    await expect(completeTask(plan.ref, A)).rejects.toThrow(`INV-x failed (seq ${seq})`);
    await observe(plan, "INV-x: pass");
    await completeTask(plan.ref, A);
  });

  test("a criterion that declares no control closes with a warning, which is recorded once", async () => {
    const { ref, events } = await started({ tasks: [{ id: "a", control: null }] });
    await runGate(ref, A);
    const warnings = [];
    for (const _ of [1, 2]) await completeTask({ ...ref, warn: (text) => warnings.push(text) }, A);
    expect(warnings).toEqual([containing("§5.1.4 control missing: AC-a closed on ordinary evidence")]);
    expect(events().filter(({ statement }) => statement === warnings[0])).toHaveLength(1);
  });
});

test("the snapshot has the last sample and the last question of authority, and is rebuilt from the record alone", async () => {
  const plan = await started();
  const { repo, ref, dir } = plan;
  await runGate(ref, A);
  await startTask(ref, { ...A, restart: true });
  for (const value of [5, 3]) {
    const payload = { source: "me", value, unit: "hours", limit_id: "hours", trust: "asserted" };
    await appendRaw(ref, { type: "resource_sample", payload });
  }
  for (const category of ["new_authority", "missing_intent"])
    await appendRaw(ref, {
      type: "intervention",
      payload: { category, description: "d", question: `${category}?` },
    });
  await rollJournal(ref);

  const snapshot = repo.read(`${dir}/state.json`);
  expect(JSON.parse(snapshot)).toMatchObject({
    archives: [{ file: "journal-archive-000001-000008.ndjson", first_seq: 1, last_seq: 8 }],
    checkpoint: "new_authority?",
    resources: { latest_samples: { hours: { seq: 6, trust: "asserted", value: 3 } } },
    tasks: [{ status: "in_progress", criteria: [{ satisfied: false, started_seq: 4, stale_seqs: [3] }] }],
  });
  rmSync(`${dir}/state.json`);
  await projectSnapshot(ref);
  expect(repo.read(`${dir}/state.json`)).toBe(snapshot);
});

const url = (label) => `https://deepworkplan.com/schema/${label}.json`;
const withState = (generation) => ({
  "state.json": { schema: url(`plan-state/${generation}`) },
  "manifest.json": { schema: url(`plan-manifest/${generation}`) },
});

test.each([
  ["v1", withState("v1")],
  ["v2", withState("v2")],
  ["v5", withState("v5")],
  [
    "v9",
    {
      "contract.json": draftContract({ contract: { schema: url("plan-contract/v9") } }),
      "manifest.json": { schema: url("plan-manifest/v7"), contract: { path: "contract.json" } },
    },
  ],
])("a %s plan is named, and neither converted nor written to", async (generation, files) => {
  const plan = new Sandbox(new Sandbox().path(PLAN_NAME)).write({ "README.md": "# Old\n" });
  for (const [name, value] of Object.entries(files)) plan.write({ [name]: JSON.stringify(value) });
  const contents = () => readdirSync(plan.root).map((name) => [name, plan.read(name)]);
  const before = contents();
  const ref = { dir: plan.root };
  const named = new RegExp(`\\b${generation}\\b`);
  await expect(projectSnapshot(ref)).rejects.toThrow(named);
  await expect(materialize(ref, { draft: draftDocument(), authority: "Ada" })).rejects.toThrow(named);
  expect(contents()).toEqual(before);
});
