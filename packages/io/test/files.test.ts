import { chmodSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { sha256 } from "@dwp/wire";
import { describe, expect, test } from "vitest";
import { Sandbox } from "#kit/sandbox.ts";
import { openCappedLog } from "../src/entries/process.ts";
import {
  appendSynced,
  createExclusive,
  fileHasher,
  hashFile,
  isDirectory,
  isFile,
  listDir,
  readJsonFile,
  readTail,
  readText,
  resolveInside,
  writeAtomic,
} from "../src/index.ts";
import { child } from "./child.ts";

describe("reading", () => {
  test("a BOM changes nothing", () => {
    const box = new Sandbox().write({ "a.json": '\uFEFF{"é":1}\r\n' });
    expect(readJsonFile(box.path("a.json")).value).toEqual({ é: 1 });
  });

  test.each([
    ["absent", /does not exist/],
    [".", /is a directory/],
    ["huge", /limit of 16 MiB/],
    ["utf16", /not UTF-8/],
    ["torn", /not valid JSON/],
  ])("%s is refused with its cause", (name, cause) => {
    const box = new Sandbox().write({ huge: "", utf16: Buffer.from("\uFEFF{}", "utf16le"), torn: "{" });
    truncateSync(box.path("huge"), 16 * 1024 * 1024 + 1);
    expect(() => readJsonFile(box.path(name))).toThrow(
      expect.objectContaining({ name: "Refusal", message: expect.stringMatching(cause) }),
    );
  });

  test("a folder lists in code-point order, and an absent one as empty", () => {
    const box = new Sandbox().write({ "😀": "", ｚ: "", b: "", B: "" });
    expect(listDir(box.root)).toEqual(["B", "b", "ｚ", "😀"]);
    expect(listDir(box.path("none"))).toEqual([]);
    expect([isFile(box.path("b")), isFile(box.path("b/c")), isDirectory(box.path("b"))]).toEqual([
      true,
      false,
      false,
    ]);
  });

  test("a file larger than one chunk hashes as a whole", () => {
    const text = "0123456789".repeat(70_000);
    expect(hashFile(new Sandbox().write({ a: text }).path("a"))).toBe(sha256(text));
  });

  test("a path resolves only while it stays inside its base", () => {
    const box = new Sandbox().write({ "base/a": "", "base2/a": "" });
    const base = box.path("base");
    symlinkSync("../base2", box.path("base/out"));
    symlinkSync("../nowhere", box.path("base/dangling"));
    symlinkSync("loop", box.path("base/loop"));
    symlinkSync("a", box.path("base/in"));
    for (const path of ["../base2/a", "/etc", "out/a", "out/new/file", "dangling", "loop", "a\0"])
      expect(resolveInside(base, path), path).toBeUndefined();
    expect(["in", "new/../..x", box.path("base/a")].map((path) => resolveInside(base, path))).toEqual([
      `${base}/a`,
      `${base}/..x`,
      `${base}/a`,
    ]);
  });

  test("a file hasher reads files inside its base, and none that a link leads out to", () => {
    const box = new Sandbox().write({ "base/logs/a": "log", secret: "" });
    symlinkSync("a", box.path("base/logs/in"));
    symlinkSync("../../secret", box.path("base/logs/out"));
    symlinkSync("..", box.path("base/up"));
    const hashOf = fileHasher(box.path("base"));
    expect(["logs/a", "logs/in"].map(hashOf)).toEqual([sha256("log"), sha256("log")]);
    expect(["logs/out", "up/secret", "../secret", "logs", "logs/none"].filter(hashOf)).toEqual([]);
  });
});

describe("writing", () => {
  test("an atomic write makes parents and keeps permission bits", () => {
    const box = new Sandbox();
    writeAtomic(box.path("x/run"), "one");
    chmodSync(box.path("x/run"), 0o751);
    writeAtomic(box.path("x/run"), "two");
    expect([box.read("x/run"), statSync(box.path("x/run")).mode & 0o777, listDir(box.path("x"))]).toEqual([
      "two",
      0o751,
      ["run"],
    ]);
  });

  test("an exclusive creation never replaces", () => {
    const box = new Sandbox();
    expect([createExclusive(box.path("a"), "one"), createExclusive(box.path("a"), "two")]).toEqual([
      true,
      false,
    ]);
    expect([box.read("a"), listDir(box.root)]).toEqual(["one", ["a"]]);
  });

  test("a full disk leaves old content, no partial line and no temporary file", async () => {
    const box = new Sandbox();
    appendSynced(box.path("a"), "whole\n");
    const script = `for (const write of [io.appendSynced, io.writeAtomic])
      try { write("a", "x".repeat(9000)) } catch (error) { console.log(error.code) }`;
    expect((await child(script, box.root, "ulimit -f 2")).stdout).toBe("disk_full\ndisk_full");
    expect([readText(box.path("a")), listDir(box.root)]).toEqual(["whole\n", ["a"]]);
  });
});

describe("a capped log", () => {
  test.each([1, 7, 1000])("keeps head and tail and marks the cut, in writes of %i bytes", (size) => {
    const box = new Sandbox();
    const text = Array.from({ length: 100 }, (_, n) => `${n} `.padStart(3)).join("");
    const log = openCappedLog(box.path("logs/a"), { limitBytes: 80 });
    for (let at = 0; at < text.length; at += size) log.write(text.slice(at, at + size));
    log.close();
    expect(box.read("logs/a")).toBe(
      `${text.slice(0, 70)}\n[dwp: 220 bytes of output were cut here]\n${text.slice(-10)}`,
    );
  });

  test("is on disk as it is written, and whole up to the limit", () => {
    const box = new Sandbox().write({ a: "an older log" });
    const log = openCappedLog(box.path("a"), { limitBytes: 8 });
    log.write("12345678");
    expect(box.read("a")).toBe("12345678");
    log.close();
    expect(box.read("a")).toBe("12345678");
  });
});

test("a file's tail is its last bytes, or all of a shorter one", () => {
  const path = new Sandbox().write({ log: "abcdef" }).path("log");
  expect([2, 100].map((size) => readTail(path, size).toString())).toEqual(["ef", "abcdef"]);
});
