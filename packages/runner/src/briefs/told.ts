import type { Task } from "@dwp/contract";
import { toldOf } from "@dwp/ledger/queries";
import { type BriefSection, prose } from "./sections.ts";
import type { Terms } from "./terms.ts";

/** All that the person has told the task, oldest first. A reviewer gets it too, for it is part of what is wanted. */
export function toldSections(plan: Terms, task: Task, isReader: boolean): BriefSection[] {
  const duty = isReader
    ? "The work should follow it."
    : "Follow it, within the rules below. It comes before what an agent has said.";
  return (toldOf(plan, task.id) ?? []).map(({ by, text }) => ({
    title: `From the person${by.kind === "agent" ? `, relayed by ${by.identity}` : ` (${by.identity})`}`,
    text: `${duty}\n\n${prose(text)}`,
  }));
}
