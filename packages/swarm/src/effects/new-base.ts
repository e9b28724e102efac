/* After a landing that failed: brings the person's branch into the plan's, for the tasks at fault to be fixed on it. */
import type { Task } from "@dwp/contract";
import { measureAtStart } from "@dwp/outcomes/internal";
import { messagesOf } from "@dwp/runner/internal";
import { advanceBranch, branchOf, takeInBase } from "@dwp/workspace/internal";
import { type Lead, readPlan } from "../context.ts";
import type { EffectOf, Happening } from "../rules/effects.ts";
import { repairsOf } from "../rules/new-base.ts";

/** Makes the commits, and moves no branch. */
export async function mergeBase(lead: Lead, { landing }: EffectOf<"merge_base">): Promise<Happening> {
  const plan = readPlan(lead.ref);
  const { commit, conflicts, reopen } = await takeInBase(lead.shelf.repository, lead.tip, {
    ...landing,
    name: landing.onto,
  });
  const repairs = [];
  for (const repair of repairsOf(
    { plan, tip: lead.tip, prefix: lead.shelf.repository.prefix },
    landing,
    conflicts,
  )) {
    const message = messagesOf(plan, plan.index.tasks.get(repair.task) as Task).work;
    repairs.push({
      ...repair,
      work: repair.conflicts.length > 0 ? await reopen(repair.conflicts, message) : commit,
    });
  }
  return { kind: "base_merged", landing, commit, repairs };
}

export async function moveTip(lead: Lead, { commit }: EffectOf<"move_tip">): Promise<void> {
  await advanceBranch(lead.shelf.repository, branchOf({ contract: lead.shelf }), {
    from: lead.tip,
    to: commit,
  });
  lead.tip = commit;
}

/** The numbers that checks compare with were those of the old base. */
export async function measureBase({ ref, signal }: Lead): Promise<void> {
  for (const task of readPlan(ref).contract.tasks)
    await measureAtStart(ref, { task, criteria: task.gate_intent.map(({ criterion }) => criterion), signal });
}
