import { float, inlineJson } from "@dwp/wire";
import { describe, expect, test } from "vitest";
import { envelopeReport, recordedQuantities, routingPosture } from "../src/index.ts";
import { atMinute, TestBudget, usd } from "./books.ts";

const ninetyMinutes = (unit) => new TestBudget([usd(9, { unit })]).note("a").note("b", { ts: atMinute(90) });

describe("units", () => {
  test.each([
    ["h", 1.5],
    ["HRS", 1.5],
    ["wall-clock hours", 1.5],
    ["minutes", 90],
    ["wall_minutes", 90],
    ["seconds", 5400],
  ])("ninety minutes in %s is %d", (unit, spent) => {
    expect(ninetyMinutes(unit).row()).toMatchObject({ spent, counter_source: "journal" });
  });

  test.each(["hamsters", "gpu_hours", "usd_cents", "tokens/hour", "timeouts", "EUR"])(
    "%s is unknown, so advisory, and says so",
    (unit) => {
      expect(envelopeReport(ninetyMinutes(unit))).toMatchObject({
        limits: [{ effective_mode: expect.stringContaining(`unknown for unit '${unit}'`), spent: null }],
        unsupported_counters: ["spend"],
      });
    },
  );
});

describe("a metered limit", () => {
  test("is advisory without its ability, which is named", () => {
    const budget = new TestBudget([usd(1), usd(1, { id: "t", unit: "Tokens" })], {
      abilities: ["meter_tokens"],
    });
    expect(budget.sample(5).row()).toMatchObject({ spent: null, over_ceiling: false });
    expect(budget.row().effective_mode).toMatch(/^advisory \(host cannot meter: no meter_spend capability/);
    expect(budget.row(1).effective_mode).toMatch(/^enforced-pending-only \(unmetered spend/);
  });

  test("has spent its newest observed sample: not a sum, and never a claim", () => {
    const budget = new TestBudget([usd(10)]).sample(3).sample(4).sample(99, { trust: "asserted" });
    expect(budget.row()).toMatchObject({ spent: 4, asserted_latest: 99, over_ceiling: false });
  });

  test("is over its ceiling past limit minus reserve, and not at it", () => {
    const budget = new TestBudget([usd(10, { reserve: 2 })]).sample(7).adapt(1, "usd");
    expect(envelopeReport(budget).refusal).toBeNull();
    expect(envelopeReport(budget.adapt(0.5, "USD")).refusal).toEqual({
      rule: "limit-exhausted",
      detail: expect.stringContaining("limit 10 - reserve 2"),
    });
  });

  test("that is declared advisory is never over", () => {
    const budget = new TestBudget([usd(1, { enforcement: "advisory" })]).sample(5);
    expect(budget.row()).toMatchObject({
      effective_mode: "advisory (declared advisory)",
      over_ceiling: false,
    });
  });
});

test("pending adds the authorized impacts of the same measure, converted", () => {
  const budget = new TestBudget([usd(9, { unit: "hours" })]);
  budget.adapt(30, "minutes").adapt(1, "h").adapt(5, "USD").adapt(5, "hours", "refused");
  expect(budget.row().pending).toBe(1.5);
});

test("a retry is any run of a gate after its first", () => {
  expect(
    new TestBudget([usd(9, { unit: "retries" })]).gate("AC-a").gate("AC-b").gate("AC-a").row().spent,
  ).toBe(1);
});

test("integers stay integers and floats keep their point", () => {
  const budget = new TestBudget([usd(10, { reserve: 2 }), usd(float(10), { id: "b" })]).sample(float(3));
  const rows = envelopeReport(budget).limits.map((row) => [row.dispatch_ceiling, row.spent, row.pending]);
  expect(inlineJson(rows)).toBe("[[8, 3.0, 0.0], [10.0, null, 0.0]]");
});

test.each([
  [[], [], ["contract grant agent_delegation", "host capability subagents"]],
  [[], ["subagents"], ["contract grant agent_delegation"]],
  [["agent_delegation"], [], ["host capability subagents"]],
  [["agent_delegation"], ["subagents"], []],
])("parallel work with grants %j and abilities %j lacks %j", (granted, abilities, missing) => {
  const budget = new TestBudget([], { granted, abilities });
  expect(routingPosture(budget.contract, budget.abilities)).toMatchObject({
    parallel: { posture: missing.length === 0 ? "parallel_authorized" : "sequential_only", missing },
    model: { posture: "fixed_model" },
  });
});

describe("recorded quantities", () => {
  test("are missing, with a reason, until something observed them", () => {
    expect(recordedQuantities(new TestBudget([]).sample(5, { trust: "asserted" }).state)).toEqual({
      cost_usd: { value: null, status: "missing", reason: expect.stringContaining("not observed") },
      provider_tokens: { value: null, status: "missing", reason: expect.stringContaining("no host meter") },
      wall_clock_hours: { value: null, status: "missing", reason: expect.stringContaining("fewer than two") },
    });
  });

  test("are never derived from one another, and hours round half to even", () => {
    const budget = new TestBudget([]).sample(900, { unit: "tokens" }).note("x", { ts: atMinute(3.75) });
    expect(recordedQuantities(budget.state)).toMatchObject({
      provider_tokens: { value: 900, seq: 1 },
      cost_usd: { value: null },
      wall_clock_hours: { value: 0.062 },
    });
  });
});

test("switching models needs both the grant and the ability", () => {
  const modelWith = (granted, abilities) => {
    const budget = new TestBudget([], { granted, abilities });
    return routingPosture(budget.contract, budget.abilities).model;
  };
  const routing = ["model_routing"];
  expect([modelWith(routing, []), modelWith([], routing), modelWith(routing, routing)]).toMatchObject([
    { posture: "fixed_model", missing: ["host capability model_routing"] },
    { posture: "fixed_model", missing: ["contract grant model_routing"] },
    { posture: "switching_authorized", missing: [], never_an_efficacy_claim: true },
  ]);
});
