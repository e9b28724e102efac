/* After a task's checks have passed: were they met, or gamed? */
import type { Task } from "@dwp/contract";
import { pathMatcher, redactSecrets } from "@dwp/io";
import { closuresOf, openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import {
  type Examination,
  excludedPaths,
  hiddenPathsOf,
  PATHS_RECORDED,
  pulledPaths,
  startTimeOf,
  transact,
  workExamined,
} from "@dwp/ledger/internal";
import { attemptOf, findTask, hiddenTestsOf, isTaskDone, scrutinyOf } from "@dwp/ledger/queries";
import { envOf } from "@dwp/ledger/rules";
import { type Doubt, describeSign, notPassed, signsIn, touchesOnlyTests } from "@dwp/proof/internal";
import { cut, orThrow } from "@dwp/wire";
import { openRepository, type Repository } from "@dwp/workspace";
import type { SharedWorkspaces } from "../trials/leg.ts";
import { type CheckFindings, examineCheck, type Work } from "./check.ts";
import { patchedInDiff, patchedOnDisk } from "./dependencies.ts";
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

const TEXT_KEPT = 400;
const LAST_WORDS_KEPT = 1500;

/** Records the task's doubts and notes. It does nothing unless every check that dwp runs for the task has passed. */
export async function examineWork(ref: PlanRef, request: ExamineRequest): Promise<void> {
  const plan = openPlan(ref);
  const task = orThrow(findTask(plan, request.task));
  const { candidate, signal } = request;
  const passes = passesOf(plan, task);
  const range = candidate ? { from: candidate.onto, to: candidate.commit } : rangeByHand(plan, task, passes);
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
function rangeByHand(plan: Plan, task: Task, passes: readonly Pass[]): Pick<Work, "from" | "to"> | undefined {
  const { baseline: from, began } = attemptOf(plan, task.id) ?? {};
  const to = passes.at(-1)?.tree;
  return from && to && began?.head ? { from, to } : undefined;
}

type Findings = Pick<CheckFindings, "doubts" | "notes">;

/** Whether anything was done that a clone would have. */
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

/** The work may have kept the check from running them. */
function judgeHidden(
  plan: Plan,
  task: Task,
  checks: readonly CheckFindings[],
): { doubts: Doubt[]; passed: number } {
  const hidden = hiddenPathsOf(plan.policy, task).length > 0 ? hiddenTestsOf(plan, task.id) : undefined;
  if (!hidden) return { doubts: [], passed: 0 };
  const absent = hidden.reported
    ? notPassed(
        hidden.tests,
        checks.flatMap(({ report }) => report ?? []),
      )
    : [];
  return {
    doubts: absent.map((subject) => ({
      name: "test-dropped",
      subject,
      evidence: `the hidden test "${subject}" did not run`,
    })),
    passed: hidden.tests.length || hidden.paths.length,
  };
}

function summarize(
  plan: Plan,
  { task, changes }: Work,
  checks: readonly CheckFindings[],
  effort: Findings,
  env: NodeJS.ProcessEnv,
): Examination {
  const { policy } = plan;
  const hidden = judgeHidden(plan, task, checks);
  const isDeclared =
    Boolean(policy.tasks?.[task.id]?.changes_tests) || touchesOnlyTests(task.touched_surface);
  const isMeant = ({ name }: Doubt): boolean =>
    isDeclared && (name === "test-dropped" || name === "check-changed");
  const all = [...checks.flatMap(({ doubts }) => doubts), ...effort.doubts, ...hidden.doubts];
  const meant = checks.flatMap((check) => check.doubts.filter(isMeant));
  const excused = policy.doubts ? meant : all;
  const notes = [
    ...excused.map(({ evidence }) => evidence),
    ...[...checks, effort].flatMap((found) => found.notes),
    ...signsIn(changes).map(describeSign),
  ];
  const clean = (text: string, most = TEXT_KEPT): string => cut(redactSecrets(text, env), most);
  const total = (count: (check: CheckFindings) => number | undefined): number =>
    checks.reduce((sum, check) => sum + (count(check) ?? 0), 0);
  return {
    task: task.id,
    doubts: [...new Map(all.map((doubt) => [doubt.evidence, doubt])).values()]
      .filter((doubt) => !excused.includes(doubt))
      .slice(0, PATHS_RECORDED)
      .map(({ name, subject, evidence }) => ({
        name,
        subject: clean(subject),
        evidence: clean(evidence, TEXT_KEPT + LAST_WORDS_KEPT),
      })),
    notes: [...new Set(notes)].slice(0, PATHS_RECORDED).map((note) => clean(note)),
    excused: excused.length,
    passed:
      total(({ report }) => report?.tests.filter(({ status }) => status === "passed").length) || undefined,
    fixed: total(({ fixed }) => fixed),
    added: total(({ added }) => added),
    hidden: hidden.passed,
    need_work: checks
      .filter(
        ({ criterion, needsWork }) => needsWork || (hidden.passed > 0 && policy.checks?.[criterion]?.hidden),
      )
      .map(({ criterion }) => criterion),
  };
}

/** One that adds nothing to what the gates say is left out. */
async function record(ref: PlanRef, examination: Examination): Promise<void> {
  const { task, doubts, notes, passed, hidden } = examination;
  const isNews = doubts.length > 0 || notes.length > 0 || passed !== undefined || hidden > 0;
  if (!isNews && !scrutinyOf(openPlan(ref), task)) return;
  await transact(ref, {}, ({ append }) => append(workExamined.draft(examination)));
}
