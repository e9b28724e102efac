import { isRunnable, type Task } from "@dwp/contract";
import { pathMatcher, redactSecrets } from "@dwp/io";
import { orThrow, Refusal } from "@dwp/wire";
import { CONTRACT_FILE } from "../plans/folder.ts";
import type { Plan, PlanRef } from "../plans/open.ts";
import { uncontrolledMark } from "../records/marks.ts";
import { workMerged } from "../records/merges.ts";
import {
  PATHS_RECORDED,
  pastForecast,
  pulledProtected,
  scopeWarning,
  taskDone,
} from "../records/statements.ts";
import type { Attempt } from "../records/types.ts";
import { uncontrolledStatement } from "../records/vocabulary.ts";
import { outOfScopeMessage } from "../rules/caveats.ts";
import { closuresOf } from "../rules/closure.ts";
import { evidenceRefusal, invariantsRefusal, recordsRefusal } from "../rules/completion.ts";
import { doubtRefusal } from "../rules/doubts.ts";
import { invariantStandings } from "../rules/invariants.ts";
import { findTask, liveApproval } from "../rules/preconditions.ts";
import { judgeScope, type ScopeNotes } from "../rules/scope.ts";
import { isTaskDone } from "../rules/task-state.ts";
import { standingCompletion } from "../rules/window.ts";
import { ignoredChanges } from "../tree/ignored.ts";
import { pulledPaths } from "../tree/pulled.ts";
import { slimStart } from "../tree/saved-start.ts";
import { excludedPaths, takeTree, treeChanges } from "../tree/tree.ts";
import { assertNotHandedOff } from "../write/own-packet.ts";
import { openForWork, type Transaction, transact } from "../write/transaction.ts";
import { runDueInvariants } from "./check-invariants.ts";
import { inspectEvidence } from "./inspect-evidence.ts";

export interface CompleteRequest {
  readonly task: string;
  readonly signal?: AbortSignal;
}

export interface Completed {
  readonly task: string;
  readonly criteria: readonly string[];
  /** It was done before this call. */
  readonly alreadyDone: boolean;
}

/** Accepts a task as done, or records why not and throws. It runs the invariants' checks, but no gate. */
export function completeTask(ref: PlanRef, request: CompleteRequest): Promise<Completed> {
  return complete(ref, request, undefined);
}

/** Work that is a commit, which is checked out at the plan's root. */
interface Landing {
  /** What the commit changes. That is the task's work, whatever else the checkout has gained since the task started. */
  readonly files: readonly string[];
  /** The delegation and its merge, unless the work changes nothing. */
  readonly merge?: {
    readonly id: string;
    readonly commit: string;
    readonly onto: string;
    readonly files?: string[];
  };
  /** The tree as the gates left it, if nothing can have changed it since. */
  readonly tree?: string;
  /** Called once the work is accepted and before it is recorded as done, so that no done task is ever unmerged. */
  moveBranch(): Promise<void>;
}

export function completeCommit(ref: PlanRef, request: CompleteRequest & Landing): Promise<Completed> {
  return complete(ref, request, request);
}

async function complete(
  ref: PlanRef,
  request: CompleteRequest,
  landing: Landing | undefined,
): Promise<Completed> {
  const before = await openForWork(ref);
  assertNotHandedOff(ref, before, request.task);
  const wanted = orThrow(findTask(before, request.task));
  if (!standingCompletion(before, wanted) && !recordsRefusal(before, wanted)) {
    await runDueInvariants(ref, before, wanted, request.signal);
  }

  return transact(ref, {}, async (transaction) => {
    const { plan, refuse } = transaction;
    const task = orThrow(findTask(plan, wanted.id));
    const result = { task: task.id, criteria: task.gate_intent.map(({ criterion }) => criterion) };
    if (standingCompletion(plan, task) && liveApproval(plan) && isTaskDone(plan, task))
      return { ...result, alreadyDone: true };

    const evidence = await judgeCompletion(plan, task, landing);
    const judged = evidence instanceof Refusal ? evidence : (doubtRefusal(plan, task) ?? evidence);
    if (judged instanceof Refusal) {
      const { code, message, next, kind } = refuse({ subject: task.id, stage: "gate" }, judged);
      throw new Refusal({ code, next, kind, message: `${task.id} is not done: ${message}` });
    }
    const attempt = plan.records.attempts.get(task.id) as Attempt;
    if (landing?.merge) transaction.append(workMerged.draft({ ...landing.merge, task: task.id }));
    await landing?.moveBranch();
    noteMissingControls(ref, transaction, task, attempt);
    if (attempt.ours) recordCompletion(ref, transaction, task, judged);
    await slimStart(plan, attempt).catch((error: unknown) => {
      // The task is done all the same, as it must be in a sandbox whose .git is read-only.
      if (!(error instanceof Refusal)) throw error;
      ref.warn?.(
        `The copy of your untracked files from the start of ${task.id} is still kept: ${error.message}`,
      );
    });
    return { ...result, alreadyDone: !attempt.ours };
  });
}

