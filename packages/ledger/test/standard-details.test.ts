import { basename } from "node:path";
import { expect, test } from "vitest";
import { approvedPlan, draftDocument } from "#kit/plan.ts";
import { amend, appendRaw, closuresOf, completeTask, runGate, startTask } from "../src/index.ts";
import { rollJournal } from "../src/internal.ts";

const A = { task: "a" };

test("a repeated start opens a new attempt only if the files, the actor or the contract changed", async () => {
  const { repo, ref, open } = await approvedPlan();
  const start = async (identity = "ann") =>
    (await startTask(ref, { ...A, restart: "if_changed", actor: { kind: "agent", identity } })).outcome;
  const origin = () => open().records.attempts.get("T-a").fingerprint;
  expect([await start(), await start()]).toEqual(["started", "already_started"]);
  const first = origin();

  repo.write({ "src/a.txt": "ok" });
  expect((await startTask(ref, A)).outcome).toBe("already_started");
  expect([await start(), await start(), await start("bob")]).toEqual([
    "started",
    "already_started",
    "started",
  ]);
  const draft = draftDocument({ contract: { title: "Second" } });
  await amend(ref, { draft, authority: "tester", reason: "Better." });
  expect([await start("bob"), origin()]).toEqual(["started", first]);

  await runGate(ref, { ...A, criterion: "a" });
  await completeTask(ref, A);
  expect(await start("cy")).toBe("already_done");
});

test("a completion without evidence records the standard's reason, started or not", async () => {
  const { ref, events } = await approvedPlan({ tasks: [{ id: "a", evidence: ["asserted"] }] });
  const reason = "criteria without in-window accepted evidence: AC-a";
  await expect(completeTask(ref, A)).rejects.toThrow(/has not started.*zero-test control/s);
  expect(events().at(-1).reason).toBe(reason);
  await startTask(ref, A);
  await expect(completeTask(ref, A)).rejects.toThrow(/a person's sign-off.*zero-test control/s);
  expect(events().at(-1).reason).toBe(reason);
});

test("a sample is never written without a limit_id", async () => {
  const { ref, events } = await approvedPlan();
  const payload = { source: "host", value: 3, unit: "GPU hours", trust: "asserted" };
  await appendRaw(ref, { type: "resource_sample", payload });
  expect(events().at(-1).limit_id).toBe("unnamed_gpu_hours");
});

test("every archive's name starts at the plan's first seq", async () => {
  const { ref } = await approvedPlan();
  await rollJournal(ref);
  await startTask(ref, A);
  expect(basename(await rollJournal(ref))).toBe("journal-archive-000001-000002.ndjson");
});

test("a reconciliation without authority blocks a criterion whose task has not started", async () => {
  const { ref, open } = await approvedPlan();
  await appendRaw(ref, {
    type: "reconciliation",
    payload: { trigger: "AC-a", editor: "ann", authority: "ann" },
  });
  const plan = open();
  expect(closuresOf(plan, plan.contract.tasks[0])[0].mechanism).toMatch(/^blocked \(reconciliation without/);
});
