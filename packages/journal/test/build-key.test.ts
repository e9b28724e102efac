import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { canonicalJson } from "@dwp/wire";
import { afterAll, expect, test, vi } from "vitest";
import { Sandbox, scratchDir, WORKSPACE } from "#kit/sandbox.ts";
import { buildKey, digestOfSources } from "../src/build-key.ts";
import { eventSchemaUrl, readHistory } from "../src/index.ts";

// Test files share their modules, and a mock must reach neither more nor fewer than this file's.
vi.hoisted(() => vi.resetModules());
afterAll(() => void vi.resetModules());
vi.mock("../src/build-key.ts", { spy: true });

test("run from the sources, the key is the digest of every package", () => {
  expect(buildKey()).toBe(digestOfSources(join(WORKSPACE, "packages")));
});

test("the digest changes with a source or a manifest, and with nothing else", () => {
  const packages = new Sandbox(scratchDir());
  const digestAfter = (files) => {
    packages.write(files);
    return digestOfSources(packages.root);
  };
  const first = digestAfter({ "a/package.json": "{}", "a/src/rules/fold.ts": "1" });
  expect(digestAfter({ "a/test/fold.test.ts": "", "a/dist/fold.js": "", "gone/dist/x.js": "" })).toBe(first);
  const later = [digestAfter({ "a/src/rules/fold.ts": "2" }), digestAfter({ "a/package.json": "{ }" })];
  expect(new Set([first, ...later]).size).toBe(3);
});

test("a fold with no version resumes from a checkpoint of its own build, and of no other", () => {
  const dir = scratchDir();
  const line = (seq) =>
    canonicalJson({
      schema: eventSchemaUrl("v7"),
      seq,
      ts: "2026-01-01T00:00:00Z",
      plan: "PLAN_001_sample_plan",
      contract_id: "a".repeat(64),
      actor: { kind: "helper", identity: "test" },
      type: "observation",
      statement: "a fact",
      trust: "asserted",
    });
  writeFileSync(
    join(dir, "journal.ndjson"),
    Array.from({ length: 150 }, (_, at) => `${line(at + 1)}\n`).join(""),
  );
  const replayedBy = (build) => {
    vi.mocked(buildKey).mockReturnValue(build);
    const apply = vi.fn();
    readHistory(dir, { folds: [{ name: "facts", initial: () => ({}), apply }] });
    return apply.mock.calls.length;
  };
  expect(["old", "old", "new"].map(replayedBy)).toEqual([150, 0, 150]);
});
