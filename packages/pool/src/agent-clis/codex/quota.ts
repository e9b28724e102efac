import { statSync } from "node:fs";
import { join } from "node:path";
import { listDir, readTail } from "@dwp/io";
import { type Instant, instantOf, unlessRefused } from "@dwp/wire";
import { lazySchema } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { maybe, maybeNumber, parsedAs } from "../../descriptor/lenient.ts";
import { instantOfSeconds, type Reading, usedWindow } from "../../descriptor/quota.ts";

const quota = lazySchema(() =>
  maybe(z.object({ used_percent: z.number(), window_minutes: z.number(), resets_at: maybeNumber() })),
);

const tokenCount = lazySchema(() =>
  z.object({
    timestamp: z.string().check(z.refine((time) => !Number.isNaN(Date.parse(time)))),
    type: z.literal("event_msg"),
    payload: z.object({
      type: z.literal("token_count"),
      rate_limits: z.object({ limit_id: maybe(z.string()), primary: quota(), secondary: quota() }),
    }),
  }),
);

/** A session is filed under the day it began, and may go on for days. */
const DAYS_SEARCHED = 8;
const SESSIONS_SEARCHED = 8;
const TAIL_BYTES = 512 * 1024;

/** The newest quota that Codex noted in its session records. */
export function codexReading(codexHome: string): Reading | undefined {
  return sessionFiles(codexHome)
    .map((path) => ({ path, changed: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.changed - a.changed)
    .slice(0, SESSIONS_SEARCHED)
    .flatMap(({ path }) => lastReadingIn(path) ?? [])
    .sort((a, b) => b.at.localeCompare(a.at))[0];
}

export function sessionFiles(codexHome: string): string[] {
  const days = entriesOf(join(codexHome, "sessions")).flatMap(entriesOf).flatMap(entriesOf);
  return days
    .slice(-DAYS_SEARCHED)
    .flatMap(entriesOf)
    .filter((path) => path.endsWith(".jsonl"));
}

/** The last reset of the windows that a line of a session record shows as used up. */
export function spentUntil(line: string): Instant | undefined {
  const { primary, secondary } = parsedAs(tokenCount(), line)?.payload.rate_limits ?? {};
  const resets = [primary, secondary].map((use) => (use && use.used_percent >= 100 && use.resets_at) || 0);
  return instantOfSeconds(Math.max(...resets));
}

const entriesOf = (dir: string): string[] => listDir(dir).map((name) => join(dir, name));

function lastReadingIn(path: string): Reading | undefined {
  // Codex may archive a record at any moment; it then says nothing.
  const lines = unlessRefused(() => readTail(path, TAIL_BYTES).toString().split("\n")) ?? [];
  return lines
    .filter((line) => line.includes('"rate_limits"'))
    .map(readingOf)
    .findLast((reading) => reading !== undefined);
}

function readingOf(line: string): Reading | undefined {
  const record = parsedAs(tokenCount(), line);
  // Other ids are the quotas of single models.
  const { limit_id = "codex", primary, secondary } = record?.payload.rate_limits ?? {};
  const windows = [primary, secondary].flatMap((use) =>
    use ? usedWindow(use.window_minutes, use.used_percent, use.resets_at) : [],
  );
  if (!record || limit_id !== "codex" || windows.length === 0) return undefined;
  return { source: "agent", at: instantOf(Date.parse(record.timestamp)), windows };
}
