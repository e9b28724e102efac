import { expect, test } from "vitest";
import { descriptorOf } from "../src/index.ts";
import { TestMachine } from "./machine.ts";

const ON = { addons: { acme: { enabled: true } } };
const WORKING = `import { writeFileSync } from "node:fs";
writeFileSync(process.env.BOX + "/loaded", "");
export default { interface: 1, run() {} };`;

function withAddon(transport = WORKING, fields = {}) {
  const descriptor = { ...descriptorOf("direct"), key: "acme", detect: { command: "true" }, ...fields };
  return new TestMachine().write({
    "home/.dwp/addons/acme/addon.json": JSON.stringify(descriptor),
    "home/.dwp/addons/acme/package.json": '{"type": "module"}',
    "home/.dwp/addons/acme/transport.js": transport,
  });
}

test("an addon that the person has enabled gives its abilities under its own name", async () => {
  const machine = withAddon().configure(ON, "home");
  expect(await machine.abilities()).toMatchObject({ sources: { subagents: ["addon:acme"] }, warnings: [] });
  expect(machine.has("loaded")).toBe(true);
});

test("a repository can turn an installed addon off, but never on", async () => {
  const machine = withAddon().configure(ON);
  const found = await machine.abilities();
  expect(found.warnings).toEqual([expect.stringContaining("cannot enable 'acme'")]);
  machine.configure(ON, "home").configure({ addons: { acme: { enabled: false } } });
  expect([found.addons, (await machine.abilities()).addons, machine.has("loaded")]).toEqual([{}, {}, false]);
});

test("its detect command does not run in the repository", async () => {
  const machine = withAddon(WORKING, { detect: { command: "test -f addon.json" } }).configure(ON, "home");
  expect((await machine.abilities()).abilities.subagents).toBe(true);
});

test.for([
  ["does not parse", withAddon.bind(null, "export default {"), "transport.js failed"],
  ["exits", withAddon.bind(null, "process.exit(0)"), "without an answer"],
  ["never ends", withAddon.bind(null, "for (;;);"), "timed out", 1],
  [
    "is of another version",
    withAddon.bind(null, "export default { interface: 2, run() {} }"),
    "interface 2, not 1",
  ],
  ["has another's key", withAddon.bind(null, WORKING, { key: "direct" }), "invalid descriptor"],
  [
    "has a broken descriptor",
    () => withAddon().write({ "home/.dwp/addons/acme/addon.json": "{" }),
    "invalid descriptor",
  ],
])("an addon that %s contributes nothing, with one warning", async ([, make, cause, timeoutSeconds]) => {
  const { abilities, warnings } = await make().configure(ON, "home").abilities({ timeoutSeconds });
  expect([abilities.subagents, warnings]).toEqual([false, [expect.stringContaining(cause)]]);
});
