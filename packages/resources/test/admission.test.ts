import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { admitDispatch, holdOf } from "../src/index.ts";
import { decideLimitTurn, exhaustionsDue, roomFor } from "../src/internal.ts";
import { atMinute, TestBudget, usd } from "./books.ts";

const OVER = "envelope_exceeded";
const SELECT = { kind: "select", task: "T-b" };
const verdict = (budget, dispatch) => admitDispatch(budget, dispatch).code ?? "admitted";
const turn = (budget, turn, more = {}) =>
  budget.record(decideLimitTurn(budget, { turn, limit: "spend", ...more }));

describe("a launch", () => {
  test("limit 10, spent 7, five at 2 each: one is admitted", () => {
    const budget = new TestBudget([usd(10)], { cost: { spend: 2 } }).sample(7);
    expect(["a", "b", "c", "d", "e"].map((id) => budget.launch(id))).toEqual([
      "admitted",
      ...Array(4).fill(OVER),
    ]);
  });

  test("may land exactly on the ceiling, whatever binary makes of the sum", () => {
    const budget = new TestBudget([usd(0.3)], { cost: { spend: 0.2 } }).sample(0.1);
    expect(budget.launch("a")).toBe("admitted");
  });

  test("may use the reserve only to verify, and then not pass the limit", () => {
    const budget = new TestBudget([usd(10, { reserve: 2 })], { cost: { spend: 2 } }).sample(8);
    expect(budget.launch("work")).toBe(OVER);
    expect(budget.launch("review", { verification: true })).toBe("admitted");
    expect(budget.launch("another", { verification: true })).toBe(OVER);
  });

  test("reserves the task's cost, else the last measured cost", () => {
    const budget = new TestBudget([usd(100)], { cost: { spend: 2 } });
    budget.end("earlier", { usd: 5 });
    budget.launch("priced");
    expect(budget.row().pending).toBe(2);
    budget.launch("unpriced", { task: "T-b" });
    expect(budget.row().pending).toBe(7);
  });

  test("with no cost and no sample is admitted on a share of the ceiling, and says so", () => {
    const budget = new TestBudget([usd(20)]);
    expect(admitDispatch(budget, { kind: "launch", task: "T-a", id: "a" }).warnings).toEqual([
      expect.stringContaining("2 USD is reserved"),
    ]);
    const verdicts = Array.from({ length: 11 }, (_, run) => budget.launch(`d${run}`));
    expect(verdicts).toEqual([...Array(10).fill("admitted"), OVER]);
  });

  test("of unknown cost takes the last of the room, and is refused when there is none", () => {
    expect(new TestBudget([usd(10)]).sample(9.99).launch("a")).toBe("admitted");
    expect(new TestBudget([usd(10)]).sample(10).launch("a")).toBe(OVER);
  });

  test("is not bound by a limit that the host cannot meter, and says so", () => {
    const budget = new TestBudget([usd(10)], { abilities: [] }).sample(50);
    expect(admitDispatch(budget, { kind: "launch", task: "T-a", id: "a" })).toEqual({
      drafts: [],
      warnings: [expect.stringContaining("no meter_spend capability")],
    });
  });

  test("counts the time since the last event", () => {
    const budget = new TestBudget([usd(1, { unit: "h" })]).note("begun");
    expect(budget.launch("a", { now: atMinute(61) })).toBe(OVER);
    expect(budget.launch("a", { now: atMinute(59) })).toBe("admitted");
  });

  test("is one dispatch, together with the selection before it", () => {
    const budget = new TestBudget([usd(2, { unit: "dispatches" })]);
    budget.launch("a");
    budget.append({ type: "selection", task: "T-a", priority_boost: false });
    expect(verdict(budget, SELECT)).toBe(OVER);
    expect([budget.launch("b"), budget.launch("c")]).toEqual(["admitted", OVER]);
  });

  test("never takes spent plus pending past the ceiling, while runs cost no more than they reserve", () => {
    const steps = fc.array(
      fc.option(fc.record({ run: fc.nat(20), cents: fc.option(fc.nat(300)) }), { freq: 2 }),
      {
        size: "medium",
        maxLength: 25,
      },
    );
    const holds = fc.property(steps, (script) => {
      const budget = new TestBudget([usd(12, { reserve: 2 })], { cost: { spend: 3 } });
      const open = [];
      for (const [at, step] of script.entries()) {
        if (!step && budget.launch(`d${at}`) === "admitted") open.push(`d${at}`);
        if (step && open.length > 0) {
          const [id] = open.splice(step.run % open.length, 1);
          budget.end(id, step.cents === null ? undefined : { usd: step.cents / 100 });
        }
        const { spent, pending } = budget.row();
        expect(spent + pending).toBeLessThanOrEqual(10);
        expect(pending).toBeGreaterThanOrEqual(3 * open.length);
      }
    });
    fc.assert(holds, { numRuns: 40 });
  });
});

