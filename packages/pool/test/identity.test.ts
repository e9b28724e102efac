import { expect, test } from "vitest";
import { identityOf } from "../src/machine/identity.ts";

const identity = (fields) => identityOf({ name: "a", kind: "claude", ...fields }, { HOME: "/nowhere" });

test("a third party's accounts rest apart, unless they are one CLI's own login", () => {
  const robot = { via: "acme", kind: "robot" };
  expect(identity(robot)).not.toBe(identity({ ...robot, name: "b" }));
  expect(identity({ via: "acme", target: "mars" })).not.toBe(identity({}));
  expect(identity({ via: "acme", name: "b" })).toBe(identity({}));
});
