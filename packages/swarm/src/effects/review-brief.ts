/* What a reviewer is told: what the work is for, what is already known against it, and the diff. */
import { join } from "node:path";
import { descriptorOf } from "@dwp/abilities";
import type { Task } from "@dwp/contract";
import { isFile, readTail, readText } from "@dwp/io";
import { git } from "@dwp/io/git";
import { type Plan, proofOf } from "@dwp/ledger";
import { describeDoubts, namesOfDoubts } from "@dwp/ledger/internal";
import { baseOf, criticalReviewOf, latestRunOf, openDoubts, scrutinyOf } from "@dwp/ledger/queries";
import { hiddenFilesOf, signsBetween } from "@dwp/outcomes/internal";
import type { BriefSection, composeBrief } from "@dwp/runner/internal";
import { clipped, fitted, summaryOf } from "@dwp/runner/internal/briefs";
import { cut } from "@dwp/wire";
import type { Lead } from "../context.ts";
import { standingDoubts } from "../rules/doubts.ts";
import { disputeOf } from "../rules/hidden-tests.ts";
import { progressOf } from "../rules/progress.ts";
import type { ReviewStep } from "../rules/step.ts";
import { answersFor } from "./brief.ts";

const DIFF_SHOWN = 200_000;
const SECTION_BYTES = 6000;
const TASKS_BYTES = 40_000;

const HOW_TO_REPORT = `A finding is critical if the change is wrong, unsafe or leaks a secret, if it leaves a part of what was asked undone, if it weakens or games a check, or if it adds a scratch file, such as saved output or a debugging script. Style is not.

- For each critical finding, write a line of its own: \`REVIEW: critical: <file, and what is wrong>\`. It stops the merge.
- If there is none, end with the line \`REVIEW: clean\`.`;

type Assignment = Omit<Parameters<typeof composeBrief>[1], "place">;

export async function reviewAssignment(lead: Lead, plan: Plan, step: ReviewStep): Promise<Assignment> {
  const { task, commit, isFinal } = step;
  const from = isFinal ? (baseOf(plan) ?? commit) : await git(plan.root, ["merge-base", lead.tip, commit]);
  const sections: BriefSection[] = [
    ...skillOf(plan),
    ...answersFor(plan, (asked) => isFinal || asked === undefined || asked === task.id),
    ...(await diffSections(plan, from, commit)),
    { title: "Your verdict", text: HOW_TO_REPORT },
  ];
  if (!isFinal) {
    const signs = await signsBetween(lead.workspaces.repository, { from, to: commit });
    return {
      task,
      sections,
      history: [...historyOf(plan, task, signs), ...disputeSections(plan, task)],
      assignment: `Review the diff below before it is merged. It is meant to: ${task.title}`,
    };
  }
  const gate_intent = plan.contract.tasks.flatMap((one) => one.gate_intent);
  return {
    task: { ...task, id: "Final Review", gate_intent },
    sections,
    history: [tasksSection(plan), findingSection(criticalReviewOf(plan)?.finding)],
    assignment:
      "This is the Final Review. Read the plan's whole diff, below. In a finding, name the task whose agent should fix it.",
  };
}

function historyOf(plan: Plan, { id }: Task, signs: readonly string[]): BriefSection[] {
  const { finished, finding, feedback } = progressOf(plan, id);
  const declared = plan.policy.tasks?.[id]?.changes_tests;
  const isExamined = standingDoubts(plan, id).length > 0;
  const notes = new Set([...(isExamined ? (scrutinyOf(plan, id)?.latest.notes ?? []) : []), ...signs]);
  return [
    {
      title: "Changes to tests",
      text: declared
        ? `The plan lets this task remove or alter tests${declared === true ? "." : `: ${declared}`}`
        : undefined,
    },
    { title: "What its author says", quoted: clipped(summaryOf(plan, finished?.id) ?? "", SECTION_BYTES) },
    findingSection(finding ?? (feedback?.may_stand ? feedback.detail : undefined)),
    doubtsSection(plan, id),
    { title: "Notes: look at each", quoted: fitted([...notes], SECTION_BYTES) },
  ];
}

