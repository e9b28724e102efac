import { classNamed, type EscalationClass } from "@dwp/ledger/internal";
import { type CapacityNote, parseCapacityLine } from "@dwp/pool/internal";
import type { Message } from "@dwp/succession/internal";
import { type Instant, isJsonObject } from "@dwp/wire";

/** A message as its reader gets it, and as `--format json` shows it. Its text is data: it grants and closes nothing. */
export interface Letter {
  readonly id: string;
  readonly kind: "notice" | "ask" | "reply";
  readonly from: string;
  readonly to: string;
  /** It ends with the sender's capacity line. */
  readonly text: string;
  readonly capacity: CapacityNote | null;
  /** The id of the ask that a reply answers. */
  readonly in_reply_to: string | null;
  readonly sent_at: Instant;
}

export const LANE_VOCABULARY =
  "plan ready | PR open <url> | blocked <class> <what it needs> | handoff <packet path> | done";

const MILESTONE = /^(?:(?:plan ready|done)\b|(?:PR open|handoff) \S)/;
const BLOCKED = /^blocked (\w+):? +(\S.*?)(?:\ncapacity=[^\n]*)?$/s;

export function letterOf({ id, from, to, kind, body, sent_at }: Message): Letter {
  const fields = isJsonObject(body) ? body : {};
  const text = typeof fields.text === "string" ? fields.text : JSON.stringify(body);
  return {
    ...{ id, from, to, text, sent_at },
    kind: kind === "ask" || kind === "reply" ? kind : "notice",
    capacity: parseCapacityLine(text) ?? null,
    in_reply_to: typeof fields.ask === "string" ? fields.ask : null,
  };
}

export function isLaneNotice(text: string): boolean {
  return MILESTONE.test(text) || blockerIn(text) !== undefined;
}

/** What a `blocked` notice asks of the person. */
export function blockerIn(text: string): { class: EscalationClass; question: string } | undefined {
  const [, word, question = ""] = BLOCKED.exec(text) ?? [];
  const name = classNamed(word);
  return name && { class: name, question };
}
