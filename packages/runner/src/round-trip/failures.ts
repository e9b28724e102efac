import type { Task } from "@dwp/contract";
import { readTail } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { findEvidenceInside } from "@dwp/ledger/folder";
import { latestObservedRunOf } from "@dwp/ledger/queries";
import type { BriefSection } from "../brief.ts";

const TAIL_BYTES = 3000;

/** The end of the log of each of the task's checks whose last run failed, for an agent that tries again. */
export function failureSections(plan: Plan, task: Task): BriefSection[] {
  const sections: BriefSection[] = [];
  for (const { criterion } of task.gate_intent) {
    const run = latestObservedRunOf(plan, task.id, criterion);
    const log = run?.exitCode && run.evidencePath && findEvidenceInside(plan, run.evidencePath);
    if (log) sections.push({ title: `How ${criterion} last failed`, quoted: tailOf(log) });
  }
  return sections;
}

/** Whole lines only: half of a secret would no longer have a secret's shape. */
function tailOf(path: string): string {
  const tail = readTail(path, TAIL_BYTES);
  return tail.length < TAIL_BYTES ? tail.toString() : tail.toString().replace(/^.*\n?/, "");
}
