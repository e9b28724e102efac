import { checkKey } from "@dwp/ledger/internal";
import { latestRunOf } from "@dwp/ledger/queries";
import { expect, test } from "vitest";
import { pair, samplePlan } from "./plan.ts";

const OK = { "src/a.txt": "ok" };
const OWN_PAIR = { mark: { task: "T-a", check: checkKey("grep ok src/a.txt") } };
const INVARIANTS = { invariants: [{ id: "INV-x", statement: "It holds." }] };

/** The next action, after checking that `complete` refuses exactly when the ladder does not offer it. */
async function agreed(plan) {
  const { next_action } = await plan.manifest();
  const accepted = await plan.complete().then(
    () => true,
    () => false,
  );
  expect(accepted).toBe(next_action.step === "complete");
  return next_action;
}

async function gated(sketch) {
  const plan = await samplePlan({ ...sketch, files: { ...OK, ...sketch.files } });
  await plan.start();
  await plan.gate();
  return plan;
}

test("the ladder climbs from start to complete, naming dwp commands, and follows the tree", async () => {
  const plan = await samplePlan();
  expect(await agreed(plan)).toEqual({
    step: "start",
    action: expect.stringContaining("dwp ledger start --task T-a"),
  });
  await plan.start();
  const gate = expect.stringContaining("dwp ledger gate --task T-a --criterion AC-a");
  expect(await agreed(plan)).toEqual({ step: "evidence", action: gate, criteria: ["AC-a"] });

  plan.repo.write(OK);
  await plan.gate();
  plan.repo.write({ "src/a.txt": "ok, edited" });
  expect(await agreed(plan)).toEqual({ step: "evidence", action: gate, criteria: ["AC-a"] });
  await plan.gate();
  expect((await agreed(plan)).step).toBe("complete");

  plan.repo.write({ "src/a.txt": "a later task's edit" });
  expect((await agreed(plan)).action).toContain("is done");
  await plan.gate();
  expect((await agreed(plan)).action).toContain("the newest run failed");
});

test("with no approval of the live contract, approval comes first", async () => {
  const plan = await samplePlan();
  plan.repo.write({ [plan.journal]: "" });
  const manifest = await plan.manifest();
  expect(manifest.as_of).toEqual({ last_seq: 0, event_ts: "" });
  expect(await agreed(plan)).toEqual({
    step: "approval",
    action: expect.stringContaining(manifest.contract_id.slice(0, 12)),
  });
});

test("a controlled criterion needs its pair and its gate, and an unavailable control needs authority", async () => {
  const plan = await samplePlan({ tasks: [{ id: "a", control: "regression" }], files: OK });
  await plan.start();
  expect(await agreed(plan)).toMatchObject({ step: "control", criteria: ["AC-a"] });
  await plan.record(pair("FAIL", OWN_PAIR));
  expect((await agreed(plan)).step).toBe("evidence");
  await plan.gate();
  await plan.record(pair(undefined, OWN_PAIR));
  expect((await agreed(plan)).step).toBe("authority");
  await plan.record(pair("PASS", OWN_PAIR));
  expect((await agreed(plan)).step).toBe("control");
  expect((await plan.manifest()).evidence).toHaveLength(1);
  await plan.record(pair("FAIL", OWN_PAIR));
  expect((await agreed(plan)).step).toBe("complete");
  expect((await plan.manifest()).acceptance).toMatchObject([
    { mechanism: "control_pair", verdict: "discriminating" },
  ]);
});

test("an unavailable control needs authority also before the gate has run", async () => {
  const plan = await samplePlan({ tasks: [{ id: "a", control: "regression" }], files: OK });
  await plan.start();
  await plan.record(pair(undefined, OWN_PAIR));
  expect((await agreed(plan)).step).toBe("authority");
});

test("a control that cannot be trusted is run again, not the gate", async () => {
  const plan = await gated({ tasks: [{ id: "a", control: "regression" }] });
  const { tree } = latestRunOf(plan.open(), "T-a", "AC-a").mark;
  await plan.record(pair("FAIL", { mark: { ...OWN_PAIR.mark, tree, log: "a log that is gone" } }));
  expect(await agreed(plan)).toEqual({
    step: "control",
    action: expect.stringContaining("cannot be trusted"),
    criteria: ["AC-a"],
  });
});

test("an invariant that somebody must evaluate stands in the way until they have", async () => {
  const plan = await gated({ contract: INVARIANTS });
  expect((await agreed(plan)).action).toContain("INV-x never evaluated");
  await plan.observe("INV-x: pass");
  expect((await agreed(plan)).step).toBe("complete");
});

test("an invariant that complete checks itself is no obstacle, and hides none", async () => {
  const policy = { invariants: { "INV-x": { check: "grep ok src/a.txt" } }, protect: ["keep.txt"] };
  const plan = await gated({ contract: INVARIANTS, policy, files: { "keep.txt": "kept" } });
  expect((await plan.manifest()).next_action.step).toBe("complete");
  plan.repo.write({ "keep.txt": "changed" });
  await plan.gate();
  expect(await agreed(plan)).toMatchObject({
    step: "authority",
    action: expect.stringContaining("keep.txt"),
  });
});
