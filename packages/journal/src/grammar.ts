/*
 * The standard's events are closed, so dwp's own facts ride in two places, and only this module spells them:
 *
 *   a mark, ending a note:        [dwp/1 tree=4b82 h=<history digest> s=<digest of this line>]
 *   a statement, an observation:  dwp/1 done {"task":"T-a"}
 *
 * A statement counts only under an intact mark.
 */
import { canonicalJson, cut, sha256 } from "@dwp/wire";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import type * as z from "zod/mini";
import type { Entry, EventDraft, JournalEvent, MarkFacts } from "./events/types.ts";

const VERSION = "dwp/1";
const MARK = /(?:^| )\[dwp\/1((?: [a-z_]+=[^\s\]]*)*) h=([0-9a-f]{32}) s=([0-9a-f]{32})\]$/;
const NOTE_LIMIT = 500;
const DIGEST_LENGTH = 32;

/** The history digest of an empty journal. */
export const NO_HISTORY = "0".repeat(DIGEST_LENGTH);

export interface Seal {
  readonly facts: MarkFacts;
  /** The digest of every line before this one, as its writer saw them. */
  readonly history: string;
  readonly intact: boolean;
}

export interface Statement<Facts> {
  draft(facts: Facts): EventDraft<"observation">;
  /** The facts, if the entry is a statement of this kind and they fit its schema. */
  read(entry: Entry): Facts | undefined;
}

/** The facts of a kind of statement or mark. */
export type FactsOf<Kind extends { read(entry: Entry): unknown }> = Readonly<
  NonNullable<ReturnType<Kind["read"]>>
>;

export interface MarkKind<Facts> {
  /** The `mark` of an event's draft. */
  draft(facts: Facts): MarkFacts;
  /** The facts, if the entry's mark is intact and they fit the schema. */
  read(entry: Pick<Entry, "mark">): Facts | undefined;
}

/**
 * Declares one kind of statement. Its name and fields are stored in journals: add optional fields, and change none.
 * Fields that the schema does not name are let through, since a later release may have written them.
 */
export function defineStatement<Facts extends object>(
  kind: string,
  schema: () => z.ZodMiniType<Facts>,
): Statement<Facts> {
  const prefix = `${VERSION} ${kind} `;
  const fits = lazyGuard(schema);
  return {
    draft: (facts) => ({
      type: "observation",
      statement: prefix + canonicalJson(facts),
      trust: "asserted",
      mark: {},
    }),
    read: ({ event, mark }) =>
      mark && event.type === "observation" && event.statement.startsWith(prefix)
        ? parseIfValid(event.statement.slice(prefix.length), fits)
        : undefined,
  };
}

/** Declares the facts that one kind of event carries in its mark. They are stored, under the same rules as a statement's. */
export function defineMark<Facts extends MarkFacts>(schema: () => z.ZodMiniType<Facts>): MarkKind<Facts> {
  const fits = lazyGuard(schema);
  return {
    draft: (facts) => facts,
    read: ({ mark }) => (mark && fits(mark) ? mark : undefined),
  };
}

export function isReservedStatement(statement: string): boolean {
  return /^\s*dwp\/\d/.test(statement);
}

export function isReservedNote(note: string): boolean {
  return /\[dwp\/\d/.test(note);
}

/** A note without its mark. */
export function proseOf(note: string | undefined): string {
  return (note ?? "").replace(MARK, "");
}

/** Adds the mark to an event's note, cutting the prose to make room. */
export function seal(event: JournalEvent, facts: MarkFacts, history: string): JournalEvent {
  const pairs = Object.entries(facts).flatMap(([key, value]) =>
    value === undefined ? [] : [`${key}=${encodeURIComponent(value)}`],
  );
  const opening = `[${[VERSION, ...pairs, `h=${history}`].join(" ")} s=`;
  const prose = cut(event.note ?? "", Math.max(0, NOTE_LIMIT - opening.length - DIGEST_LENGTH - 2));
  const start = prose === "" ? opening : `${prose} ${opening}`;
  return { ...event, note: `${start}${shortDigest(canonicalJson({ ...event, note: `${start}]` }))}]` };
}

export function readSeal(event: JournalEvent, line: string): Seal | undefined {
  const match = event.note === undefined ? null : MARK.exec(event.note);
  if (!match) return undefined;
  const [, pairs = "", history = "", own = ""] = match;
  const intact = shortDigest(line.replace(` s=${own}]`, " s=]")) === own;
  return {
    facts: intact ? Object.fromEntries(new URLSearchParams(pairs.replaceAll(" ", "&"))) : {},
    history,
    intact,
  };
}

/** The history digest after one more line. */
export function extendHistory(history: string, line: string): string {
  return shortDigest(history + line);
}

function shortDigest(text: string): string {
  return sha256(text).slice(0, DIGEST_LENGTH);
}
