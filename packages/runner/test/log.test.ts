import { readFileSync } from "node:fs";
import { join } from "node:path";
import { screenFor } from "@dwp/pool/internal";
import { expect, test } from "vitest";
import { scratchDir } from "#kit/sandbox.ts";
import { openAgentLog } from "../src/runs/log.ts";

const screen = screenFor(
  { name: "a", kind: "claude", env_from: { LOGIN: "WORK" } },
  { WORK: "correct-horse" },
);
const keyLine = (word) => `-----${word} PRIVATE KEY-----\n`;

test.each([1, 7, 1000])("no secret reaches the log, in chunks of %i bytes", (size) => {
  const path = join(scratchDir(), "agent.log");
  const log = openAgentLog(path, screen);
  const said = Buffer.from(
    `café correct-horse\n${keyLine("BEGIN")}MIIB\n${keyLine("END")}\x1b[1mghp_${"a".repeat(36)}\nend`,
  );
  for (let at = 0; at < said.length; at += size) {
    log.write(said.subarray(at, at + size), "stdout");
    log.write(Buffer.from("."), "stderr");
  }
  log.close();

  expect(readFileSync(path, "utf8")).toMatch(/^café <redacted>\n<redacted>\n<redacted>\nend\.+$/);
});

test("a whole line is on disk at once, and so is one that never ends", () => {
  const path = join(scratchDir(), "agent.log");
  const log = openAgentLog(path, screen);
  log.write(Buffer.from("one\n."), "stdout");
  expect(readFileSync(path, "utf8")).toBe("one\n");

  log.write(Buffer.alloc(2 ** 21, "."), "stdout");
  expect(readFileSync(path).length).toBe(5 + 2 ** 21);
  log.close();
});
