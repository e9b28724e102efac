import { statSync } from "node:fs";
import { join } from "node:path";
import { appendSynced } from "@dwp/io";
import { canonicalJson, describeProblems, Refusal } from "@dwp/wire";
import type { JournalEvent, MarkFacts } from "../events/types.ts";
import { validateEvent } from "../events/validate.ts";
import { seal } from "../grammar.ts";
import { JOURNAL_FILE } from "./files.ts";
import { MAX_EVENT_BYTES } from "./lines.ts";
import type { History } from "./replay.ts";

/** Validates, seals if there is a mark, appends and syncs. The caller holds the plan lock. */
export function appendEvent(history: History, unsealed: JournalEvent, mark?: MarkFacts): JournalEvent {
  const event = mark ? seal(unsealed, mark, history.head.history) : unsealed;
  const checked = validateEvent(event);
  if (!checked.ok) {
    throw new Refusal({
      code: "invalid_event",
      message: `The event is invalid: ${describeProblems("event", checked.problems).join("; ")}.`,
      next: "Correct those fields and try again. `dwp schema print journal-event` lists them all.",
    });
  }
  const line = canonicalJson(event);
  if (line.length > MAX_EVENT_BYTES) {
    throw new Refusal({
      code: "limit_exceeded",
      message: "The event is over the limit of 1 MiB.",
      next: "Save the long text in a file, and cite that with --evidence-path.",
    });
  }

  appendBytes(history, `${line}\n`);
  history.absorb(event, line, JOURNAL_FILE);
  return event;
}

/** `text` is ASCII and ends one line. */
export function appendBytes(history: History, text: string): void {
  const { bytes, lines } = history.progress.live;
  assertLiveSize(history, bytes);
  appendSynced(join(history.dir, JOURNAL_FILE), text);
  history.progress.live = { bytes: bytes + text.length, lines: lines + 1 };
}

/** The reference can break our lock and append. A change in the file's size is the only sign of that. */
export function assertLiveSize(history: History, expected: number): void {
  if ((statSync(join(history.dir, JOURNAL_FILE), { throwIfNoEntry: false })?.size ?? 0) === expected) return;
  throw new Refusal({
    code: "collision",
    message: "Another writer changed the journal while dwp held the plan lock. Nothing was written.",
    next: "Run the command again.",
  });
}
