/* Whether a plan has a result that may land, and what that result is made of. */
import { git, isAncestor } from "@dwp/io/git";
import type { Fold } from "@dwp/journal";
import type { Plan, PlanRef } from "@dwp/ledger";
import { workMerged } from "@dwp/ledger/internal";
import { isTaskDone } from "@dwp/ledger/queries";
import { verifyPlan } from "@dwp/outcomes";
import { countOf, Refusal, someOf } from "@dwp/wire";
import type { Repository } from "@dwp/workspace";
import { branchOf, type NewBase, type Patch, stateOfBranch } from "@dwp/workspace/internal";
import type { Landing, LandRequest } from "./request.ts";

/** All of a task's merges, or one commit that the person made on the plan's branch. */
export interface Piece extends Patch {
  readonly task?: string;
  /** The run that made the task's first merge. */
  readonly run?: string;
}

/** By commit: every merge that a task has had. */
export const allMergesFold: Fold<Map<string, { readonly task: string; readonly id: string }>> = {
  name: "all-merges",
  sharesEntries: true,
  initial: () => new Map(),
  apply(merges, entry): void {
    const merged = workMerged.read(entry);
    if (merged) merges.set(merged.commit, merged);
  },
};

export async function assertReady(ref: PlanRef, plan: Plan, { partial }: LandRequest): Promise<void> {
  const open = plan.contract.tasks.filter((task) => !isTaskDone(plan, task)).map(({ id }) => id);
  const merged = new Set(Array.from(plan.history.stateOf(allMergesFold).values(), ({ task }) => task));
  const reopened = open.filter((id) => merged.has(id));
  if (reopened.length > 0)
    throw notReady(`The result holds work that has been sent back since: ${someOf(reopened)}.`, "dwp run");
  if (open.length > 0 && !partial) {
    const message = `${countOf(open.length, "task is", "tasks are")} not done: ${someOf(open)}.`;
    throw notReady(message, merged.size > 0 ? "dwp run, or for what is done: dwp land --partial" : "dwp run");
  }
  const [finding] = (await verifyPlan(ref, { complete: open.length === 0 })).findings;
  if (finding) throw notReady(finding.message, finding.next);
}

/** The head of the plan's branch, or of its stand-in if that is ahead. */
export async function resultOf(plan: Plan, repository: Repository): Promise<string> {
  const { branch, commit, standIn } = await stateOfBranch(repository, branchOf(plan));
  if (commit && (!standIn || (await isAncestor(repository.top, standIn, commit)))) return commit;
  if (standIn && (!commit || (await isAncestor(repository.top, commit, standIn)))) return standIn;
  if (commit) throw notReady(`Your commits on ${branch} are not merged with the run's work yet.`, "dwp run");
  throw new Refusal({
    code: "nothing_to_land",
    message: `There is no branch ${branch}, so there is no run's work to land. Work by hand is committed as usual.`,
    next: "dwp status",
  });
}

/** What the result has beyond the base, oldest first. A task stands where its first merge does; one of `apart` has a piece for each. */
export async function piecesOf(
  { plan, repository, result }: Landing,
  base: NewBase,
  apart: readonly string[] = [],
): Promise<Piece[]> {
  const range = [result, "--not", base.commit, ...base.known];
  const listing = await git(repository.top, ["rev-list", "--topo-order", "--parents", ...range, "--"]);
  const merges = plan.history.stateOf(allMergesFold);
  const wanted = new Set([result]);
  const found: string[] = [];
  for (const [commit = "", ...parents] of listing.split("\n").map((line) => line.split(" "))) {
    if (!wanted.has(commit)) continue;
    const isTasks = merges.has(commit);
    // A task's merge stands for its second parent. Any other merge only joins two lines.
    for (const parent of isTasks ? parents.slice(0, 1) : parents) wanted.add(parent);
    if (isTasks || parents.length === 1) found.unshift(commit);
  }
  const pieces = new Map<string, Piece>();
  for (const commit of found) {
    const { task, id: run } = merges.get(commit) ?? {};
    const key = task === undefined || apart.includes(task) ? commit : task;
    const earlier = pieces.get(key);
    pieces.set(key, { task, run, ...earlier, commits: [...(earlier?.commits ?? []), commit] });
  }
  return [...pieces.values()];
}

function notReady(message: string, next: string): Refusal {
  return new Refusal({ code: "not_ready_to_land", message, next });
}
