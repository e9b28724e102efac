import { startTask } from "@dwp/ledger";
import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { stepOfTask } from "../src/index.ts";

test("a check and a sign-off follow the work, and a start does not", async () => {
  const { ref, open } = await approvedPlan({
    tasks: [{ id: "a" }, { id: "b", evidence: ["asserted"] }, { id: "c" }],
  });
  for (const task of ["a", "b"]) await startTask(ref, { task });
  const plan = open();
  expect(plan.contract.tasks.map((task) => stepOfTask(plan, task))).toEqual([
    { step: "dwp done T-a", followsWork: true },
    { step: expect.stringContaining("dwp ledger signoff --criterion AC-b"), followsWork: true },
    { step: "dwp start T-c", followsWork: false },
  ]);
});
