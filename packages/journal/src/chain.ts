import * as z from "zod/mini";
import type { Entry, JournalEvent } from "./events/types.ts";
import { defineMark, extendHistory, NO_HISTORY, readSeal } from "./grammar.ts";

/** A sign that the journal was changed by something other than an append. */
export interface Tampering {
  /** `edited`: this sealed line. `history`: lines between `after` and it. `order`: its seq does not rise. */
  readonly kind: "edited" | "history" | "order";
  readonly seq: number;
  /** The sealed event before it, or 0. */
  readonly after: number;
  /** `dwp ledger repair` has put it on record. */
  acknowledged: boolean;
}

/** Where the journal stands after the events read so far. */
export interface Head {
  count: number;
  lastSeq: number;
  lastSealedSeq: number;
  history: string;
  readonly tampering: Tampering[];
}

/** The mark of the `journal_repair` event that puts earlier tampering on record. */
export const acknowledgementMark = defineMark(() => z.object({ acknowledges: z.literal("all") }));

export function emptyHead(): Head {
  return { count: 0, lastSeq: 0, lastSealedSeq: 0, history: NO_HISTORY, tampering: [] };
}

/** Moves the head past one event, checking its seal against the history. */
export function advance(head: Head, event: JournalEvent, line: string): Entry {
  const seal = readSeal(event, line);
  const kind = tamperingKind(head, event.seq, seal);
  if (kind) head.tampering.push({ kind, seq: event.seq, after: head.lastSealedSeq, acknowledged: false });

  // Continue from the digest that this line's writer saw. Otherwise one changed line would fail every later seal.
  head.history = extendHistory(seal?.history ?? head.history, line);
  head.count += 1;
  head.lastSeq = Math.max(head.lastSeq, event.seq);
  if (!seal) return { event, edited: false };

  head.lastSealedSeq = event.seq;
  if (event.type === "journal_repair" && acknowledgementMark.read({ mark: seal.facts })) {
    for (const tampering of head.tampering) tampering.acknowledged = true;
  }
  return seal.intact ? { event, mark: seal.facts, edited: false } : { event, edited: true };
}

export function describeTampering({ kind, seq, after }: Tampering): string {
  if (kind === "edited") return `event ${seq} was edited after dwp wrote it`;
  if (kind === "order") return `event ${seq} is repeated or out of order`;
  return `a line was edited, dropped or inserted ${after === 0 ? "before" : `between event ${after} and`} event ${seq}`;
}

function tamperingKind(
  head: Head,
  seq: number,
  seal: ReturnType<typeof readSeal>,
): Tampering["kind"] | undefined {
  if (seq <= head.lastSeq) return "order";
  if (!seal) return undefined;
  if (!seal.intact) return "edited";
  return seal.history === head.history ? undefined : "history";
}
