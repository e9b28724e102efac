import { expect, test, vi } from "vitest";
import * as z from "zod/mini";
import { defineMark, defineStatement } from "../src/internal.ts";

const counted = defineStatement("counted", () => z.object({ task: z.string(), count: z.number() }));
const sealed = (statement: string) => ({
  event: { type: "observation", statement },
  mark: {},
  edited: false,
});

test("a statement reads back as drafted, and with the fields that a later release added", () => {
  const facts = { task: "T-a", count: 2 };
  expect(counted.read(sealed(counted.draft(facts).statement))).toEqual(facts);
  expect(counted.read(sealed('dwp/1 counted {"task":"T-a","count":2,"new":1}'))).toMatchObject(facts);
});

test.each(['{"task":"T-a"}', '{"task":"T-a","count":"2"}', "null", '{"task"'])(
  "a statement that does not fit its schema says nothing: %s",
  (facts) => expect(counted.read(sealed(`dwp/1 counted ${facts}`))).toBeUndefined(),
);

test("a mark is read only if it fits its schema", () => {
  const answer = defineMark(() => z.object({ answers: z.string() }));
  expect(answer.read({ mark: { answers: "3" } })).toEqual({ answers: "3" });
  expect(answer.read({ mark: { task: "T-a" } })).toBeUndefined();
  expect(answer.read({})).toBeUndefined();
});

test("a schema is built once, when the first statement of its kind is read", () => {
  const build = vi.fn(() => z.object({}));
  const seen = defineStatement("seen", build);
  seen.read(sealed("dwp/1 other {}"));
  expect(build).not.toHaveBeenCalled();
  seen.read(sealed("dwp/1 seen {}"));
  seen.read(sealed("dwp/1 seen {}"));
  expect(build).toHaveBeenCalledOnce();
});
