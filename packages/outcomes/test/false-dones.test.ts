import { amend, proofOf, signOff, startTask } from "@dwp/ledger";
import { raise, resolutionOf, transact } from "@dwp/ledger/internal";
import { escalationsOf } from "@dwp/ledger/queries";
import { parseDocument } from "@dwp/wire";
import { expect, test } from "vitest";
import { approvedPlan, draftContract } from "#kit/plan.ts";
import { finishTask, verifyPlan } from "../src/index.ts";
import { recordReview } from "../src/internal.ts";

const policy = { doubts: true };
const task = { task: "a" };

async function solved(sketch = {}) {
  const plan = await approvedPlan({ policy, ...sketch });
  await startTask(plan.ref, task);
  plan.repo.write({ "src/a.txt": "ok\n" });
  return plan;
}

const findings = async (ref) => (await verifyPlan(ref, { complete: true })).findings.map(({ code }) => code);

test("a task is not done while an escalation on it has no answer", async () => {
  const { ref } = await solved();
  await transact(ref, {}, (writing) =>
    raise(writing, { task: "T-a", class: "C6", question: "Is it allowed?" }),
  );
  await expect(finishTask(ref, task)).rejects.toMatchObject({ code: "escalation_open" });
  await transact(ref, {}, ({ plan, append }) => append(resolutionOf(escalationsOf(plan)[0], "It is.")));
  expect(await finishTask(ref, task)).toHaveProperty("completed");
});

test("work that began under other instructions must be restarted, and weakens a proof once done", async () => {
  const { ref, open } = await solved();
  const retitle = (title) => {
    const { contract, contractId } = open();
    const draft = draftContract({
      policy,
      contract: { revision: contract.revision + 1, parent_contract_id: contractId },
    });
    draft.tasks[0].title = title;
    return amend(ref, {
      draft: parseDocument(JSON.stringify(draft), "draft"),
      reason: "reworded",
      authority: "tester",
    });
  };
  await retitle("Write blue");
  await expect(finishTask(ref, task)).rejects.toMatchObject({ code: "instructions_amended" });
  await startTask(ref, { ...task, restart: true });
  await finishTask(ref, task);
  await retitle("Write green");
  expect(proofOf(open(), open().contract.tasks[0])).toMatchObject({
    level: "weak",
    reason: expect.stringContaining("amended"),
  });
});

test("a plan is not complete until a criterion of no task is signed off", async () => {
  const fast = {
    id: "AC-fast",
    statement: "It is fast.",
    observable_check: "Try it.",
    accepted_evidence: ["asserted"],
  };
  const { ref } = await solved({
    contract: { acceptance: { criteria: [...draftContract().acceptance.criteria, fast] } },
  });
  await finishTask(ref, task);
  expect(await findings(ref)).toEqual(["criteria_open"]);
  await signOff(ref, { criterion: "fast", evidencePath: "src/a.txt", authority: "Ada" });
  expect(await findings(ref)).toEqual([]);
});

test("only a clean review clears a critical one", async () => {
  const { ref } = await solved();
  await finishTask(ref, task);
  for (const state of ["critical", "error", "missing"]) await recordReview(ref, state);
  expect(await findings(ref)).toEqual(["review_critical"]);
  await recordReview(ref, "clean");
  expect(await findings(ref)).toEqual([]);
});
