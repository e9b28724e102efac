import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { amend, appendRaw, projectSnapshot } from "@dwp/ledger";
import { repairJournal, rollJournal } from "@dwp/ledger/internal";
import { describe, expect, test } from "vitest";
import { draftDocument } from "#kit/plan.ts";
import { describePublished, PUBLISHED } from "#kit/published.ts";
import { Sandbox } from "#kit/sandbox.ts";
import { listPlanFiles, verifyPlan } from "../src/index.ts";
import { recordReview, repairPlan } from "../src/internal.ts";
import { donePlan, startedPlan } from "./steps.ts";

const unstamped = (contract: string) => contract.replace(/ "contract_id": "\w+",/, "");
const amendTitle = (ref, title: string) =>
  amend(ref, {
    draft: draftDocument({ contract: { title, revision: undefined } }),
    authority: "tester",
    reason: "Better.",
  });

test("a plan that was amended, projected and rolled is sound, and verify changes none of it", async () => {
  const plan = await startedPlan();
  await projectSnapshot(plan.ref);
  await amendTitle(plan.ref, "Second");
  expect(await plan.findings()).toEqual([]);
  await rollJournal(plan.ref);
  await plan.finish();

  const contents = () => [
    readdirSync(plan.dir),
    listPlanFiles(plan.dir).map((file) => plan.repo.read(join(plan.dir, file))),
  ];
  const before = contents();
  expect(await verifyPlan(plan.ref, { complete: true, rerun: true })).toMatchObject({ ok: true, done: 1 });
  expect(contents()).toEqual(before);
  expect(await plan.notes()).toMatch(/revision 2 by tester is unconfirmed.*\n.*AC-a is unproven/);
});

