import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import {
  appendRaw,
  blockTask,
  openEscalations,
  runGate,
  startTask,
  taskStates,
  unblockTask,
} from "../src/index.ts";

const V8 = {
  contract: { schema: "https://deepworkplan.com/schema/plan-contract/v8.json" },
  tasks: [{ id: "a" }, { id: "b" }],
};
const FIELDS = { reason: "It is down", needs: "A restart", class: "C3" };
const block = ({ ref }, task = "T-a", fields = {}) =>
  blockTask(ref, { task, fields: { ...FIELDS, ...fields } });
const refused = (words) => ({ code: "blocker_refused", message: expect.stringContaining(words) });

test("each bad request is refused by its cause, on the record", async () => {
  const plan = await approvedPlan(V8);
  for (const [words, task, fields] of [
    ["T-z is not a task", "T-z", {}],
    ["unknown blocker field(s): actor, task", "T-a", { task: "T-b", actor: {} }],
    ["reason: expected a non-empty string", "T-a", { reason: " " }],
    ["needs: expected one non-empty line", "T-a", { needs: "a\nb" }],
    ["class: expected one of C1/C2/C3/C4/C5/C6/C7", "T-a", { class: "C8" }],
    ["lead is refused for C2", "T-a", { class: "C2", resolver: "lead" }],
  ]) {
    await expect(block(plan, task, fields)).rejects.toMatchObject(refused(words));
    expect(plan.events().at(-1)).toMatchObject({
      type: "refusal",
      subject: `block ${task}`,
      stage: "authorize",
    });
  }
  await expect(unblockTask(plan.ref, { task: "T-a" })).rejects.toMatchObject(
    refused("no unresolved blocker holds this task"),
  );
  await expect(
    appendRaw(plan.ref, { type: "blocker", payload: { task: "T-a", action: "resolved" } }),
  ).rejects.toMatchObject({ code: "reserved_event" });
  await expect(block(await approvedPlan())).rejects.toMatchObject(refused("this plan is v7"));
});

test("a plan has one blocker, which a second raise on its task replaces", async () => {
  const plan = await approvedPlan(V8);
  const { since } = await block(plan, "a", { resolver: "lead" });
  await expect(block(plan, "T-b")).rejects.toMatchObject(refused("already blocked on T-a"));
  await block(plan, "a", { class: "C1" });
  const state = JSON.parse(plan.repo.read(`${plan.dir}/state.json`));
  expect([state.blocker, state.tasks[0].status]).toEqual([
    { ...FIELDS, class: "C1", task: "T-a", since },
    "blocked",
  ]);
  expect(openEscalations(plan.open())).toMatchObject([{ task: "T-a", class: "C1", resolver: "human" }]);

  await expect(unblockTask({ ...plan.ref, env: { DWP_DEPTH: "1" } }, { task: "a" })).rejects.toMatchObject({
    code: "depth_exceeded",
  });
  await unblockTask(plan.ref, { task: "a" });
  expect(taskStates(plan.open()).get("T-a")).toBe("ready");
});

test("a complete task cannot be blocked", async () => {
  const plan = await approvedPlan(V8);
  await startTask(plan.ref, { task: "a" });
  plan.repo.write({ "src/a.txt": "ok" });
  await runGate(plan.ref, { task: "a", criterion: "a" });
  await expect(block(plan)).rejects.toMatchObject(refused("the task is already complete"));
});
