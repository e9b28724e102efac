import { fstatSync, fsyncSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { scratchDir } from "#kit/sandbox.ts";
import { appendSynced } from "../src/files/write.ts";

// Short of a power cut, only the call itself shows that a file was synced.
// Test files share their modules, and a mock must reach neither more nor fewer than this file's.
vi.hoisted(() => vi.resetModules());
afterAll(() => void vi.resetModules());
vi.mock("node:fs", async (original) => ({ ...(await original()), fsyncSync: vi.fn() }));

/** What each sync found: the file's text, or that it was of a folder. */
function watchSyncs(path) {
  const synced = [];
  vi.mocked(fsyncSync).mockImplementation((fd) => {
    synced.push(fstatSync(fd).isDirectory() ? "the folder" : readFileSync(path, "utf8"));
  });
  return synced;
}

test("an append is synced after it is written, and a new file's folder is synced too", () => {
  const path = join(scratchDir(), "journal.ndjson");
  const synced = watchSyncs(path);
  appendSynced(path, "one\n");
  appendSynced(path, "two\n");
  expect(synced).toEqual(["one\n", "the folder", "one\ntwo\n"]);
});

test("an append that cannot be synced fails, and is taken back", () => {
  const path = join(scratchDir(), "journal.ndjson");
  writeFileSync(path, "one\n");
  vi.mocked(fsyncSync).mockImplementation(() => {
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  });
  expect(() => appendSynced(path, "two\n")).toThrow(path);
  expect(readFileSync(path, "utf8")).toBe("one\n");
});
