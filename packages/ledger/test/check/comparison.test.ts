import { expect, test } from "vitest";
import { comparisonFault, numberIn } from "../../src/check/comparison.ts";

test.for([
  [["1234\n", ""], 1234],
  [["built in 3s\nsize: 12,345 bytes", ""], 12345],
  [["TOTAL 120 18 85.5%", "2 warnings"], 85.5],
  [["512 dist/app2.js", ""], 512],
  [["", "took 1.5e3 ms"], 1500],
  [["delta -4", ""], -4],
  [["done", ""], undefined],
])("the number in %j", ([streams, value]) => {
  expect(numberIn(streams)).toBe(value);
});

test.for([
  [{ at_most: "5%" }, 105, 105.1],
  [{ at_most: "-20%" }, 80, 81],
  [{ at_most: 10 }, 110, 111],
  [{ at_least: 0 }, 100, 99.9],
  [{ at_least: "-1 %" }, 99, 98],
  [{ at_least: "10%", at_most: "20%" }, 110, 121],
  [{ at_least: 0 }, 100, undefined],
])("from 100, %j", ([bounds, good, bad]) => {
  const faults = [good, bad].map((value) => comparisonFault(value, { ...bounds, start: 100 }));
  expect(faults).toEqual([undefined, expect.any(String)]);
});