/** What `complete` would say now, with no event written: the refusal, or what it would note of the scope. */
export async function judgeCompletion(
  plan: Plan,
  task: Task,
  { files, tree: known }: Partial<Landing> = {},
): Promise<ScopeNotes | Refusal> {
  const refusal = recordsRefusal(plan, task);
  if (refusal) return refusal;
  const attempt = plan.records.attempts.get(task.id) as Attempt;
  const invariants = invariantsRefusal(invariantStandings(plan, attempt.startSeq), attempt);
  if (!attempt.ours) return invariants ?? { outside: [], pastForecast: [] };

  const tree = known ?? (await takeTree(plan, task));
  const evidence = await inspectEvidence(plan, task, closuresOf(plan, task), tree);
  const flawed = evidence.map((check) => evidenceRefusal(task, check)).find((found) => found !== undefined);
  const objection = flawed ?? invariants;
  if (objection) return objection;
  if (!files) return judgeCheckout(plan, task, attempt, tree);
  const isExcluded = pathMatcher(excludedPaths(plan));
  return judgeScope(
    plan,
    task,
    attempt,
    files.filter((path) => !isExcluded(path)),
  );
}

/** Of all that the checkout has gained since the start, what a pull brought is not the task's. */
async function judgeCheckout(
  plan: Plan,
  task: Task,
  attempt: Attempt,
  tree: string,
): Promise<ScopeNotes | Refusal> {
  const changed = await changedInAttempt(plan, attempt, tree);
  // An agent that dwp started has no business pulling.
  const pulled = await pulledPaths(plan, attempt.byAgent ? undefined : attempt.fingerprint?.revision, tree);
  const own = changed.filter((path) => !pulled.has(path));
  const notes = judgeScope(plan, task, attempt, own, await madeByChecks(plan, attempt));
  const isProtected = pathMatcher(plan.policy.protect ?? []);
  return notes instanceof Refusal
    ? notes
    : { ...notes, pulled: changed.filter((path) => pulled.has(path) && isProtected(path)) };
}

/**
 * The files that running the checks created, such as `__pycache__/`. They are not the agent's doing, so they are not
 * held against it.
 */
async function madeByChecks(plan: Plan, { treesAroundRuns }: Attempt): Promise<string[]> {
  const changes = await Promise.all(treesAroundRuns.map((trees) => treeChanges(plan, ...trees)));
  return changes.flat().flatMap((found) => (found?.change === "added" ? found.path : []));
}

async function changedInAttempt(
  plan: Plan,
  { baseline, ignored, fingerprint }: Attempt,
  tree: string,
): Promise<string[]> {
  // The starting revision stands in where the reference began the attempt, or git has pruned the baseline.
  for (const origin of [baseline, fingerprint?.revision]) {
    const changes = origin === undefined ? undefined : await treeChanges(plan, origin, tree);
    if (changes) return [...new Set([...changes.map(({ path }) => path), ...ignoredChanges(plan, ignored)])];
  }
  return [];
}

function noteMissingControls(
  ref: PlanRef,
  { plan, append }: Transaction,
  task: Task,
  attempt: Attempt,
): void {
  for (const criterion of new Set(task.gate_intent.map((intent) => intent.criterion))) {
    const declared = plan.index.criteria.get(criterion);
    if (declared?.control || !isRunnable(declared) || attempt.uncontrolled.has(criterion)) continue;
    const statement = uncontrolledStatement(criterion);
    append({
      type: "observation",
      statement,
      trust: "asserted",
      evidence_path: CONTRACT_FILE,
      mark: uncontrolledMark.draft({ task: task.id }),
    });
    ref.warn?.(statement);
  }
}

function recordCompletion(ref: PlanRef, { plan, append }: Transaction, task: Task, notes: ScopeNotes): void {
  const listing = (all: readonly string[]): { task: string; count: number; paths: string[] } => ({
    task: task.id,
    count: all.length,
    paths: all.slice(0, PATHS_RECORDED).map((path) => redactSecrets(path)),
  });
  if (notes.outside.length > 0) {
    append(scopeWarning.draft(listing(notes.outside)));
    ref.warn?.(outOfScopeMessage(task, notes.outside));
  }
  if (notes.pulled?.length) append(pulledProtected.draft(listing(notes.pulled)));
  if (notes.pastForecast.length > 0) append(pastForecast.draft(listing(notes.pastForecast)));
  const evidence = Object.fromEntries(
    closuresOf(plan, task).map(({ criterion, run }) => [criterion, run?.seq ?? null]),
  );
  append(
    taskDone.draft({
      task: task.id,
      attempt: (plan.records.attempts.get(task.id) as Attempt).startSeq,
      evidence,
    }),
  );
}
