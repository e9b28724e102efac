import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { appendRaw, openPlan, runGate } from "@dwp/ledger";
import { rollJournal } from "@dwp/ledger/internal";
import { prettyJson, sha256 } from "@dwp/wire";
import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { Sandbox } from "#kit/sandbox.ts";
import { exportPlan, receiptOf, verifyPlan } from "../src/index.ts";
import { recordReview, screenPlanFile } from "../src/internal.ts";
import { donePlan, startedPlan } from "./steps.ts";

const TOKEN = `ghp_${"a1".repeat(18)}`;
const cite = ({ ref }, evidence_path: string) =>
  appendRaw(ref, { type: "observation", payload: { statement: "Seen.", trust: "imported", evidence_path } });

test("an export brings cited files along, but nothing from outside the repository", async () => {
  const plan = await donePlan({ files: { "docs/note.md": "Seen." } });
  const outside = new Sandbox().write({ private: "" }).path("private");
  symlinkSync(outside, join(plan.dir, "link"));
  plan.repo.write({
    [`${plan.dir}/lane/.git`]: "",
    [`${plan.dir}/lane/code`]: "",
    [`${plan.dir}/.cache/x`]: "",
  });
  for (const pointer of ["docs/note.md", "../../../src/a.txt", outside]) await cite(plan, pointer);
  await rollJournal(plan.ref);

  const dest = new Sandbox();
  const { files, missingEvidence } = await exportPlan(plan.ref, dest.root);
  expect(files.filter((file) => !/^(gates|journal)/.test(file)).sort()).toEqual([
    "README.md",
    "contract.json",
    "docs/note.md",
    "evidence.jsonl",
    "manifest.json",
    "src/a.txt",
    "state.json",
  ]);
  expect(missingEvidence).toEqual([outside]);
  expect(readdirSync(dirname(dest.root))).toHaveLength(1);
  expect(await verifyPlan({ dir: dest.root }, { complete: true })).toMatchObject({ ok: true });
});

test("an export replaces only an earlier export of the same plan", async () => {
  const plan = await donePlan();
  for (const dest of [plan.repo.root, plan.dir, join(plan.dir, "copy")])
    await expect(exportPlan(plan.ref, dest)).rejects.toMatchObject({ code: "bad_destination" });

  const dest = new Sandbox();
  await exportPlan(plan.ref, dest.root);
  await rollJournal(plan.ref);
  dest.write({ "mine.txt": "" });
  await exportPlan(plan.ref, dest.root);
  expect(dest.has("mine.txt")).toBe(true);
  expect((await verifyPlan({ dir: dest.root })).ok).toBe(true);

  dest.write({ "README.md": "Another story" });
  expect((await verifyPlan({ dir: dest.root })).findings).toMatchObject([{ code: "export_changed" }]);
});

test("a redacted log verifies as exported, and not once it is edited", async () => {
  const plan = await startedPlan();
  plan.repo.write({ "src/a.txt": `ok ${TOKEN}` });
  const { log } = await plan.gate();
  const dest = new Sandbox();
  expect((await exportPlan(plan.ref, dest.root)).redacted).toEqual([log]);
  expect((await verifyPlan({ dir: dest.root })).ok).toBe(true);
  dest.write({ [log]: "" });
  expect((await verifyPlan({ dir: dest.root })).findings[0].code).toBe("log_edited");
});

test.each([
  ["behind a colour code", `\x1b[32m${TOKEN}\x1b[0m`, "<redacted>"],
  ["among bytes that are not text", `\xff\0 ${TOKEN}`, "\xff\0 <redacted>"],
  ["known only from the environment", "is hunter2hunter2", "is <redacted>"],
])("a secret %s is redacted", (_, content, screened) => {
  const path = new Sandbox().write({ log: Buffer.from(content, "latin1") }).path("log");
  expect(screenPlanFile(path, "log", { DB_PASSWORD: "hunter2hunter2" })?.toString("latin1")).toBe(screened);
});

test("a secret in the journal stops the export before anything is written", async () => {
  const plan = await startedPlan();
  await recordReview(plan.ref, "clean", "logged in with hunter2hunter2");
  const dest = new Sandbox();
  await expect(
    exportPlan({ ...plan.ref, env: { DB_PASSWORD: "hunter2hunter2" } }, dest.root),
  ).rejects.toMatchObject({
    code: "secret_found",
    message: expect.stringMatching(/^journal.ndjson line 3 (?!.*hunter2)/),
  });
  expect(readdirSync(dest.root)).toEqual([]);
});

test("a receipt counts the criteria, pins the journal and carries its own digest", async () => {
  const plan = await donePlan({ tasks: [{ id: "a" }, { id: "b" }] });
  const { receipt_sha256, ...receipt } = receiptOf(openPlan(plan.ref), "fresh", {
    DWP_FRESH_EVALUATOR: "No",
  });
  expect(receipt).toMatchObject({
    totals: { criteria: 2, satisfied: 1, open: 1, blocked: 0 },
    rendered_from: { journal_sha256: sha256(readFileSync(plan.journal)), snapshot: null },
    evaluator: { requested: "fresh", used: "local" },
  });
  expect(receipt_sha256).toBe(sha256(prettyJson(receipt).slice(0, -1)));
});

test("a gate in an export runs in the repository that holds it", async () => {
  const { repo, ref } = await startedPlan({ files: { "src/a.txt": "ok" } });
  const dir = repo.path("records/sample");
  await exportPlan(ref, dir);
  expect(await runGate({ dir }, { task: "a", criterion: "a" })).toMatchObject({ exitCode: 0 });
});

test("the manifest names the standard's exporter, for a v7 plan too", async () => {
  const { repo, ref } = await approvedPlan();
  await exportPlan(ref, repo.path("out"));
  expect(JSON.parse(repo.read("out/EXPORT_MANIFEST.json")).exported_by).toBe("dwp-ledger/6.0");
});
