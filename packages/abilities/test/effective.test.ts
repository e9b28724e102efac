import { relative } from "node:path";
import { ABILITIES, ADDON_KEYS } from "@dwp/config";
import { isProcessAlive } from "@dwp/io/process";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { until } from "#kit/sandbox.ts";
import { declaredAbilities, descriptorOf } from "../src/index.ts";
import { TestMachine } from "./machine.ts";

const AK = `echo '{"interface": 1, "version": "1.0.1", "node": "9.9.9"}'`;
const HERDR = "echo 'herdr-peers 1.1.0 (protocol 1)'";

describe("the host", () => {
  test("has no ability until one is stated, and that is no error", async () => {
    const { abilities, warnings } = await new TestMachine().abilities();
    expect(Object.values(abilities)).toEqual(Array(8).fill(false));
    expect(warnings).toEqual([]);
  });

  test("what it declares beats its record, and cannot mask an addon", async () => {
    const found = await new TestMachine()
      .configure({ host: { stop_agent: true, telemetry: true }, addons: { direct: { enabled: true } } })
      .abilities({ declared: { telemetry: false, subagents: false, meter_spend: true } });
    expect(found.sources).toMatchObject({
      stop_agent: ["host"],
      telemetry: [],
      subagents: ["addon:direct"],
      meter_spend: ["host", "addon:direct"],
    });
    expect(found.host_declared).toMatchObject({
      stop_agent: "record:.dwp/config.json",
      telemetry: "declared",
    });
  });

  test.each([
    [{ flying: true }, /unknown host capability 'flying'.*never invented/],
    [{ subagents: "false" }, /must be true or false/],
    [[], /JSON object/],
  ])("may not declare %j", (value, message) => {
    expect(declaredAbilities(value)).toMatchObject({ message: expect.stringMatching(message) });
  });

  test("alone, it skips the registry and still reports an unreadable file", async () => {
    const machine = new TestMachine().enable("direct").write({ "home/.dwp/config.json": "{" });
    const { addons, warnings } = await machine.abilities({ hostOnly: true });
    expect(addons).toEqual({});
    expect(warnings).toEqual([expect.stringContaining("unreadable")]);
  });
});

