// A simulation: the platform's name and the host name are faked. None of this has run on a Mac.
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { afterEach, expect, test, vi } from "vitest";
import { scratchDir } from "#kit/sandbox.ts";
import { literalBase, pathMatcher, surfacesOverlap } from "../src/index.ts";
import { isThisHost, thisHost } from "../src/internal.ts";
import { newOwner, sharesOurPids } from "../src/lock/owner.ts";

afterEach(() => {
  vi.restoreAllMocks().unstubAllEnvs();
  syncBuiltinESMExports();
});

function rename(name: string) {
  vi.spyOn(os, "hostname").mockReturnValue(name);
  syncBuiltinESMExports();
}

function machine(platform: NodeJS.Platform, name: string) {
  vi.spyOn(process, "platform", "get").mockReturnValue(platform);
  rename(name);
  vi.stubEnv("XDG_STATE_HOME", scratchDir());
}

test("a Mac knows its own processes and locks after the network has renamed it", () => {
  machine("darwin", "ada.local");
  const [before, lock] = [thisHost(), newOwner()];
  rename("dhcp-17.example.org");
  expect([isThisHost(before), sharesOurPids(lock)]).toEqual([true, true]);

  machine("darwin", "bo.local");
  expect([isThisHost(before), sharesOurPids(lock)]).toEqual([false, false]);
});

test("a note with no machine id is known by its host name", () => {
  machine("darwin", "ada.local");
  expect([isThisHost({ host: "ada.local" }), isThisHost({ host: "bo.local" })]).toEqual([true, false]);
});

test.each([
  ["darwin", true],
  ["linux", false],
] as const)("on %s, names that differ in case or Unicode form are the same: %s", (platform, areSame) => {
  machine(platform, "ada");
  expect(pathMatcher(["Docs/*.MD"])("docs/a.md")).toBe(areSame);
  expect(pathMatcher(["cafe\u0301"])("caf\u00e9/menu")).toBe(areSame);
  expect(surfacesOverlap(["src/App.ts"], ["src/app.ts"])).toBe(areSame);
  expect(literalBase("Docs/*.md")).toBe("Docs");
});
