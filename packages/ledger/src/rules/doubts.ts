/* A doubt keeps a task from being done until the work changes, or a reviewer or the person accepts it. */
import type { Task } from "@dwp/contract";
import { DOUBTS, type DoubtName } from "@dwp/proof/internal";
import { denied, type Refusal } from "@dwp/wire";
import type { Plan } from "../plans/open.ts";
import { doubtKey, type RecordedDoubt, type Scrutiny } from "../records/examinations.ts";

const EVIDENCE_SHOWN = 8;

/** Of the task's present attempt. */
export function scrutinyOf({ records }: Plan, taskId: string): Scrutiny | undefined {
  const scrutiny = records.scrutinies.get(taskId);
  return scrutiny && scrutiny.seq > (records.attempts.get(taskId)?.startSeq ?? Infinity)
    ? scrutiny
    : undefined;
}

export function openDoubts(plan: Plan, taskId: string): RecordedDoubt[] {
  const scrutiny = scrutinyOf(plan, taskId);
  return scrutiny?.latest.doubts.filter((doubt) => !scrutiny.accepted.has(doubtKey(doubt))) ?? [];
}

export function namesOfDoubts(doubts: readonly RecordedDoubt[]): string[] {
  return [...new Set(doubts.map(({ name }) => name))];
}

/** Each name with what it means, and its evidence below it. */
export function describeDoubts(doubts: readonly RecordedDoubt[]): string {
  return namesOfDoubts(doubts)
    .flatMap((name) => {
      const evidence = doubts.filter((doubt) => doubt.name === name).map((doubt) => doubt.evidence);
      const more = evidence.length > EVIDENCE_SHOWN ? [`and ${evidence.length - EVIDENCE_SHOWN} more`] : [];
      const lines = [...evidence.slice(0, EVIDENCE_SHOWN), ...more].map((line) => `  - ${line}`);
      return [`${DOUBTS[name as DoubtName] ?? "A doubt"} (${name}):`, ...lines];
    })
    .join("\n");
}

/** What the person is asked. `whereabouts` says where they can see the work. */
export function doubtQuestion(doubts: readonly RecordedDoubt[], whereabouts: string): string {
  return `The work is in doubt.\n${describeDoubts(doubts)}\n${whereabouts} Answer "yes" to accept it as it is, or with what must change.`;
}

export function doubtRefusal(plan: Plan, task: Task): Refusal | undefined {
  const doubts = openDoubts(plan, task.id);
  if (doubts.length === 0) return undefined;
  return denied(
    "doubt_open",
    `its checks pass, but the work is in doubt (${namesOfDoubts(doubts).join(", ")})\n${describeDoubts(doubts)}`,
    `Undo that, and meet the check in the code. If the work is right as it is, or cannot be done honestly, say why: dwp done ${task.id} again puts it to the person.`,
  );
}
