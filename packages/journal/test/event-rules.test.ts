import { expect, test } from "vitest";
import { eventSchemaUrl, validateEvent } from "../src/index.ts";

const ENVELOPE = {
  schema: eventSchemaUrl("v7"),
  seq: 1,
  ts: "2026-01-01T00:00:00Z",
  plan: "PLAN_001_sample_plan",
  contract_id: "a".repeat(64),
  actor: { kind: "helper", identity: "test" },
};
const each = (keys, value) => Object.fromEntries(keys.map((key) => [key, value]));
const VALID = {
  observation: { statement: "Seen.", trust: "asserted" },
  adaptation: {
    kind: "retry",
    trigger_observation: 1,
    decision: "authorized",
    ...each(["evidence_artifact", "hypothesis", "action", "rationale", "authority"], "x"),
    ...each(["affected_tasks", "affected_criteria", "evidence_invalidated", "evidence_preserved"], []),
  },
  control_pair: {
    criterion: "AC-a",
    check_artifacts: ["t.js"],
    starting_fingerprint: { revision: "abc", dirty: "" },
    old_leg: { available: true, outcome: "FAIL" },
    new_leg: { outcome: "PASS", log: "new.log" },
    verdict: "discriminating",
    trust: "asserted",
  },
  delegation: {
    task: "T-a",
    delegation_id: "d",
    transport: "headless",
    via: "direct",
    state: "completed",
    result_path: "result.json",
  },
};

test.each([
  ["observation", { trust: undefined }, "trust"],
  ["observation", { trust: "imported" }, "evidence_path"],
  ["adaptation", { decision: "refused" }, "reason"],
  ["control_pair", { old_leg: { available: true } }, "old_leg"],
  ["control_pair", { old_leg: { available: false } }, "verdict"],
  ["control_pair", { starting_fingerprint: { revision: "abc", dirty: "M a" } }, "verdict"],
  ["delegation", { state: "cancelled" }, "result_path"],
  ["delegation", { result_path: "a/../../b" }, "result_path"],
])("fields that contradict each other make an event invalid: %s with %j", (type, change, field) => {
  const event = { ...ENVELOPE, type, ...VALID[type] };
  expect(validateEvent(event).ok).toBe(true);
  expect(validateEvent({ ...event, ...change }).problems.map(({ path }) => path[0])).toContain(field);
});