describe("a proposal", () => {
  test("to adapt adds its impact to what is pending", () => {
    const budget = new TestBudget([usd(10, { reserve: 2 })]).sample(4).adapt(2, "USD");
    const adapt = (declared) => verdict(budget, { kind: "adapt", impact: { declared, unit: "USD" } });
    expect([adapt(2), adapt(2.01)]).toEqual(["admitted", OVER]);
  });

  test("to retry needs a retry left, which other work does not", () => {
    const budget = new TestBudget([usd(1, { unit: "retries" })]).gate("AC-a").gate("AC-a");
    expect([verdict(budget, { kind: "adapt", retry: true }), verdict(budget, SELECT)]).toEqual([
      OVER,
      "admitted",
    ]);
  });
});

describe("a hold", () => {
  test("stops every dispatch until recovery, and again the second time", () => {
    const budget = new TestBudget([usd(10)], { abilities: [] });
    for (const round of [0, 2]) {
      expect([turn(budget, "exhausted"), turn(budget, "exhausted")]).toEqual([round + 1, round + 1]);
      expect(verdict(budget, SELECT)).toBe("resource_hold");
      expect(budget.launch("review", { verification: true })).toBe("resource_hold");
      expect(turn(budget, "recovered")).toBe(round + 2);
      expect(verdict(budget, SELECT)).toBe("admitted");
    }
  });

  test("holds even when its detail had several lines", () => {
    const budget = new TestBudget([usd(10)]);
    turn(budget, "exhausted", { detail: "out\r\nof money" });
    expect(holdOf(budget)).toEqual({ limit: "spend", seq: 1, detail: "out of money" });
  });

  test("is the newest among the limits that are declared enforced", () => {
    const budget = new TestBudget([
      usd(1),
      usd(1, { id: "b" }),
      usd(1, { id: "c", enforcement: "advisory" }),
    ]);
    for (const limit of ["spend", "b", "c"]) turn(budget, "exhausted", { limit });
    expect(holdOf(budget)?.limit).toBe("b");
    expect(() => turn(budget, "exhausted", { limit: "d" })).toThrow("never recorded");
  });

  test("falls due once, when a limit is used up with its reserve", () => {
    const budget = new TestBudget([usd(10, { reserve: 2 }), usd(0, { id: "r", unit: "retries" })]);
    expect(exhaustionsDue(budget.sample(9))).toEqual([]);
    const due = exhaustionsDue(budget.sample(10));
    expect(due).toMatchObject([{ statement: "LIMIT: exhausted spend: spent 10 of 10 USD" }]);
    expect(exhaustionsDue(budget.append(...due))).toEqual([]);
  });
});

test("a running agent has what is left after the others' usage so far, whatever was reserved for them", () => {
  const budget = new TestBudget([usd(10, { reserve: 1 })], { cost: { spend: 2 } }).sample(1);
  for (const id of ["mine", "other", "silent"]) budget.launch(id);
  budget.end("silent");
  const running = new Map([
    ["mine", { usd: 3 }],
    ["other", { usd: 0.5 }],
  ]);
  const room = (mayUseReserve) => roomFor(budget, { id: "mine", limits: ["spend"], mayUseReserve }, running);

  expect([room(false), room(true)]).toEqual([{ usd: 5.5 }, { usd: 6.5 }]);
});
