/* What an agent did, as it did it: one JSON object a line, alike for every kind of agent. Other processes follow it. */
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { isFile } from "@dwp/io";
import type { Instant } from "@dwp/wire";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import * as z from "zod/mini";
import type { Run, RunUsage } from "./files.ts";

export const ACTIVITY_FILE = "activity.ndjson";
/** The file's first line is `{"schema": ...}`. */
export const ACTIVITY_SCHEMA = "dwp/activity/v1";

export type ActivityEntry = { readonly at: Instant } & (
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "tool"; readonly id: string; readonly tool: string; readonly subject: string }
  | { readonly kind: "tool_end"; readonly id: string; readonly outcome: "done" | "failed" | "refused" }
  | ({ readonly kind: "usage"; readonly context_pct?: number } & RunUsage)
);

const isEntry = lazyGuard<ActivityEntry>(() => {
  const [at, id] = [z.string(), z.string()];
  return z.discriminatedUnion("kind", [
    z.object({ at, kind: z.literal("text"), text: z.string() }),
    z.object({ at, kind: z.literal("tool"), id, tool: z.string(), subject: z.string() }),
    z.object({ at, kind: z.literal("tool_end"), id, outcome: z.enum(["done", "failed", "refused"]) }),
    z.object({ at, kind: z.literal("usage"), cost_usd: z.optional(z.number()) }),
  ]);
});

/** The whole entries from a byte on, and the byte to go on from. */
export function readActivity(
  { dir }: Pick<Run, "dir">,
  from = 0,
): { entries: ActivityEntry[]; next: number } {
  const path = join(dir, ACTIVITY_FILE);
  if (!isFile(path)) return { entries: [], next: from };
  const fd = openSync(path, "r");
  try {
    const buffer = Buffer.alloc(Math.max(0, fstatSync(fd).size - from));
    const read = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, from));
    const whole = read.subarray(0, read.lastIndexOf("\n") + 1);
    const entries = whole
      .toString()
      .split("\n")
      .flatMap((line) => parseIfValid(line, isEntry) ?? []);
    return { entries, next: from + whole.length };
  } finally {
    closeSync(fd);
  }
}
