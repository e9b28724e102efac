import { closeSync, openSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { writeAtomic } from "@dwp/io";
import { sha256 } from "@dwp/wire";
import type { EventDraft } from "../events/types.ts";
import { appendBytes, assertLiveSize } from "./append.ts";
import { chunksOf, JOURNAL_FILE } from "./files.ts";
import type { BadLine, History } from "./replay.ts";

const DAMAGED_DIR = "damaged";

/** Fixes what an interrupted append left, and gives the event that says so. The caller holds the plan lock. */
export function repairTail(history: History): EventDraft<"journal_repair"> | undefined {
  const { tornTail, progress } = history;
  const offset = progress.live.bytes;
  if (history.lacksFinalNewline) {
    appendBytes(history, "\n");
    history.lacksFinalNewline = false;
    const cause = "final event complete, framing newline restored after an interrupted append";
    return { type: "journal_repair", byte_offset: offset, cause, note: "the last line got its line feed" };
  }
  if (!tornTail) return undefined;

  const kept = keepAside(history, tornTail);
  assertLiveSize(history, tornTail.end);
  truncateSync(join(history.dir, JOURNAL_FILE), offset);
  history.tornTail = undefined;
  const cause =
    tornTail.fault.kind === "not_utf8"
      ? "undecodable bytes in final line"
      : "final line does not parse (torn append)";
  return {
    type: "journal_repair",
    byte_offset: offset,
    cause,
    note: `a torn last line was moved to ${kept}`,
  };
}

/** Copies a bad line into the plan's `damaged/` folder, and gives the copy's plan-relative path. */
export function keepAside(history: History, { file, number, start, end }: BadLine): string {
  const bytes = Buffer.concat([...copyOf(join(history.dir, file), [[start, end]])]);
  // Named by content, so that a repair that runs twice keeps one copy and overwrites no other.
  const kept = `${DAMAGED_DIR}/${file}.line-${number}.${sha256(bytes).slice(0, 12)}`;
  writeAtomic(join(history.dir, kept), bytes);
  return kept;
}

/** Rewrites each damaged file without its bad lines. The history is out of date afterwards. */
export function dropBadLines(history: History): void {
  for (const file of new Set(history.badLines.map((line) => line.file))) {
    const lines = history.badLines.filter((line) => line.file === file);
    const starts = [0, ...lines.map(({ end }) => end)];
    const path = join(history.dir, file);
    const sound = starts.map((start, index) => [start, lines[index]?.start ?? Infinity] as const);
    writeAtomic(path, copyOf(path, sound));
  }
}

function* copyOf(
  path: string,
  ranges: readonly (readonly [start: number, end: number])[],
): Generator<Buffer> {
  const fd = openSync(path, "r");
  try {
    for (const [start, end] of ranges) for (const chunk of chunksOf(fd, start, end)) yield Buffer.from(chunk);
  } finally {
    closeSync(fd);
  }
}
