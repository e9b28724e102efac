/* What was found in a task's work once its checks had passed, and what has been decided about it. */
import type { Entry } from "@dwp/journal";
import { defineStatement, type FactsOf } from "@dwp/journal/internal";
import * as z from "zod/mini";

/** The topic of the question with which the person is asked to accept a task's doubts. */
export const DOUBT_TOPIC = "doubt";

export const workExamined = defineStatement("work-examined", () =>
  z.object({
    task: z.string(),
    doubts: z.array(z.object({ name: z.string(), subject: z.string(), evidence: z.string() })),
    notes: z.array(z.string()),
    /** How many of the notes would be doubts, but for what the plan declares or the terms it was approved under. */
    excused: z.number(),
    /** How many tests passed, if a runner named them. */
    passed: z.optional(z.number()),
    /** Of those that do not pass without the work, how many were there before it, came with it, or were hidden from it. */
    fixed: z.number(),
    added: z.number(),
    hidden: z.number(),
    /** The criteria whose checks are known to fail without the work. */
    need_work: z.array(z.string()),
  }),
);

/** A reviewer accepted the doubts of this name that the task's newest examination has. */
export const doubtAccepted = defineStatement("doubt-accepted", () =>
  z.object({ task: z.string(), name: z.string(), by: z.string(), why: z.string() }),
);

export type Examination = FactsOf<typeof workExamined>;
export type RecordedDoubt = Examination["doubts"][number];

export interface Scrutiny {
  readonly seq: number;
  readonly latest: Examination;
  /** The names of the doubts that earlier examinations had. */
  readonly raisedBefore: readonly string[];
  /** How many tests the work had added, at each earlier examination. */
  readonly addedBefore: readonly { readonly seq: number; readonly added: number }[];
  /** By `doubtKey`: who accepted it. */
  readonly accepted: ReadonlyMap<string, string>;
  /** The doubts that the person was last asked about. */
  readonly asked: readonly RecordedDoubt[];
}

export function doubtKey({ name, subject }: RecordedDoubt): string {
  return `${name} ${subject}`;
}

export function recordScrutiny(scrutinies: Map<string, Scrutiny>, entry: Entry): void {
  const latest = workExamined.read(entry);
  if (latest) {
    const earlier = scrutinies.get(latest.task);
    const names = [
      ...(earlier?.raisedBefore ?? []),
      ...(earlier?.latest.doubts ?? []).map(({ name }) => name),
    ];
    scrutinies.set(latest.task, {
      accepted: new Map(),
      asked: [],
      ...earlier,
      seq: entry.event.seq,
      latest,
      raisedBefore: [...new Set(names)],
      addedBefore: earlier ? [...earlier.addedBefore, { seq: earlier.seq, added: earlier.latest.added }] : [],
    });
  }
  const ruling = doubtAccepted.read(entry);
  if (ruling)
    accept(scrutinies, ruling.task, ruling.by, ({ latest }) =>
      latest.doubts.filter(({ name }) => name === ruling.name),
    );
}

export function recordDoubtsAsked(scrutinies: Map<string, Scrutiny>, task: string): void {
  const scrutiny = scrutinies.get(task);
  if (scrutiny) scrutinies.set(task, { ...scrutiny, asked: scrutiny.latest.doubts });
}

export function recordDoubtsAgreed(scrutinies: Map<string, Scrutiny>, task: string, by: string): void {
  accept(scrutinies, task, by, ({ asked }) => asked);
}

function accept(
  scrutinies: Map<string, Scrutiny>,
  task: string,
  by: string,
  choose: (scrutiny: Scrutiny) => readonly RecordedDoubt[],
): void {
  const scrutiny = scrutinies.get(task);
  if (!scrutiny) return;
  const added = choose(scrutiny).map((doubt) => [doubtKey(doubt), by] as const);
  scrutinies.set(task, { ...scrutiny, accepted: new Map([...added, ...scrutiny.accepted]) });
}
