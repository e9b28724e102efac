import { collectRun, composeBrief, launchAgent } from "@dwp/runner/internal";
import { lend } from "@dwp/workspace";
import { type Lead, readPlan } from "../context.ts";
import type { EffectOf, Happening, Sequel } from "../rules/effects.ts";
import { nextRunId } from "../rules/runs.ts";
import { endedRun } from "./agents.ts";
import { checkOutFor } from "./lanes.ts";
import { reviewAssignment } from "./review-brief.ts";

/** A read-only agent reads a task's diff before its merge, or the whole diff as the Final Review. */
export async function launchReviewer(lead: Lead, { step }: EffectOf<"launch_reviewer">): Promise<Happening> {
  const { task, account, commit } = step;
  const plan = readPlan(lead.ref);
  const { workspace } = await checkOutFor(lead, plan, "review", { owner: task.id, commit });
  const place = {
    mode: "read_only",
    worktree: { path: workspace.path, cwd: workspace.cwd, base: commit },
  } as const;
  const brief = composeBrief(plan, {
    ...(await reviewAssignment(lead, plan, step)),
    place,
    env: lead.ref.env,
  });
  lead.signal.throwIfAborted();
  const launch = { id: nextRunId(plan, task.id), task: task.id, account, place, brief, verification: true };
  const run = await launchAgent(lead.ref, { ...launch, abilities: lead.abilities });
  lend(workspace, run.id);
  return { kind: "launched", step, run };
}

/** With no step it only closes a review that another lead began, which is then due again. */
export async function collectReview(lead: Lead, { run, step }: EffectOf<"collect_review">): Promise<Sequel> {
  const collected = await collectRun(lead.ref, await endedRun(lead, run));
  return step && { kind: "review_ended", step, collected };
}
