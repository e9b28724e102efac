import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { AGENT_CLIS } from "../src/agent-clis/index.ts";
import { identityOf } from "../src/machine/identity.ts";

const VENDORS = [...AGENT_CLIS].filter(([, { launch }]) => launch.program !== "");

test("every folder of a CLI is in the table", () => {
  const entries = readdirSync(new URL("../src/agent-clis", import.meta.url), { withFileTypes: true });
  const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  expect(VENDORS.map(([kind]) => kind)).toEqual(folders.sort());
});

test.each(VENDORS)("two %s accounts are one login unless their login folders differ", (kind, { login }) => {
  const identity = (name, folder) =>
    identityOf({ name, kind, env: { [login.folder.variable]: folder } }, { HOME: "/nowhere" });
  expect(identity("a", "~/one")).toBe(identity("b", "/nowhere/one"));
  expect(identity("a", "~/one")).not.toBe(identity("a", "~/two"));
});
