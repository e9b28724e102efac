import { openPlan, type PlanRef } from "@dwp/ledger";
import { personActor, workLanded } from "@dwp/ledger/internal";
import { depthRefusal, envOf, isDelegate } from "@dwp/ledger/rules";
import { orThrow } from "@dwp/wire";
import { openRepository } from "@dwp/workspace";
import { mergeOnto, type NewBase, pathsBetween, replay } from "@dwp/workspace/internal";
import { checkCommit } from "./checks.ts";
import { makeCommits } from "./commits.ts";
import { ontoBranch } from "./destination.ts";
import { faultsOfConflicts, leaveForNextRun, recordLanding, type Step } from "./faults.ts";
import { draftCommits, mannerAt, subjectRefusal } from "./messages/drafts.ts";
import { intoPullRequest } from "./pull-request/destination.ts";
import type { Landing, LandRequest, LandResult } from "./request.ts";
import { allMergesFold, assertReady, piecesOf, resultOf } from "./result.ts";
import { newBaseOf, targetName } from "./target.ts";
import { Trial } from "./trial.ts";

/**
 * Replays a plan's result on a branch's present tip, proves it there, and only then moves the branch or opens a pull
 * request. A conflict or a failure is thrown, and recorded for the next run to fix.
 */
export async function land(ref: PlanRef, request: LandRequest): Promise<LandResult> {
  const landing = await begin(ref, request);
  const { repository, result } = landing;
  const onto = await targetName(landing);
  const destination = await (request.pullRequest ? intoPullRequest : ontoBranch)(landing, onto);
  const base = await newBaseOf(landing, onto, destination.base);
  const steps = await stepsOnto(landing, onto, base);
  const told = { onto, base: base.commit, commits: [], checks: 0, notes: [] };
  const end = steps.at(-1)?.tree;
  if (end === undefined) {
    if (!request.dryRun)
      await recordLanding(landing, workLanded.draft({ onto, result, commit: base.commit }));
    return { ...told, outcome: "up_to_date" };
  }

  const manner = await mannerAt(landing, base.commit);
  const drafts = await draftCommits(landing, manner, base.commit, steps);
  await destination.assertOpen(await pathsBetween(repository, base.commit, end));
  if (request.dryRun)
    return {
      ...told,
      outcome: "dry_run",
      commits: drafts.map(({ tasks, message, paths }) => ({ tasks, message, paths })),
    };

  const proven = await Trial.of({ landing, onto, base: base.commit, steps }, async (trial) => {
    const made = await makeCommits(trial, drafts, destination.branch);
    if ("fault" in made) throw await leaveForNextRun(landing, { onto, base }, [made.fault]);
    const checked = await checkCommit(trial, made.head);
    if (checked.faults.length > 0) throw await leaveForNextRun(landing, { onto, base }, checked.faults);
    return { ...made, ...checked, manner };
  });
  const { notes, pullRequest } = await destination.deliver(proven);
  await recordLanding(
    landing,
    workLanded.draft({ onto, result, commit: proven.head, url: pullRequest?.url }),
  );
  return {
    ...{ ...told, pullRequest },
    outcome: pullRequest ? "pull_request" : "landed",
    commits: proven.commits,
    checks: proven.passed.length,
    notes: [...proven.notes, ...notes],
  };
}

async function begin(given: PlanRef, request: LandRequest): Promise<Landing> {
  const ref = { ...given, env: envOf(given) };
  if (isDelegate(ref.env)) throw depthRefusal("land a plan");
  // A name that cannot be recorded must be refused before a branch moves.
  personActor(request);
  orThrow(subjectRefusal(request.subject));
  const plan = openPlan(ref, { folds: [allMergesFold] });
  await assertReady(ref, plan, request);
  const repository = await openRepository(plan.root);
  const result = await resultOf(plan, repository);
  return { ref, plan, repository, request, result, say: (line) => request.onProgress?.(line) };
}

/** One merge of the whole result decides what lands. The steps only share that out among the tasks. */
async function stepsOnto(landing: Landing, onto: string, base: NewBase): Promise<Step[]> {
  const { repository, result } = landing;
  const { tree, conflicts } = await mergeOnto(repository, result, base);
  if (conflicts.length === 0 && (await pathsBetween(repository, base.commit, tree)).length === 0) return [];
  const found = await piecesOf(landing, base);
  // With no piece, the changes can only come from a merge that the person made.
  const pieces = found.length > 0 ? found : [{ commits: [result] }];
  const steps = await replay(repository, pieces, { base: base.commit, end: tree });
  if (conflicts.length === 0) return untangled(landing, base, tree, steps);
  const faults = await faultsOfConflicts(landing, { pieces, steps, onto }, conflicts);
  throw await leaveForNextRun(landing, { onto, base }, faults);
}

/** A redo may build on a later task's lines. Folded into its task's first commit, it would take that task's work along. */
async function untangled(landing: Landing, base: NewBase, end: string, steps: Step[]): Promise<Step[]> {
  const tangled = steps.flatMap(({ patch: { task, commits }, conflicts }) =>
    task !== undefined && commits.length > 1 && conflicts.length > 0 ? task : [],
  );
  if (tangled.length === 0) return steps;
  const pieces = await piecesOf(landing, base, tangled);
  const apart = await replay(landing.repository, pieces, { base: base.commit, end });
  return apart.every(({ conflicts }) => conflicts.length === 0) ? apart : steps;
}
