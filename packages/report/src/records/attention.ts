import { STOP_TOPIC } from "@dwp/mail/internal";
import type { Escalation, Look, Report, TaskReport } from "../model/report.ts";
import { isQuestion } from "../status/next-step.ts";

type Sources = Pick<Report, "findings" | "escalations" | "reviews" | "tasks"> & {
  readonly obstacles: readonly string[];
};

const NOTHING_MORE = { task: null, next: null, seq: null };

/** What stops the work comes first, and then what is questionable in it. */
export function attentionOf({ findings, obstacles, escalations, reviews, tasks }: Sources): Look[] {
  const waits = escalations.filter(({ answer }) => !answer).map(waitOf);
  const asked = new Set(waits.flatMap(({ kind, task }) => (kind === "question" ? [task] : [])));
  // A reviewer that broke down clears nothing.
  const verdicts = reviews.filter(({ state }) => state === "clean" || state === "critical");
  const standing = [...new Map(verdicts.map((review) => [review.task, review])).values()];
  return [
    ...findings.map(({ message, next }): Look => ({ ...NOTHING_MORE, kind: "problem", message, next })),
    ...waits,
    ...obstacles.map((message): Look => ({ ...NOTHING_MORE, kind: "obstacle", message })),
    ...standing
      .filter(({ state, task }) => state === "critical" && !asked.has(task))
      .map(({ task, finding }): Look => ({ ...NOTHING_MORE, kind: "finding", task, message: finding })),
    ...tasks.filter(({ id }) => !asked.has(id)).flatMap(weaknessesOf),
  ];
}

function waitOf({ seq, task, topic, question: message }: Escalation): Look {
  if (topic === STOP_TOPIC)
    return { kind: "stopped", task, message: message.split("\n")[0] ?? "", next: `dwp redo ${task}`, seq };
  return isQuestion(topic ?? undefined)
    ? { kind: "question", task, message, next: `dwp answer --seq ${seq} "YOUR ANSWER"`, seq }
    : { kind: "parked", task, message, next: "dwp run", seq };
}

function weaknessesOf({ id: task, doubts, proof }: TaskReport): Look[] {
  const look = (kind: Look["kind"], lines: readonly string[]): Look[] =>
    lines.length > 0 ? [{ ...NOTHING_MORE, kind, task, message: lines.join("\n") }] : [];
  const weakness = proof?.level === "weak" ? [`Its proof is weak: ${proof.reason}.`] : [];
  return [...look("doubt", doubts), ...look("proof", [...weakness, ...(proof?.notes ?? [])])];
}
