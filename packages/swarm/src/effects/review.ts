import { join } from "node:path";
import { descriptorOf } from "@dwp/abilities";
import { isFile, readText } from "@dwp/io";
import { git } from "@dwp/io/git";
import type { Plan } from "@dwp/ledger";
import { baseOf } from "@dwp/ledger/queries";
import { type BriefSection, collectRun, composeBrief, launchAgent } from "@dwp/runner/internal";
import { cut } from "@dwp/wire";
import { lend } from "@dwp/workspace";
import { type Lead, readPlan } from "../context.ts";
import type { EffectOf, Happening, Sequel } from "../rules/effects.ts";
import { nextRunId } from "../rules/runs.ts";
import type { ReviewStep } from "../rules/step.ts";
import { endedRun } from "./agents.ts";
import { answersFor } from "./brief.ts";
import { checkOutFor } from "./lanes.ts";

const DIFF_SHOWN = 200_000;

const HOW_TO_REPORT = `A finding is critical if the change is wrong, unsafe or leaks a secret, or if it weakens or games a check. Style is not.

- For each critical finding, write a line of its own: \`REVIEW: critical: <file, and what is wrong>\`. It stops the merge.
- If there is none, end with the line \`REVIEW: clean\`.`;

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
    ...(await assignmentOf(plan, step, lead.tip)),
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

async function assignmentOf(
  plan: Plan,
  { task, commit, isFinal }: ReviewStep,
  tip: string,
): Promise<Omit<Parameters<typeof composeBrief>[1], "place">> {
  const from = isFinal ? (baseOf(plan) ?? commit) : tip;
  const diff = (...flags: string[]): Promise<string> =>
    git(plan.root, ["diff", "--no-color", "--no-ext-diff", ...flags, `${from}...${commit}`, "--"]);
  const patch = await diff();
  const sections: BriefSection[] = [
    ...skillOf(plan),
    ...answersFor(plan, (asked) => isFinal || asked === undefined || asked === task.id),
    { title: "The diff", text: patch ? undefined : "Nothing was changed.", quoted: cut(patch, DIFF_SHOWN) },
    ...(patch.length > DIFF_SHOWN
      ? [{ title: "The diff is cut short: read these files", quoted: await diff("--name-status") }]
      : []),
    { title: "Your verdict", text: HOW_TO_REPORT },
  ];
  if (!isFinal)
    return {
      task,
      sections,
      assignment: `Review the diff below before it is merged. It is meant to: ${task.title}`,
    };
  const whole = {
    ...task,
    id: "Final Review",
    gate_intent: plan.contract.tasks.flatMap(({ gate_intent }) => gate_intent),
  };
  return {
    task: whole,
    sections,
    assignment: "This is the Final Review. Read the plan's whole diff, below.",
  };
}

/** From the plan's checkout and not the reviewed tree, whose author must not write its own reviewer's rules. */
function skillOf({ root }: Plan): BriefSection[] {
  const path = descriptorOf("ai-diff-reviewer").detect.paths?.find((one) => isFile(join(root, one)));
  if (path === undefined) return [];
  const text = `Follow this repository's AI Diff Reviewer skill, ${path}, as far as a reader can.`;
  return [{ title: "How to review", text: `${text}\n\n${readText(join(root, path))}` }];
}
