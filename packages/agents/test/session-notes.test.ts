import { expect, test } from "vitest";
import { scratchDir } from "#kit/sandbox.ts";
import { writeNote } from "../src/hooks/session-notes.ts";
import { recordedContextUse } from "../src/index.ts";

test("a note of the wrong type counts as no note", () => {
  const dir = scratchDir();
  const readBack = (value) => {
    writeNote(dir, "one", "context", value);
    return recordedContextUse(dir, { CLAUDE_CODE_SESSION_ID: "one" });
  };
  expect([71, "most"].map(readBack)).toEqual([71, undefined]);
});