describe("an addon", () => {
  test("that is disabled has its descriptor unopened and its command not run", async () => {
    const machine = new TestMachine()
      .install("ak", `touch "$BOX/ran"; ${AK}`)
      .configure({ addons: { agentkit: { enabled: false }, direct: { enabled: true } } });
    const describe = vi.fn(descriptorOf);
    await machine.abilities({ describe });
    expect(describe.mock.calls).toEqual([["direct"]]);
    expect(machine.has("ran")).toBe(false);

    const { addons } = await machine.enable("agentkit").abilities();
    expect(machine.has("ran")).toBe(true);
    expect(addons.agentkit).toMatchObject({
      compatible: true,
      interface: 1,
      version: "v1.0.1",
      reason: null,
    });
  });

  test.each([
    [1, true],
    [2, true],
    [3, false],
  ])("herdr-peers of protocol %i is compatible: %s", async (protocol, compatible) => {
    const machine = new TestMachine().install(
      "herdr-peers",
      `echo 'herdr-peers 2.2.2 (protocol ${protocol})'`,
    );
    expect((await machine.enable("herdr").abilities()).addons.herdr).toMatchObject({ compatible });
  });

  test("only ever adds when it is enabled", async () => {
    const machine = new TestMachine()
      .install("ak", AK)
      .install("herdr-peers", HERDR)
      .install("dailybot", "exit 1");
    const stated = fc.dictionary(fc.constantFrom(...ABILITIES), fc.boolean());
    const more = fc.asyncProperty(
      fc.subarray([...ADDON_KEYS]),
      fc.constantFrom(...ADDON_KEYS),
      stated,
      async (keys, extra, declared) => {
        const before = await machine.enable(...keys).abilities({ declared });
        const after = await machine.enable(...keys, extra).abilities({ declared });
        for (const ability of ABILITIES) {
          expect(
            after.sources[ability].filter((it) => it !== `addon:${extra}` || keys.includes(extra)),
          ).toEqual(before.sources[ability]);
          expect(after.abilities[ability] || !before.abilities[ability]).toBe(true);
        }
      },
    );
    await fc.assert(more, { numRuns: 25 });
  });

  test.each([
    ["exit 3", "detect exited 3"],
    ["echo hello", "interface unreadable"],
    [`echo '{"interface": true}'`, "interface unreadable"],
    [`echo '{"interface": "2"}'`, "unknown interface major 2 (pinned 1)"],
  ])("whose detection does `%s` gives nothing and warns once", async (script, reason) => {
    const found = await new TestMachine().install("ak", script).enable("agentkit").abilities();
    expect(found.abilities.subagents).toBe(false);
    expect(found.warnings).toEqual([`addon agentkit: enabled but contributes nothing — ${reason}`]);
  });

  test("without abilities also warns of a wrong major", async () => {
    const found = await new TestMachine().install("dck", AK).enable("devcontainer").abilities();
    expect(found.warnings).toEqual(["addon devcontainer: unknown interface major 1 (pinned 2)"]);
  });

  test("that is absent and has a note is deferred, without a warning", async () => {
    const machine = new TestMachine().configure({ addons: { herdr: { enabled: true, note: "next week" } } });
    expect(await machine.abilities()).toMatchObject({ deferred: { herdr: "next week" }, warnings: [] });
  });

  test("with an invalid descriptor is not run", async () => {
    const machine = new TestMachine().install("ak", `touch "$BOX/ran"`).enable("agentkit");
    const describe = () => ({ ...descriptorOf("agentkit"), detect: { command: "ak; ak" } });
    const { warnings } = await machine.abilities({ describe });
    expect(warnings).toEqual([
      expect.stringMatching(/^addon agentkit: invalid descriptor \(detect\.command/),
    ]);
    expect(machine.has("ran")).toBe(false);
  });
});

describe("detection", () => {
  test("runs addons side by side, with stdin closed", async () => {
    const meet = (me: string, other: string) =>
      `cat; touch "$BOX/${me}"; until [ -e "$BOX/${other}" ]; do sleep 0.02; done`;
    const machine = new TestMachine()
      .install("ak", `${meet("a", "b")}; ${AK}`)
      .install("herdr-peers", `${meet("b", "a")}; ${HERDR}`)
      .enable("agentkit", "herdr");
    expect((await machine.abilities()).sources.subagents).toEqual(["addon:agentkit", "addon:herdr"]);
  });

  test("ends the process tree on timeout", async () => {
    const machine = new TestMachine()
      .install("ak", `sleep 300 & echo $! > "$BOX/pid"; wait`)
      .enable("agentkit");
    const { addons } = await machine.abilities({ timeoutSeconds: 2 });
    expect(addons.agentkit?.reason).toBe("detect timed out after 2s");
    await until(() => !isProcessAlive(Number(machine.read("pid"))));
  });

  test("refuses a program found through a relative PATH entry", async () => {
    const machine = new TestMachine().install("ak", AK).enable("agentkit");
    const { addons } = await machine.abilities({ env: { PATH: relative(".", machine.path("bin")) } });
    expect(addons.agentkit).toMatchObject({
      detected: false,
      reason: expect.stringContaining("relative PATH"),
    });
  });

  test("tells an old install from a current one by its files", async () => {
    const machine = new TestMachine()
      .enable("vim")
      .write({ "home/.config/nvim/install.lua": "", "home/.config/nvim/lua/plugins.lua": "" });
    expect((await machine.abilities()).addons.vim).toMatchObject({ state: "installed-without-surface" });
    machine.write({ "home/.config/nvim/addon/surface.json": '{"interface": 1.0}' });
    expect((await machine.abilities()).addons.vim).toMatchObject({ compatible: true, interface: 1 });
  });
});
