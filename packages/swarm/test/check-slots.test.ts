import { describe, expect, test } from "vitest";
import { exclusiveOf, nextAdmitted } from "../src/rules/check-slots.ts";
import { CheckSlots } from "../src/state/check-slots.ts";
import { transcript } from "./transcript.ts";

test.for([
  ["there is room", [[]], [[]], 0],
  ["there is none", [[]], [[], [], []], -1],
  ["one runs alone", [[]], [true], -1],
  ["one waits to run alone, and nothing overtakes it", [true, []], [[]], -1],
  ["the machine is free for it", [true, []], [], 0],
  ["a name is taken", [["db"], ["port"]], [["db"]], 1],
  ["an earlier one waits for that name", [["db", "port"], ["port"]], [["db"]], -1],
])("the next check when %s", ([, waiting, running, expected]) => {
  const [tickets, busy] = [waiting, running].map((all) => all.map((exclusive) => ({ exclusive })));
  expect(tickets.indexOf(nextAdmitted(tickets, busy, 3))).toBe(expected);
});

test("a check needs what it names, a measurement the machine, and the suite all that any check needs", async () => {
  const checks = { "AC-a": { exclusive: ["db"] }, "AC-b": { compare: { at_most: "5%" } } };
  const lead = await transcript({ tasks: [{ id: "a" }, { id: "b" }, { id: "c" }], policy: { checks } });
  const needs = (id, kind = "criterion") => exclusiveOf(lead.plan(), [{ kind, id, command: id }]);
  expect([needs("AC-a"), needs("AC-b"), needs("AC-c"), needs("suite", "suite")]).toEqual([
    ["db"],
    true,
    [],
    ["db"],
  ]);
});

describe("the slots", () => {
  const { signal } = new AbortController();
  const together = (slots, ...needs) =>
    Promise.all(
      needs.map(async (exclusive) => (await slots.use({ exclusive, signal }, async () => {})).hadCompany),
    );

  test("tell each check whether it had company", async () => {
    expect(await together(new CheckSlots(2), [], [], true)).toEqual([true, true, false]);
    expect(await together(new CheckSlots(1), [], [])).toEqual([false, false]);
  });

  test("let go of one that is stopped while it waits", async () => {
    const [slots, stop] = [new CheckSlots(1), new AbortController()];
    await slots.use({ exclusive: [], signal }, async () => {
      const waiting = slots.use({ exclusive: true, signal: stop.signal }, async () => expect.unreachable());
      stop.abort();
      await expect(waiting).rejects.toMatchObject({ code: "interrupted" });
    });
    expect(await together(slots, [])).toEqual([false]);
  });
});
