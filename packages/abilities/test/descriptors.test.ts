import { ADDON_KEYS } from "@dwp/config";
import { expect, test } from "vitest";
import { disagreements } from "#kit/agreement.ts";
import { describePublished } from "#kit/published.ts";
import { descriptorOf, descriptorProblems } from "../src/index.ts";

test.each([
  [{ key: "vim" }, 'must be "herdr"'],
  [{ extra: 1 }, "unknown field"],
  [{ detect: {} }, "exactly one of command and paths"],
  [{ detect: { command: "x", paths: ["x"] } }, "exactly one of command and paths"],
  [{ detect: { command: "x", legacy_paths: ["x"] } }, "only beside paths"],
  [{ detect: { paths: ["a/../../b"] } }, "without .."],
  [{ provides_abilities: ["subagents", "flying"] }, "provides_abilities[1]"],
  [{ requires_grants: [] }, "a transport must"],
])("a descriptor with %j is invalid", (change, problem) => {
  expect(descriptorProblems("herdr", { ...descriptorOf("herdr"), ...change })).toEqual([
    expect.stringContaining(problem),
  ]);
});

describePublished("the published descriptor schema", () => {
  test("agrees with ours on the shipped descriptors, apart from legacy_paths, which it predates", () => {
    const samples = ADDON_KEYS.map((key) => descriptorOf(key)).map(
      ({ detect: { legacy_paths: _, ...detect }, ...rest }) => ({ ...rest, detect }),
    );
    expect(
      disagreements("addon-descriptor/v1", samples, ({ path }) => path.includes("legacy_paths")),
    ).toEqual([]);
  });
});

test("a descriptor may list its interfaces", () => {
  const herdr = descriptorOf("herdr");
  expect(descriptorProblems("herdr", { ...herdr, product: { ...herdr.product, interface: [1, 2] } })).toEqual(
    [],
  );
});
