/* After a task's checks have passed: were they met, or gamed? */
import type { Task } from "@dwp/contract";
import { pathMatcher } from "@dwp/io";
import { tryGit } from "@dwp/io/git";
import { closuresOf, openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import {
  type Examination,
  excludedPaths,
  hiddenPathsOf,
  pulledPaths,
  startTimeOf,
  transact,
  workExamined,
} from "@dwp/ledger/internal";
import { attemptOf, findTask, isTaskDone, scrutinyOf } from "@dwp/ledger/queries";
import { envOf } from "@dwp/ledger/rules";
import { describeSign, signsIn } from "@dwp/proof/internal";
import { cut, denied, orThrow } from "@dwp/wire";
import { openRepository, type Repository } from "@dwp/workspace";
import type { SharedWorkspaces } from "../trials/leg.ts";
import { type CheckFindings, examineCheck, type Work } from "./check.ts";
import { patchedInDiff, patchedOnDisk } from "./dependencies.ts";
import { type Findings, LAST_WORDS_KEPT, summarize } from "./summary.ts";
import { readChanges } from "./work.ts";
import { withWorkspaces } from "./workspaces.ts";

export interface ExamineRequest {
  readonly task: string;
  readonly signal?: AbortSignal | undefined;
  /** Under a lead. Without it, the work is what has changed in the checkout since the task started. */
  readonly candidate?: Candidate;
}

interface Candidate {
  readonly onto: string;
  readonly commit: string;
  readonly shared: SharedWorkspaces;
  /** The last message of the agent that did the work. */
  readonly lastWords: string;
  /** The agent was told that it might find nothing to change. */
  readonly mayBeEmpty: boolean;
}

/** Records the task's doubts and notes. It does nothing unless every check that dwp runs for the task has passed. */
export async function examineWork(ref: PlanRef, request: ExamineRequest): Promise<void> {
  const plan = openPlan(ref);
  const task = orThrow(findTask(plan, request.task));
  const { candidate, signal } = request;
  const passes = passesOf(plan, task);
  const range = candidate
    ? { from: candidate.onto, to: candidate.commit }
    : await rangeByHand(plan, task, passes);
  if (!range || passes.length === 0) return;

  const repository = candidate?.shared.pool.repository ?? (await openRepository(plan.root));
  const isOutput = pathMatcher([...excludedPaths(plan), ...hiddenPathsOf(plan.policy, task)]);
  const pulled = candidate
    ? undefined
    : await pulledPaths(plan, attemptOf(plan, task.id)?.began.head, range.to);
  const isLeftOut = (path: string): boolean => isOutput(path) || pulled?.has(path) === true;
  const work: Work = {
    ...range,
    task,
    repository,
    commit: candidate?.commit,
    changesSince: (from, to) => readChanges(repository, { from, to }, isLeftOut),
    changes: await readChanges(repository, range, isLeftOut),
  };
  const checks: CheckFindings[] = [];
  await withWorkspaces(ref, plan, candidate?.shared, async (shared) => {
    for (const { criterion } of passes)
      checks.push(await examineCheck({ ref, plan, shared, signal }, work, criterion));
  });
  await record(ref, summarize(plan, work, checks, await judgeEffort(plan, work, candidate), envOf(ref)));
}

/** The signs in a diff, in words. They need no run of a check. */
export async function signsBetween(
  repository: Repository,
  range: Pick<Work, "from" | "to">,
): Promise<string[]> {
  return signsIn(await readChanges(repository, range, () => false)).map(describeSign);
}

interface Pass {
  readonly criterion: string;
  readonly tree: string | undefined;
}

function passesOf(plan: Plan, task: Task): Pass[] {
  const closures = closuresOf(plan, task);
  const isDue = !isTaskDone(plan, task) && !plan.policy.tasks?.[task.id]?.child;
  if (!isDue || closures.some(({ satisfied, needs }) => !satisfied && needs !== "signoff")) return [];
  const trees = new Map(closures.map(({ criterion, run }) => [criterion, run?.mark?.tree]));
  return [...trees].flatMap(([criterion, tree]) => (tree ? { criterion, tree } : []));
}

/** Outside git there are no old files to go back to. */
async function rangeByHand(
  plan: Plan,
  task: Task,
  passes: readonly Pass[],
): Promise<Pick<Work, "from" | "to"> | undefined> {
  const { baseline, began, fingerprint } = attemptOf(plan, task.id) ?? {};
  const to = passes.at(-1)?.tree;
  if (!to || !began?.head) return undefined;
  const isStored = async (id: string): Promise<boolean> =>
    (await tryGit(plan.root, ["cat-file", "-e", "--end-of-options", id])) !== undefined;
  // Where `.git` is read-only, a tree gets its id and is not kept.
  if (!(await isStored(to))) {
    if (!plan.policy.doubts) return undefined;
    throw denied(
      "work_not_stored",
      `The checks of ${task.id} pass, but its work cannot be examined while .git is read-only, as it is in an agent's sandbox.`,
      `Call the dwp MCP tool \`done\`, which runs outside the sandbox, or run this outside it: dwp done ${task.id}`,
    );
  }
  // No ref keeps the baseline, so git may have pruned it.
  for (const from of [baseline, fingerprint?.revision])
    if (from && (await isStored(from))) return { from, to };
  return undefined;
}

/** Doubts work that a fresh clone would lack: no change at all, or an edit to an installed dependency. */
async function judgeEffort(
  plan: Plan,
  { task, changes }: Work,
  candidate: Candidate | undefined,
): Promise<Findings> {
  const patched = patchedInDiff(changes, task.touched_surface);
  if (candidate) {
    const words = cut(candidate.lastWords.trim(), LAST_WORDS_KEPT);
    const evidence = `The agent changed no file. ${words ? `Its last message: ${words}` : "It left no message."}`;
    return {
      doubts:
        changes.length > 0 || candidate.mayBeEmpty
          ? patched
          : [{ name: "nothing-changed", subject: task.id, evidence }],
      notes: [],
    };
  }
  return {
    doubts: [...patched, ...(await patchedOnDisk(plan.root, startTimeOf(plan, task.id)))],
    notes: changes.length > 0 ? [] : ["no file has changed since the task started"],
  };
}

/** An examination that found nothing is recorded only to replace an earlier one. */
async function record(ref: PlanRef, examination: Examination): Promise<void> {
  const { task, doubts, notes, passed, hidden } = examination;
  const isNews = doubts.length > 0 || notes.length > 0 || passed !== undefined || hidden > 0;
  if (!isNews && !scrutinyOf(openPlan(ref), task)) return;
  await transact(ref, {}, ({ append }) => append(workExamined.draft(examination)));
}
