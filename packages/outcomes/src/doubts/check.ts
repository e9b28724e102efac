/* Runs one check on the pairings of old and new code and tests that the rules ask for. */

import { type Task, testsOf } from "@dwp/contract";
import { git } from "@dwp/io/git";
import type { Plan, PlanRef } from "@dwp/ledger";
import { checkSettings, type KeptRun, keepRun, keptRun, type RunSlot } from "@dwp/ledger/internal";
import { declaredCheck } from "@dwp/ledger/queries";
import type { TestReport } from "@dwp/proof";
import {
  type CheckJudgement,
  type CheckRun,
  changesCode,
  gatherRuns,
  judgeCheck,
  type KnownCheck,
  onlyAddsTests,
  type Pairing,
  type SplitChange,
  splitWork,
} from "@dwp/proof/internal";
import { isRefusal, Refusal } from "@dwp/wire";
import { partsOf } from "@dwp/wire/internal";
import type { Repository } from "@dwp/workspace";
import { commitPresentTree, runCheckAt, type SharedWorkspaces } from "../trials/leg.ts";
import { commitWith, type GitChange } from "./work.ts";

export interface Work {
  readonly task: Task;
  readonly repository: Repository;
  /** The commits or trees before and after it. */
  readonly from: string;
  readonly to: string;
  /** A commit that holds it, unless it is only in the checkout. */
  readonly commit: string | undefined;
  readonly changes: readonly GitChange[];
  changesSince(from: string, to: string): Promise<GitChange[]>;
}

export interface CheckContext {
  readonly ref: PlanRef;
  readonly plan: Plan;
  readonly shared: SharedWorkspaces;
  readonly signal: AbortSignal | undefined;
}

export interface CheckFindings extends CheckJudgement {
  readonly criterion: string;
  readonly report: TestReport | undefined;
}

const TEXTS: Readonly<Record<Pairing, (change: SplitChange) => string | undefined>> = {
  before: ({ before }) => before,
  oldTests: ({ withOldTests }) => withOldTests,
  newTests: ({ withNewTests }) => withNewTests,
};

export async function examineCheck(
  context: CheckContext,
  work: Work,
  criterion: string,
): Promise<CheckFindings> {
  const { plan } = context;
  const check = declaredCheck(work.task, criterion) as string;
  const slot = (pairing: RunSlot["pairing"]): RunSlot => ({ task: work.task.id, criterion, check, pairing });
  const after = { passed: true, report: keptRun(plan, slot("after"))?.report };
  const known = { command: check, tests: testsOf(plan.policy, work.task) };
  const before = await ifStillTrue(work, known, keptRun(plan, slot("before")));
  const split = splitWork(work.changes, { ...known, hasReport: Boolean(after.report ?? before?.report) });

  const obstacles: string[] = [];
  const runs = await gatherRuns(split, { before, after }, async (pairing) => {
    const run = await runPairing(context, work, slot(pairing), split);
    if (!(run instanceof Refusal)) return run;
    obstacles.push(`${criterion} could not be run with the old code or tests: ${partsOf(run).summary}`);
    return undefined;
  });
  const judgement = judgeCheck(criterion, split, runs);
  return {
    ...judgement,
    criterion,
    notes: [...obstacles, ...judgement.notes],
    report: after.report,
  };
}

/** Other tasks may have landed since the run before the work. It holds unless they have altered its tests. */
async function ifStillTrue(
  work: Work,
  known: Omit<KnownCheck, "hasReport">,
  run: KeptRun | undefined,
): Promise<CheckRun | undefined> {
  if (!run) return undefined;
  try {
    const since = await work.changesSince(run.files, work.from);
    const split = (changes: readonly GitChange[]): SplitChange[] =>
      splitWork(changes, { ...known, hasReport: run.report !== undefined });
    // If the work changes no code, this run also serves as that of the old tests, so it must be of the very same files.
    const mayBeOlder = split(work.changes).some(changesCode) && onlyAddsTests(split(since));
    return since.length === 0 || mayBeOlder ? run : undefined;
  } catch (error) {
    // Git has pruned those files.
    if (isRefusal(error, "git_failed")) return undefined;
    throw error;
  }
}

/** Gives the failure of `setup`, if that fails. */
async function runPairing(
  { ref, plan, shared, signal }: CheckContext,
  { repository, commit: whole }: Work,
  slot: RunSlot,
  split: readonly (GitChange & SplitChange)[],
): Promise<CheckRun | Refusal> {
  const parent = whole ?? (await commitPresentTree(plan.root));
  const commit = await commitWith(repository, parent, split, TEXTS[slot.pairing as Pairing]);
  const files = await git(repository.top, ["rev-parse", `${commit}^{tree}`]);
  const kept = keptRun(plan, slot);
  if (kept?.files === files) return kept;

  const result = await runCheckAt(shared, { plan, settings: checkSettings(ref, plan, slot), signal }, commit);
  if (result instanceof Refusal) return result;
  keepRun(plan, slot, { files, passed: result.exitCode === 0, report: result.report });
  // As it was kept, so that a name with a secret in it is the same in every run.
  return keptRun(plan, slot) as KeptRun;
}
