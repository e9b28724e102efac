import { describe, expect, test } from "vitest";
import { holdOf, openReservations, recordedQuantities } from "../src/index.ts";
import { decideSettlement } from "../src/internal.ts";
import { TestBudget, usd } from "./books.ts";

const settle = (budget, key, disposition) =>
  budget.record(decideSettlement(budget.state, { key, disposition }));

function launched() {
  const limits = [usd(10), usd(9000, { id: "words", unit: "tokens" })];
  const budget = new TestBudget(limits, { cost: { spend: 2, words: 1000 } }).sample(1);
  budget.launch("d1");
  return budget;
}

describe("by hand", () => {
  test("a released reservation leaves pending, and a committed one stays", () => {
    const budget = new TestBudget([usd(10)]).adapt(3, "USD").adapt(4, "USD");
    expect(openReservations(budget.state)).toEqual(["seq-1", "seq-2"]);
    settle(budget, "seq-1", "released");
    settle(budget, "seq-2", "committed");
    expect(budget.row().pending).toBe(4);
    expect(openReservations(budget.state)).toEqual([]);
  });

  test("it happens once: a repeat adds nothing, and the other disposition is refused or ignored", () => {
    const budget = new TestBudget([usd(10)]).adapt(3, "USD");
    expect([settle(budget, "seq-1", "committed"), settle(budget, "seq-1", "committed")]).toEqual([2, 2]);
    expect(() => settle(budget, "seq-1", "released")).toThrow("double-charge ambiguity");
    expect(budget.note("RESERVATION: seq-1: released").row().pending).toBe(3);
  });

  test("releasing ahead of the reservation frees nothing", () => {
    expect(new TestBudget([usd(10)]).note("RESERVATION: seq-2: released").adapt(3, "USD").row().pending).toBe(
      3,
    );
  });

  test("a key that no reader would match is refused", () => {
    expect(() => settle(new TestBudget([]), "seq 1", "released")).toThrow("one word");
  });
});

describe("at the end of a run", () => {
  test("usage joins the running totals and replaces the reservation, once", () => {
    const budget = launched();
    expect(budget.end("d1", { usd: 0.5, tokens: 700 })).toMatchObject([
      {
        type: "resource_sample",
        limit_id: "spend",
        value: 1.5,
        trust: "observed",
        actor: { kind: "host_adapter" },
      },
      { type: "resource_sample", limit_id: "words", value: 700 },
      { type: "observation" },
      { statement: expect.stringMatching(/^RESERVATION: d1: released/) },
    ]);
    expect(budget.end("d1", { usd: 0.5, tokens: 700 })).toEqual([]);
    expect(budget.row()).toMatchObject({ spent: 1.5, pending: 0 });
  });

  test.each([undefined, {}, { usd: Number.NaN }, { usd: -1 }])("the usage %o is not free", (usage) => {
    const budget = launched();
    expect(budget.end("d1", usage)).toMatchObject([{ statement: expect.stringContaining("d1: committed") }]);
    expect(budget.row()).toMatchObject({ spent: 1, pending: 2 });
    expect(budget.end("d1", usage)).toEqual([]);
  });

  test("tokens without a price settle the tokens and leave the money committed", () => {
    const budget = launched();
    budget.end("d1", { tokens: 700 });
    expect([budget.row(0), budget.row(1)]).toMatchObject([
      { spent: 1, pending: 2 },
      { spent: 700, pending: 0 },
    ]);
  });

  test("an agent that never started costs nothing", () => {
    const budget = launched();
    budget.end("d1", undefined, { neverStarted: true });
    expect(budget.row().pending).toBe(0);
  });

  test("usage that uses a limit up sets the hold", () => {
    const budget = launched();
    budget.end("d1", { usd: 9 });
    expect(holdOf(budget)).toMatchObject({ limit: "spend", detail: "spent 10 of 10 USD" });
  });

  test("usage is recorded where the contract sets no limit on it", () => {
    const budget = new TestBudget([usd(8, { unit: "h" })]);
    budget.end("d1", { usd: 0.1, tokens: 5 });
    budget.end("d2", { usd: 0.2, tokens: 6 });
    expect(recordedQuantities(budget.state)).toMatchObject({
      cost_usd: { value: 0.3 },
      provider_tokens: { value: 11 },
    });
  });
});
