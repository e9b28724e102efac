import { amend, appendRaw, startTask } from "@dwp/ledger";
import { repairJournal } from "@dwp/ledger/internal";
import { expect, test } from "vitest";
import { draftDocument } from "#kit/plan.ts";
import { Sandbox } from "#kit/sandbox.ts";
import { donePlan, startedPlan } from "./steps.ts";

const refusal = (code, fields = {}) => expect.objectContaining({ code, ...fields });
const AS_PERSON = { actor: { kind: "human", identity: "tester" }, marker: "human authority marker: note" };

test("only a person's reconciliation closes a criterion, and it is shown as unconfirmed", async () => {
  const plan = await startedPlan();
  const draft = draftDocument({
    tasks: [{ id: "a", evidence: ["asserted"] }],
    contract: { revision: undefined },
  });
  await amend(plan.ref, { draft, authority: "tester", reason: "No check can show it." });
  const request = { type: "reconciliation", payload: { trigger: "AC-a", editor: "x", authority: "tester" } };

  await appendRaw(plan.ref, request);
  await expect(plan.complete()).rejects.toEqual(refusal("criteria_open"));
  await appendRaw(plan.ref, { ...request, ...AS_PERSON });
  await plan.complete();
  expect(await plan.notes()).toContain("the reconciliation of AC-a by tester is unconfirmed");
});

test("inside the plan, a receipt replaces an earlier receipt and nothing else", async () => {
  const { repo, dir, journal, events } = await startedPlan();
  const save = async (out) => (await repo.dwp(["outcomes", "receipt", "--out", out])).exitCode;
  expect([await save(journal), events().length]).toEqual([1, 2]);
  expect([await save(`${dir}/receipt.json`), await save(`${dir}/receipt.json`)]).toEqual([0, 0]);
});

test("damaging and repairing away the failure that reopened a task does not make the plan sound", async () => {
  const plan = await donePlan();
  plan.repo.write({ "src/a.txt": "bad" });
  await plan.gate();
  plan.editLines((lines) => lines.with(-1, "gone"));
  await repairJournal(plan.ref);
  expect(await plan.findings({ complete: true })).toEqual(["not_complete"]);
  plan.repo.write({ "src/a.txt": "ok\n" });
  await expect(plan.complete()).rejects.toMatchObject({ code: "evidence_edited" });
  expect(await (await plan.finish()).findings({ complete: true })).toEqual([]);
});

test("editing a protected file before the start is on record, and a restart does not clear that", async () => {
  const plan = await donePlan({
    tasks: [{ id: "a" }, { id: "b" }],
    policy: { protect: ["spec/"] },
    files: { "spec/b.txt": "strict" },
  });
  plan.repo.write({ "spec/b.txt": "lax", "spec/new.txt": "added" });
  await plan.start("b");
  await plan.start("b", true);
  await plan.finish("b");
  expect(await plan.notes()).toMatch(/^T-b started with uncommitted edits to protected files: spec\/b.txt$/m);
});

test("a raw approval cannot bless a contract that was edited by hand", async () => {
  const plan = await startedPlan();
  const payload = { authority: "tester", mechanism: "plan_authorship", plan_digest: "0".repeat(64) };
  const approve = () => appendRaw(plan.ref, { type: "approval", payload, ...AS_PERSON });
  await approve();
  plan.edit(`${plan.dir}/contract.json`, (text) =>
    text.replace(/"contract_id": "\w+",/, "").replaceAll("grep ok", "grep -v ok"),
  );
  await expect(approve()).rejects.toEqual(refusal("not_approved"));
});

test("outside git, start warns that a control cannot run, and complete names the way out", async () => {
  const plan = await startedPlan({ tasks: [{ id: "a", control: "regression" }] }, new Sandbox());
  const warnings = [];
  await startTask({ ...plan.ref, warn: (message) => warnings.push(message) }, { task: "a", restart: true });
  expect(warnings).toEqual([expect.stringContaining("needs a git commit")]);

  plan.repo.write({ "src/a.txt": "ok" });
  await plan.gate();
  await plan.control({ artifacts: ["src/a.txt"] });
  await expect(plan.complete()).rejects.toEqual(
    refusal("criteria_open", { next: expect.stringContaining("exempt") }),
  );
});
