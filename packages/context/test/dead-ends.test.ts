import { amend } from "@dwp/ledger";
import { expect, test } from "vitest";
import { draftDocument } from "#kit/plan.ts";
import { deadEndsOf } from "../src/index.ts";
import { pair, referenceRun, samplePlan } from "./plan.ts";

const refusal = (subject, reason = "no") => ({ type: "refusal", subject, stage: "gate", reason });

test("a failed gate leaves only when the same inputs pass later", async () => {
  const plan = await samplePlan({ tasks: [{ id: "a", check: "grep ok .dwp/flaky" }] });
  const gateWith = (flaky) => plan.repo.write({ ".dwp/flaky": flaky }) && plan.gate();
  const failures = () => deadEndsOf(plan.open()).entries.map(({ seq }) => seq);
  await plan.start();
  await gateWith("ok");
  const { seq } = await gateWith("no");
  expect(failures()).toEqual([seq]);

  plan.repo.write({ "src/a.txt": "other inputs" });
  await gateWith("ok");
  expect(failures()).toEqual([seq]);
  plan.repo.git("clean", "-fdq");
  await gateWith("ok");
  expect(failures()).toEqual([]);
});

test("the reference's runs are judged by its evidence index, where an earlier pass proves nothing", async () => {
  const plan = await samplePlan();
  const runs = await plan.record(referenceRun(1), referenceRun(0), referenceRun(1));
  const fingerprint = "f".repeat(64);
  const lines = runs.map(({ seq, exit_code }) => JSON.stringify({ seq, exit_code, fingerprint }));
  plan.repo.write({ [`${plan.dir}/evidence.jsonl`]: ["{torn", "null", ...lines].join("\n") });
  expect(deadEndsOf(plan.open()).entries).toMatchObject([
    { kind: "failed_gate", seq: runs[2].seq, cause: "gates/a.log", run_fingerprint: fingerprint },
  ]);
});

test("only the newest refusal of a subject stays, and the cap is stated", async () => {
  const plan = await samplePlan();
  await plan.record(...Array.from({ length: 53 }, (_, at) => refusal(`s${at}`)), refusal("s10", "again"));
  const { dead_ends, freshness } = await plan.manifest();
  expect(dead_ends).toHaveLength(50);
  expect(dead_ends.filter(({ subject }) => subject === "s10")).toEqual([dead_ends.at(-1)]);
  expect(freshness.rule).toContain("leaves out 3 older ones");
});

test("a control that did not discriminate outlives its revision, and is marked", async () => {
  const plan = await samplePlan();
  await plan.record(pair("PASS"));
  expect(deadEndsOf(plan.open()).entries[0].aged_out).toBeUndefined();
  const draft = draftDocument({ tasks: [{ id: "a" }, { id: "b" }] });
  await amend(plan.ref, { draft, authority: "tester", reason: "more" });
  expect(deadEndsOf(plan.open()).entries).toMatchObject([{ aged_out: "superseded contract revision" }]);
});
