/* Makes the commit that a gate judges. */
import { posix, resolve } from "node:path";
import { lockfileAt } from "@dwp/contract/internal";
import type { Plan } from "@dwp/ledger";
import { hiddenPathsOf } from "@dwp/ledger/internal";
import { latestObservedRunOf } from "@dwp/ledger/queries";
import { envOf } from "@dwp/ledger/rules";
import { boundsOf, inScopeOf, markersRefusal, messagesOf, refreshTermsOf } from "@dwp/runner/internal";
import { denied, Refusal, someOf } from "@dwp/wire";
import type { Workspace } from "@dwp/workspace";
import {
  branchOf,
  commitRefreshed,
  leftoverNamesOf,
  type Merge,
  mergeAround,
  mergeFilesOf,
  mergeWork,
  type Obstacle,
  runSetup,
  stateOfBranch,
} from "@dwp/workspace/internal";
import { type Lead, readPlan } from "../context.ts";
import type { Candidate, EffectOf, Happening, Work } from "../rules/effects.ts";
import { wasSerial } from "../rules/runs.ts";
import { refIn } from "./check-workspaces.ts";
import { withHiddenTests } from "./hidden-tests.ts";
import { checkOutFor } from "./lanes.ts";

export async function merge(lead: Lead, { task, turn, onto }: EffectOf<"merge">): Promise<Happening> {
  const { repository } = lead.workspaces;
  const plan = readPlan(lead.ref);
  const work = { task, turn, onto, contractId: plan.contractId };
  // The branch, not the turn's commit: the person may have fixed the work on it while the task was blocked.
  const { head = turn.commit ?? onto } = await stateOfBranch(repository, branchOf(plan, task.id));
  const merged = await mergeWork(repository, { work: head, onto, messages: messagesOf(plan, task, turn.id) });
  const isOfLockfiles = "conflicts" in merged && plan.policy.lockfiles && merged.conflicts.every(lockfileAt);
  const remade = isOfLockfiles ? await remakeLockfiles(lead, plan, work, head, merged.conflicts) : undefined;
  const whole = await withHiddenTests(lead, plan, work, remade ?? merged);
  return whole instanceof Refusal
    ? { kind: "work_refused", work, refusal: whole }
    : afterMerging(plan, work, whole);
}

/** The candidate with what its checks have refreshed, if they have. */
export async function mergeRefreshed(
  lead: Lead,
  candidate: Candidate,
  workspace: Workspace,
): Promise<Happening | undefined> {
  const plan = readPlan(lead.ref);
  const { task, turn, onto, files } = candidate;
  const mayHaveChanged =
    task.gate_intent.some(({ criterion }) => latestObservedRunOf(plan, task.id, criterion)?.mark?.before) ||
    leftoverNamesOf(workspace).some(lockfileAt);
  if (!plan.policy.refresh || candidate.refreshed || !mayHaveChanged) return undefined;
  const inScope = inScopeOf(plan, boundsOf(task, wasSerial(plan, turn.id)), files);
  const terms = refreshTermsOf(plan, task, { inScope, changed: files, env: lead.ref.env });
  const { commit, files: refreshed } = await commitRefreshed(workspace, terms);
  if (refreshed.length === 0) return undefined;
  const messages = messagesOf(plan, task, turn.id);
  const merged = await mergeFilesOf(workspace.repository, { commit, onto, messages });
  return afterMerging(plan, { ...candidate, refreshed }, merged);
}

/** Starts from the lockfiles as they are ahead, and has their own tools add this task's dependencies. */
async function remakeLockfiles(
  lead: Lead,
  plan: Plan,
  { task, turn, onto }: Work,
  head: string,
  paths: readonly string[],
): Promise<Merge | Obstacle | undefined> {
  const { repository } = lead.workspaces;
  const { signal } = lead;
  const draft = await mergeAround(repository, { work: head, onto, paths });
  // `setup` may well refuse a lockfile that is out of date.
  const { workspace } = await checkOutFor(lead, plan, "check", { owner: task.id, commit: draft });
  for (const path of paths) {
    const command = lockfileAt(path)?.command ?? "";
    const cwd = resolve(workspace.cwd, posix.dirname(path));
    const failure = await runSetup([command], { cwd, env: envOf(refIn(lead, workspace)), signal });
    lead.say(
      "gate",
      `${path} conflicts, and \`${command}\` ${failure ? "could not make" : "made"} it again`,
      task.id,
    );
    if (failure) return undefined;
  }
  const isRemade = (path: string): boolean => paths.includes(path);
  const terms = { inScope: isRemade, isOutput: () => false, takesLeftover: isRemade, env: lead.ref.env };
  const { commit } = await commitRefreshed(workspace, terms);
  return mergeFilesOf(repository, { commit, onto, messages: messagesOf(plan, task, turn.id) });
}

function afterMerging(
  plan: Plan,
  work: Work & Pick<Candidate, "refreshed">,
  merged: Merge | Obstacle,
): Happening {
  if ("commit" in merged) {
    // Hidden tests are not the writer's doing, and so are not held to its scope.
    const files = merged.files.filter((path) => !hiddenPathsOf(plan.policy, work.task).includes(path));
    return { kind: "merged", candidate: { ...work, ...merged, files } };
  }
  const refusal =
    "markers" in merged
      ? markersRefusal(merged.markers)
      : denied(
          "merge_conflict",
          `the work conflicts with what the plan's branch has gained since: ${someOf(merged.conflicts)}`,
          `Resolve the conflict with ${branchOf(plan)}.`,
        );
  return { kind: "work_refused", work, refusal };
}