function findingSection(finding: string | undefined): BriefSection {
  const text = "Check it again, and repeat it if it still holds. A clean verdict clears it.";
  return { title: "An earlier critical finding", text: finding && text, quoted: finding };
}

function doubtsSection(plan: Plan, task: string): BriefSection {
  const standing = standingDoubts(plan, task);
  if (standing.length === 0)
    return {
      title: "Doubts about an earlier version of the work",
      quoted: describeDoubts(openDoubts(plan, task)),
    };
  const lines = namesOfDoubts(standing).map(
    (name) =>
      `- \`DOUBT ${name}: accepted: <why the task calls for it>\`, or \`DOUBT ${name}: upheld: <what must change>\``,
  );
  return {
    title: "Doubts that you must rule on",
    text: `The checks pass, but dwp's own runs suggest that they were not met honestly. The author was told, and kept the work so. Accept a doubt only if what the task asks for requires it. Before your verdict, write one line for each:\n\n${lines.join("\n")}`,
    quoted: describeDoubts(standing),
  };
}

function disputeSections(plan: Plan, task: Task): BriefSection[] {
  const dispute = disputeOf(plan, task.id);
  if (dispute === undefined) return [];
  const text = `The work fails its hidden tests, and its author, who cannot see them, holds that one is wrong. Judge the test by the task's words. Before your verdict, write \`DISPUTE: upheld: <what is wrong with the test>\` or \`DISPUTE: rejected: <what the work lacks>\`. The author reads your reason, so quote no test in it.`;
  const logs = task.gate_intent.flatMap(({ criterion }) => {
    const { exitCode, evidencePath } = latestRunOf(plan, task.id, criterion) ?? {};
    return exitCode && evidencePath && isFile(join(plan.dir, evidencePath))
      ? readTail(join(plan.dir, evidencePath), SECTION_BYTES).toString()
      : [];
  });
  return [
    { title: "A dispute that you must rule on", text, quoted: dispute },
    ...hiddenFilesOf(plan, task).files.map(({ path, content }) => ({
      title: `The hidden ${path}`,
      quoted: cut(content.toString(), TASKS_BYTES),
    })),
    { title: "How the check failed", quoted: logs.join("\n") },
  ];
}

function tasksSection(plan: Plan): BriefSection {
  const { order } = plan.index;
  const entries = order.map((task) => {
    const { reason = "", notes = [] } = proofOf(plan, task) ?? {};
    const description = plan.policy.tasks?.[task.id]?.description;
    const details = [`Proof: ${reason}`, ...notes.map((note) => `Note: ${note}`), description];
    return `${task.id}: ${task.title}\n${clipped(details.filter(Boolean).join("\n"), TASKS_BYTES / order.length)}`;
  });
  return { title: "The tasks", quoted: entries.join("\n\n") };
}

async function diffSections({ root }: Plan, from: string, commit: string): Promise<BriefSection[]> {
  const diff = (...flags: string[]): Promise<string> =>
    git(root, ["diff", "--no-color", "--no-ext-diff", ...flags, `${from}...${commit}`, "--"]);
  const patch = await diff();
  const section = {
    title: "The diff",
    text: patch ? undefined : "Nothing was changed.",
    quoted: cut(patch, DIFF_SHOWN),
  };
  return patch.length > DIFF_SHOWN
    ? [section, { title: "The diff is cut short: read these files", quoted: await diff("--name-status") }]
    : [section];
}

/** From the plan's checkout and not the reviewed tree, whose author must not write its own reviewer's rules. */
function skillOf({ root }: Plan): BriefSection[] {
  const path = descriptorOf("ai-diff-reviewer").detect.paths?.find((one) => isFile(join(root, one)));
  if (path === undefined) return [];
  const text = `Follow this repository's AI Diff Reviewer skill, ${path}, as far as a reader can.`;
  return [{ title: "How to review", text: `${text}\n\n${readText(join(root, path))}` }];
}
