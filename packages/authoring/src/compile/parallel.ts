import {
  type Contract,
  generationOf,
  indexContract,
  isRunnable,
  overlapsAmong,
  policyOf,
  type Task,
  testsOf,
} from "@dwp/contract";
import { literalBase, surfacesOverlap } from "@dwp/io";
import type { Problem } from "@dwp/wire";
import { shortId } from "../file/names.ts";
import type { PlanFile, TaskEntry } from "../file/schema.ts";
import { namesNoPaths, WHOLE_REPOSITORY } from "./touches.ts";

const MOST_COMPARISONS = 200_000;
const TOO_MANY = "too many tasks have globs in one folder to rule out an overlap; list plain paths instead";

/**
 * Marks each task that asks for it and meets the standard's conditions, and says why not of the others.
 * One condition, an enabled delegation addon, is left to each launch: a plan must not depend on a machine's config.
 */
export function markParallel(
  plan: PlanFile,
  contract: Contract,
  live: Contract | undefined,
): { contract: Contract; warnings: Problem[] } {
  const entries = new Map(contract.tasks.map(({ id }, at) => [id, plan.tasks[at] as TaskEntry]));
  const runsAlone = ({ id }: Task): boolean => namesNoPaths(entries.get(id) as TaskEntry);
  const asking = contract.tasks.filter(
    (task) => entries.get(task.id)?.parallel ?? (plan.parallel && !runsAlone(task)),
  );
  const unmet = unmetConditions(contract, asking, runsAlone);
  // What was approved stands: a plan from another tool may have marks that we would not have set.
  const approved = live && unmetConditions(live, markedIn(live));

  const warnings: Problem[] = [];
  const tasks = contract.tasks.map((task, at) => {
    const reasons = unmet.get(task.id)?.filter((reason) => !approved?.get(task.id)?.includes(reason));
    if (reasons?.length === 0) return { ...task, parallel_safe: true };
    for (const reason of reasons ?? []) {
      const path = plan.tasks[at]?.parallel ? ["tasks", at, "parallel"] : ["parallel"];
      warnings.push({ path, message: `${shortId(task.id)} will not run in parallel: ${reason}` });
    }
    return task;
  });
  return { contract: { ...contract, tasks }, warnings };
}

/** Takes the mark from each task that a wider surface has made overlap another. */
export function unmarkOverlapping(contract: Contract, live: Contract): Contract {
  const runsAlone = ({ touched_surface }: Task): boolean => touched_surface.join() === WHOLE_REPOSITORY;
  const [before, now] = [live, contract].map((one) => unmetConditions(one, markedIn(one), runsAlone));
  const tasks = contract.tasks.map((task) => {
    const { parallel_safe: _, ...unmarked } = task;
    return now?.get(task.id)?.some((reason) => !before?.get(task.id)?.includes(reason)) ? unmarked : task;
  });
  return { ...contract, tasks };
}

function markedIn({ tasks }: Contract): Task[] {
  return tasks.filter((task) => task.parallel_safe);
}

/** A task that `runsAlone` is never beside another, so it overlaps none. */
function unmetConditions(
  contract: Contract,
  tasks: readonly Task[],
  runsAlone: (task: Task) => boolean = () => false,
): Map<string, string[]> {
  if (generationOf(contract) === "v6") return new Map(tasks.map(({ id }) => [id, ["the plan is v6"]]));
  const overlaps = overlapsOf(contract, tasks, runsAlone);
  return new Map(
    tasks.map((task) => {
      const reasons = [overlaps.get(task.id), unboundedOutput(task), gatesElsewhere(task, contract)];
      return [task.id, reasons.filter((reason) => reason !== undefined)];
    }),
  );
}

/** The reason, for each of `tasks` that writes the same files as a sibling which no prerequisite orders it with. */
function overlapsOf(
  contract: Contract,
  tasks: readonly Task[],
  runsAlone: (task: Task) => boolean,
): Map<string, string> {
  const open = new Set(tasks.map(({ id }) => id));
  const writable = (id: string): string[] => {
    const task = indexContract(contract).tasks.get(id) as Task;
    return [...task.touched_surface, ...testsOf(policyOf(contract), task)];
  };
  // The contract compares only plain paths, so each glob is cut back to its folder. That finds every pair that might
  // overlap, for an exact check.
  const widened = indexContract(contract).order.map((task) => ({
    ...task,
    parallel_safe: !runsAlone(task),
    touched_surface: writable(task.id).map((pattern) => `./${literalBase(pattern)}`),
  }));

  const reasons = new Map<string, string>();
  let comparisons = 0;
  for (const { earlier, later } of overlapsAmong(widened)) {
    if (open.size === 0) break;
    if (!open.has(earlier.id) && !open.has(later.id)) continue;
    comparisons += 1;
    if (comparisons > MOST_COMPARISONS)
      return new Map([...reasons, ...Array.from(open, (id) => [id, TOO_MANY] as const)]);
    if (!surfacesOverlap(writable(earlier.id), writable(later.id))) continue;
    if (open.delete(earlier.id)) reasons.set(earlier.id, overlapWith(later));
    if (open.delete(later.id)) reasons.set(later.id, overlapWith(earlier));
  }
  return reasons;
}

function overlapWith({ id }: Task): string {
  return `its files overlap those of ${shortId(id)}, which could run at the same time; order them with \`after\``;
}

function unboundedOutput({ touched_surface }: Task): string | undefined {
  if (touched_surface.join() === WHOLE_REPOSITORY)
    return "its output is not bounded: it may change the whole repository; list its `touches`";
  const pattern = touched_surface.find((path) => /^[./*]+$|^(\.\.)?\//.test(path));
  return pattern && `its output is not bounded: ${pattern} is not one part of this repository`;
}

function gatesElsewhere(task: Task, contract: Contract): string | undefined {
  if (policyOf(contract).tasks?.[task.id]?.child) return "its gates run in its child plan, not in this one";
  const { criteria } = indexContract(contract);
  const runs = task.gate_intent.some(({ criterion }) => isRunnable(criteria.get(criterion)));
  return runs ? undefined : "it has no gate that runs in this plan; give it a `check`";
}
