/* What the other tasks mean for this one. Each list has a budget, so a brief does not grow with its plan. */

import { ownPathsOf, type Task } from "@dwp/contract";
import { withDependants } from "@dwp/contract/internal";
import { outcomeOf, readRun } from "@dwp/delegation/internal";
import { tryGit } from "@dwp/io/git";
import type { Plan } from "@dwp/ledger";
import { isTaskDone, mergesOfDoneTasks } from "@dwp/ledger/queries";
import { someOf } from "@dwp/wire";
import { type BriefSection, clipped, fitted, oneLine } from "./sections.ts";

const TOLD_IN_FULL = 6;
const SUMMARY_BYTES = 1000;
const FILES_BYTES = 400;
const BUILT_BYTES = 8000;
const LIST_BYTES = 1000;

/** The plan must have been opened with `mergesFold`. */
export async function otherTaskSections(plan: Plan, task: Task): Promise<BriefSection[]> {
  const later = new Set(withDependants(plan.index, task).map(({ id }) => id));
  const open = plan.index.order.filter((other) => other !== task && !isTaskDone(plan, other));
  const runsBeside = (other: Task): boolean =>
    !later.has(other.id) && Boolean(task.parallel_safe || other.parallel_safe);
  const withPaths = (other: Task): string => {
    const paths = ownPathsOf(plan.policy, other).filter((path) => path !== ".");
    return paths.length > 0 ? `${lineOf(other)} (${clipped(someOf(paths, 4), 200)})` : lineOf(other);
  };
  return [
    { title: "What earlier tasks built", quoted: await builtSoFar(plan, task) },
    {
      title: "What may run beside you, in other checkouts",
      text: listed(open.filter(runsBeside), withPaths),
    },
    {
      title: "What comes later, and is not yours",
      text: listed(
        open.filter((other) => !runsBeside(other)),
        lineOf,
      ),
    },
  ];
}

function listed(tasks: readonly Task[], wordsFor: (task: Task) => string): string {
  return fitted(tasks.slice(0, LIST_BYTES).map(wordsFor), LIST_BYTES, tasks.length);
}

/** The last message of a run's agent. */
export function summaryOf(plan: Pick<Plan, "dir">, id: string | undefined): string | undefined {
  const run = id === undefined ? undefined : readRun(plan, id);
  return (run && outcomeOf(run)?.text.trim()) || undefined;
}

/** The nearest prerequisites come first, and then the rest from the newest. */
async function builtSoFar(plan: Plan, task: Task): Promise<string> {
  const merges = new Map(mergesOfDoneTasks(plan).map((merge) => [merge.task, merge]));
  const ids = new Set(task.prerequisites);
  for (const id of ids) for (const earlier of plan.index.tasks.get(id)?.prerequisites ?? []) ids.add(earlier);
  for (const id of [...[...merges.keys()].reverse(), ...plan.index.tasks.keys()]) ids.add(id);
  const done = [...ids]
    .flatMap((id) => plan.index.tasks.get(id) ?? [])
    .filter((other) => other !== task && isTaskDone(plan, other));

  const stories = done.map(async (other, at) => {
    if (at >= TOLD_IN_FULL) return lineOf(other);
    const merge = merges.get(other.id);
    const files = merge?.files ?? (merge && (await filesOf(plan, merge.commit))) ?? other.touched_surface;
    const summary = clipped(summaryOf(plan, merge?.id) ?? "", SUMMARY_BYTES);
    const details = [files.length > 0 && `Files: ${clipped(someOf(files, 12), FILES_BYTES)}`, summary];
    return [lineOf(other), ...details.filter(Boolean)].join("\n").replace(/\n(?=.)/g, "\n  ");
  });
  return fitted(await Promise.all(stories), BUILT_BYTES);
}

async function filesOf({ root }: Plan, merge: string): Promise<string[] | undefined> {
  const names = await tryGit(root, ["diff", "--name-only", "--relative", "-z", `${merge}^`, merge, "--"]);
  return names?.split("\0").filter(Boolean);
}

function lineOf({ id, title }: Task): string {
  return `- ${id}: ${clipped(oneLine(title), 160)}`;
}
