import { contractId } from "@dwp/contract";
import { amend, runGate, startTask } from "@dwp/ledger";
import { expect, test } from "vitest";
import { approvedPlan, draftContract, draftDocument } from "#kit/plan.ts";
import { Sandbox } from "#kit/sandbox.ts";

const pretty = (value) => JSON.stringify(value, null, 2);

test("a contract saved with a BOM and CRLF is valid, and has the same id", async () => {
  const box = new Sandbox().write({ "c.json": `\ufeff${pretty(draftContract()).replaceAll("\n", "\r\n")}` });
  const id = contractId(draftContract());
  expect((await box.dwp(["contract", "compute-id", "c.json"])).stdout).toBe(id);
  expect(await box.dwp(["contract", "validate-contract", "c.json"])).toMatchObject({
    exitCode: 0,
    stdout: `OK: v7 contract valid (plan PLAN_001_sample_plan, revision 1, 1 criteria, 1 tasks, contract_id ${id})`,
  });
});

test("a later revision fails without its parent", async () => {
  const chain = { revision: 2, parent_contract_id: contractId(draftContract()), title: "new" };
  const box = new Sandbox().write({
    "r1.json": pretty(draftContract()),
    "r2.json": pretty(draftContract({ contract: chain })),
  });
  expect(await box.dwp(["contract", "validate-contract", "r2.json"])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^FAIL contract.parent_contract_id: .*--parent \(r2.json:\d+\)$/),
  });
  expect((await box.dwp(["contract", "validate-contract", "r2.json", "--parent", "r1.json"])).exitCode).toBe(
    0,
  );
});

test("an event is judged against the revision that it cites", async () => {
  const { repo, ref, dir, journal } = await approvedPlan({ files: { "src/a.txt": "ok" } });
  await startTask(ref, { task: "T-a" });
  await runGate(ref, { task: "T-a", criterion: "AC-a" });
  await amend(ref, { draft: draftDocument({ tasks: [{ id: "b" }] }), authority: "Sam", reason: "drop a" });
  const live = `${dir}/contracts/contract.r2.json`;
  const validate = (file, contract) =>
    repo.dwp(["contract", "validate-journal", file, "--contract", contract]);
  expect((await validate(journal, live)).stdout).toBe(
    "OK: 5 journal events valid (amendment x1, approval x2, gate_run x1, task_start x1)",
  );

  const lines = repo.read(journal).trim().split("\n");
  const broken = [...lines, lines[2].replace('"T-a"', '"T-b"')];
  repo.write({ "alone.json": repo.read(live), "broken.ndjson": broken.join("\n\n") });
  expect((await validate(journal, "alone.json")).stdout).toMatch(
    /^WARN journal line 1: cites contract .*\nOK: 5/,
  );
  expect(await validate("broken.ndjson", live)).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(
      /^FAIL journal line 6: event.seq: .*\nFAIL journal line 6: event.task: T-b is not in/,
    ),
  });
});

test("schema validate picks the schema from each value, and names the line", async () => {
  const { repo, journal } = await approvedPlan();
  const [line] = repo.read(journal).split("\n");
  repo.write({
    "j.ndjson": `\ufeff${line}\r\n\r\n${line.replace('"seq":1', '"seq":0')}\r\n`,
    "policy.json": '{"timeout": 60.0}',
  });
  expect(await repo.dwp(["schema", "validate", "j.ndjson"])).toMatchObject({
    exitCode: 1,
    stdout: "FAIL seq: must be >= 1 (j.ndjson:3)",
  });
  expect(await repo.json(["schema", "validate", "policy.json", "--schema", "policy"])).toMatchObject({
    valid: true,
    schemas: ["policy/v2"],
  });
});

test("schema print gives a name's newest generation, and refuses one that it lacks", async () => {
  const box = new Sandbox();
  expect((await box.json(["schema", "print", "plan-contract"])).$id).toMatch(/plan-contract\/v8.json$/);
  expect((await box.dwp(["schema", "print", "plan-contract/v9"])).exitCode).toBe(2);
});
