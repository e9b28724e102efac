import { deadEndsOf } from "@dwp/context";
import type { Task } from "@dwp/contract";
import { readTail } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { findEvidenceInside } from "@dwp/ledger/folder";
import { latestObservedRunOf } from "@dwp/ledger/queries";
import type { BriefSection } from "../brief.ts";

const TAIL_BYTES = 3000;
const REFUSALS_SHOWN = 3;

/** For an agent that tries again: how each check last failed, and why work was refused. It needs `contextFold`. */
export function failureSections(plan: Plan, task: Task): BriefSection[] {
  const sections: BriefSection[] = [];
  for (const { criterion } of task.gate_intent) {
    const run = latestObservedRunOf(plan, task.id, criterion);
    const log = run?.exitCode && run.evidencePath && findEvidenceInside(plan, run.evidencePath);
    if (log) sections.push({ title: `How ${criterion} last failed`, quoted: tailOf(log) });
  }
  // A refusal to delegate the task says nothing about the work.
  const refusals = deadEndsOf(plan)
    .entries.filter(({ subject }) => subject === task.id || subject === `integrate ${task.id}`)
    .map(({ reason }) => `- ${reason}`);
  return [
    ...sections,
    { title: "Why earlier work was refused", quoted: refusals.slice(-REFUSALS_SHOWN).join("\n") },
  ];
}

/** Whole lines only: half of a secret would no longer have a secret's shape. */
function tailOf(path: string): string {
  const tail = readTail(path, TAIL_BYTES);
  return tail.length < TAIL_BYTES ? tail.toString() : tail.toString().replace(/^.*\n?/, "");
}
