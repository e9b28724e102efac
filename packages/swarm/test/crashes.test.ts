import { expect, test } from "vitest";
import { tenureAfter } from "../src/rules/crashes.ts";

const LAST = { crashes: 4, sinceMs: 0, tasksDone: 2 };

test.each([
  ["at once", { sinceMs: 1000, tasksDone: 2 }, 5],
  ["after finishing a task", { sinceMs: 1000, tasksDone: 3 }, 1],
  ["after an hour", { sinceMs: 3600_000, tasksDone: 2 }, 1],
])("crashes are counted in a row: a lead that crashes %s", (_when, now, crashes) => {
  expect(tenureAfter(LAST, now)).toEqual({ ...now, crashes });
});