describe("the journal", () => {
  async function failedThenDone() {
    const plan = await startedPlan();
    await plan.gate();
    return plan.finish();
  }

  test.each([
    ["edited", (lines) => lines.with(2, lines[2].replace('"exit_code":2', '"exit_code":0'))],
    ["dropped", (lines) => lines.toSpliced(2, 1)],
    ["repeated", (lines) => lines.toSpliced(2, 0, lines[2])],
    ["stripped of its seal", (lines) => lines.with(2, lines[2].replace(/"note":"[^"]*",/, ""))],
  ])("a line that was %s is found, until a repair puts it on record", async (_, change) => {
    const plan = await failedThenDone();
    plan.editLines(change);
    expect(await plan.findings()).toContain("journal_edited");
    await repairJournal(plan.ref);
    expect(await plan.findings()).toEqual([]);
    expect(await plan.notes()).toContain("a repair put on record");
  });

  test("a damaged line is a finding; a torn tail, a BOM and CRLF are not", async () => {
    const plan = await donePlan();
    plan.edit(plan.journal, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}{"seq":`);
    expect(await plan.findings({ complete: true })).toEqual([]);
    expect(await plan.notes()).toContain("torn");
    plan.editLines((lines) => lines.toSpliced(1, 0, "garbage").slice(0, -1));
    expect(await plan.findings()).toEqual(["journal_damaged"]);
  });

  test("cutting off a last, failing run is found, until the gate runs again", async () => {
    const plan = await donePlan();
    plan.repo.write({ "src/a.txt": "no" });
    await plan.gate();
    plan.editLines((lines) => lines.slice(0, -1));
    expect(await plan.findings()).toEqual(["run_missing"]);
    await plan.gate();
    expect(await plan.findings({ complete: true })).toEqual(["not_complete"]);
  });

  test("an appended event must fit the contract that it cites", async () => {
    const plan = await donePlan();
    const run = { ...plan.events()[2], note: undefined, seq: 9 };
    const forged = [
      { ...run, task: "T-other" },
      { ...run, seq: 10, contract_id: "0".repeat(64) },
    ];
    plan.editLines((lines) => [...lines, ...forged.map((event) => JSON.stringify(event))]);
    expect(await plan.findings()).toEqual(["unknown_contract", "invalid_event"]);
  });

  test("a lost log can be put on record, unless a done task rests on it", async () => {
    const plan = await failedThenDone();
    const [failure, pass] = plan
      .events()
      .flatMap(({ evidence_path: log }) => (log ? join(plan.dir, log) : []));
    rmSync(failure);
    plan.edit(pass, (text) => `${text} `);
    expect(await plan.findings()).toEqual(["log_missing", "log_edited"]);
    expect((await repairPlan(plan.ref)).acknowledged).toHaveLength(2);
    expect(await plan.findings()).toEqual(["log_edited"]);
    await plan.start("a", true);
    await plan.finish();
    expect(await plan.findings({ complete: true })).toEqual([]);
  });
});

describe("the other files", () => {
  const retitle = (text: string) => unstamped(text).replace("Do part a", "Do nothing");

  test.each([
    ["contract.json", (text) => text.replace("Do part a", "Do nothing"), "invalid_contract"],
    ["contract.json", retitle, "contract_chain"],
    ["contracts/contract.r1.json", retitle, "contract_chain"],
    ["contracts/contract.r2.json", retitle, "not_approved"],
    ["contracts/contract.r2.json", () => "{", "contract_corrupt"],
    ["manifest.json", (text) => text.replace(/"id": "./, '"id": "x'), "manifest_mismatch"],
    ["state.json", (text) => text.replace("in_progress", "completed"), "snapshot_mismatch"],
    ["state.json", () => "", "snapshot_mismatch"],
    ["journal.ndjson", (text) => text.replace(/[^\n]*\n$/, ""), "snapshot_mismatch"],
  ])("an edit of %s is found (%#)", async (file, change, code) => {
    const plan = await startedPlan();
    await amendTitle(plan.ref, "Second");
    await projectSnapshot(plan.ref);
    plan.edit(join(plan.dir, file), change);
    expect(await plan.findings()).toContain(code);
  });

  test("deleting the live revision does not bring back the one before", async () => {
    const plan = await startedPlan();
    await amendTitle(plan.ref, "Second");
    rmSync(join(plan.dir, "contracts"), { recursive: true });
    expect(await plan.findings()).toEqual(["not_approved", "unknown_contract"]);
  });
});

describe("--complete and --rerun", () => {
  test("a claim of completion, or a critical review, leaves a plan incomplete", async () => {
    const plan = await startedPlan();
    await appendRaw(plan.ref, {
      type: "observation",
      payload: { statement: "T-a is done", trust: "asserted" },
    });
    await recordReview(plan.ref, "critical", "It leaks.");
    expect(await plan.findings()).toEqual([]);
    expect(await plan.findings({ complete: true })).toEqual(["not_complete", "review_critical"]);
  });

  test("later work that breaks a done task, or an invariant, fails the rerun alone", async () => {
    const plan = await donePlan({
      contract: { invariants: [{ id: "INV-tidy", statement: "No junk." }] },
      policy: { invariants: { "INV-tidy": { check: "test ! -e junk" } } },
    });
    plan.repo.write({ "src/a.txt": "no", junk: "" });
    expect(await plan.findings({ complete: true })).toEqual([]);
    const { reruns } = await verifyPlan(plan.ref, { rerun: true });
    expect(reruns).toMatchObject([
      { subjects: [{ id: "AC-a", task: "T-a" }], exitCode: 1 },
      { subjects: [{ id: "INV-tidy" }], exitCode: 1 },
    ]);
  });

  test("a check that has become empty fails the rerun", async () => {
    const plan = await donePlan({ tasks: [{ id: "a", check: "cat src/a.txt" }] });
    plan.repo.write({ "src/a.txt": "1..0\n" });
    expect(await plan.findings({ rerun: true })).toEqual(["rerun_failed"]);
  });

  test("a command that nobody approved is never run", async () => {
    const plan = await donePlan();
    plan.edit(join(plan.dir, "contract.json"), (text) =>
      unstamped(text).replaceAll("grep ok src/a.txt", "grep ok src/a.txt > ran"),
    );
    expect(await plan.findings({ rerun: true })).toContain("not_approved");
    expect(plan.repo.has("ran")).toBe(false);
  });
});

describePublished("plans that the reference wrote", () => {
  function copyOf(name: string) {
    const source = join(PUBLISHED, "plans", name);
    const folder = readdirSync(source).find((entry) => entry.startsWith("PLAN_"));
    const repo = new Sandbox();
    cpSync(join(source, folder), repo.path(".dwp/plans", folder), { recursive: true });
    return { repo, dir: repo.path(".dwp/plans", folder) };
  }

  test.each(["a-v7-happy-path", "b-v6-plan", "c-amended", "d-unicode-numbers"])(
    "%s is sound",
    async (name) => {
      const { findings, notes } = await verifyPlan(copyOf(name));
      expect(findings).toEqual([]);
      expect(notes.map(({ kind }) => kind)).toContain("reference");
    },
  );

  test("a failure edited into a pass is given away by its log", async () => {
    const { repo, dir } = copyOf("a-v7-happy-path");
    const log = join(dir, "gates/T-unique/012-node---test-checks-unique.mjs.log");
    repo.write({ [log]: repo.read(log).replace("--- exit 0", "--- exit 1") });
    expect((await verifyPlan({ dir })).findings).toMatchObject([{ code: "log_edited" }]);
  });
});
