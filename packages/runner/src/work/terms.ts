/* What a plan asks of its workspaces: how they are prepared, and what may be taken from them. */

import { isDeepStrictEqual } from "node:util";
import type { Task } from "@dwp/contract";
import { isLockedBy } from "@dwp/contract/internal";
import { pathMatcher, redactSecrets } from "@dwp/io";
import type { EventDraft } from "@dwp/journal";
import type { Plan } from "@dwp/ledger";
import { excludedPaths, leftOut, PATHS_RECORDED, preparationOf, scopeOf } from "@dwp/ledger/internal";
import { attemptOf } from "@dwp/ledger/queries";
import { denied, type Refusal, someOf } from "@dwp/wire";
import type { Captured, CaptureTerms, Recipe, Withheld } from "@dwp/workspace";
import { scopeRefusal } from "./scope.ts";
import { scratchOf } from "./scratch.ts";

export function recipeOf(plan: Plan, env: NodeJS.ProcessEnv): Recipe {
  return { ...preparationOf(plan), likeCheckout: true, env };
}

/** With no task, as for one that an amendment has dropped, every path is in scope. */
export function captureTermsOf(plan: Plan, task: Task | undefined, env: NodeJS.ProcessEnv): CaptureTerms {
  const terms = { isOutput: pathMatcher(excludedPaths(plan)), env };
  if (!task) return { ...terms, message: "Keep what an agent left\n", inScope: () => true };
  const [scope, isListed] = [scopeOf(plan, task), pathMatcher(plan.policy.outputs ?? [])];
  return {
    ...terms,
    message: messagesOf(plan, task).work,
    inScope: (path) => isListed(path) || scope.names(path),
    isScratch: scratchOf(plan.policy, task),
    // A new lockfile of another tool than the repository's comes of running the wrong one.
    follows: (path, { changed, kept }) =>
      scope.allows(path, changed) && (kept.includes(path) || !kept.some((other) => isLockedBy(path, other))),
  };
}

/** The paths that a capture withheld because the task may not change them. */
export function straysIn(withheld: readonly Withheld[] = []): string[] {
  return withheld.flatMap(({ cause, path }) => (cause === "scope" ? path : []));
}

/** The record of what a capture found outside the task's scope. None while there has been nothing to say. */
export function leftOutRecords(
  plan: Plan,
  task: string,
  { setAside, withheld }: Captured,
  env: NodeJS.ProcessEnv,
): EventDraft[] {
  const listed = (paths: readonly string[]): string[] =>
    paths.slice(0, PATHS_RECORDED).map((path) => redactSecrets(path, env));
  const facts = { task, set_aside: listed(setAside), strays: listed(straysIn(withheld)) };
  const known = attemptOf(plan, task);
  const isKnown = isDeepStrictEqual(
    [known?.setAside ?? [], known?.strays ?? []],
    [facts.set_aside, facts.strays],
  );
  return isKnown ? [] : [leftOut.draft(facts)];
}

export const TRAILER = "Dwp-Delegation";

export function messagesOf(
  { contract }: Plan,
  { id, title }: Task,
  run = id,
): { work: string; merge: string } {
  return {
    work: `${title}\n\nWork on ${id}.\n`,
    merge: `Merge ${id}: ${title}\n\n${TRAILER}: ${contract.plan}/${run}\n`,
  };
}

/** Why the work cannot be merged without the changes that its capture withheld, if any were. */
export function withheldRefusal(plan: Plan, task: Task, withheld: readonly Withheld[]): Refusal | undefined {
  const refusal = scopeRefusal(plan, task, straysIn(withheld));
  const [first, ...others] = withheld.filter(({ cause }) => cause !== "scope");
  if (refusal || !first) return refusal;
  const faults = someOf([first, ...others].map(({ path, detail }) => `${path} ${detail}`));
  const [code, next] = REMEDIES[first.cause as keyof typeof REMEDIES];
  return denied(code, faults, next);
}

const REMEDIES = {
  secret: [
    "secret_in_work",
    "Take the secret out. Read it from the environment, or in a test put it together at run time.",
  ],
  size: ["file_too_large", "Delete the file, have the check make it, or track it with Git LFS."],
  submodule: [
    "submodule_not_published",
    "Put the submodule back. A change to it must be made and pushed in its own repository first.",
  ],
} as const;

export function markersRefusal(files: readonly string[]): Refusal {
  return denied(
    "merge_conflict",
    `Conflict markers are left in ${someOf(files)}`,
    "Resolve the conflict. Where the markers are meant, indent them, or give the file the git attribute conflict-marker-size.",
  );
}
