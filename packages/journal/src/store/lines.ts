import { isUtf8 } from "node:buffer";
import { closeSync, openSync } from "node:fs";
import { describeProblems, LineSplitter, parseJsonLine } from "@dwp/wire";
import type { JournalEvent } from "../events/types.ts";
import { validateEvent } from "../events/validate.ts";
import { chunksOf } from "./files.ts";

export const MAX_EVENT_BYTES = 1 << 20;

const TOO_LONG: Fault = { kind: "too_long", problems: ["it is over the limit of 1 MiB for an event"] };

/** A place between two lines. */
export interface Position {
  readonly bytes: number;
  readonly lines: number;
}

export interface Fault {
  readonly kind: "too_long" | "not_utf8" | "not_json" | "invalid_event";
  readonly problems: readonly string[];
}

export type Content =
  | { readonly kind: "event"; readonly event: JournalEvent; readonly text: string }
  | { readonly kind: "blank" }
  | Fault;

export interface Line {
  readonly number: number;
  readonly start: number;
  /** Past the line feed, if there is one. */
  readonly end: number;
  readonly terminated: boolean;
  readonly content: Content;
}

/** Streams a journal file's lines, each read as an event or a fault, in bounded memory. */
export function* linesOf(fd: number, from: Position = { bytes: 0, lines: 0 }): Generator<Line> {
  const splitter = new LineSplitter(MAX_EVENT_BYTES);
  let number = from.lines;
  let end = from.bytes;
  let start = end;
  // A line comes in several pieces only if it is over the limit, and then its last piece is not worth reading.
  const finishLine = (last: Buffer, terminated: boolean): Line => {
    const isTooLong = end - start - Number(terminated) > MAX_EVENT_BYTES;
    number += 1;
    const line = { number, start, end, terminated, content: isTooLong ? TOO_LONG : readContent(last) };
    start = end;
    return line;
  };

  for (const chunk of chunksOf(fd, from.bytes)) {
    for (const { bytes, terminated } of splitter.push(chunk)) {
      end += bytes.length + Number(terminated);
      if (terminated) yield finishLine(bytes, true);
    }
  }
  const rest = splitter.end()[0]?.bytes ?? Buffer.alloc(0);
  end += rest.length;
  if (end > start) yield finishLine(rest, false);
}

/** `linesOf` for a file that need not belong to a plan. */
export function* readJournalFile(path: string): Generator<Line> {
  const fd = openSync(path, "r");
  try {
    yield* linesOf(fd);
  } finally {
    closeSync(fd);
  }
}

function readContent(bytes: Buffer): Content {
  if (!isUtf8(bytes)) return { kind: "not_utf8", problems: ["it is not UTF-8"] };
  // Trimming drops a BOM and a carriage return too, so an editor's line ends change no digest.
  const text = bytes.toString().trim();
  if (text === "") return { kind: "blank" };

  let value: unknown;
  try {
    value = parseJsonLine(text);
  } catch (error) {
    return {
      kind: "not_json",
      problems: [`it is ${error instanceof RangeError ? error.message : "not JSON"}`],
    };
  }
  const checked = validateEvent(value, "read");
  if (checked.ok) return { kind: "event", event: checked.value, text };
  return { kind: "invalid_event", problems: describeProblems("event", checked.problems) };
}
