/* What a plan asks of its workspaces: how they are prepared, and what may be taken from them. */
import type { Task } from "@dwp/contract";
import { pathMatcher } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { excludedPaths } from "@dwp/ledger/internal";
import { denied, type Refusal, someOf } from "@dwp/wire";
import type { CaptureTerms, Recipe, Withheld } from "@dwp/workspace";
import { inScopeOf, scopeRefusal } from "./scope.ts";

export function recipeOf({ policy }: Plan, env: NodeJS.ProcessEnv): Recipe {
  return { setup: policy.setup, shell: policy.shell, copy: policy.copy, likeCheckout: true, env };
}

/** With no task, as for one that an amendment has dropped, every path is in scope. */
export function captureTermsOf(plan: Plan, task: Task | undefined, env: NodeJS.ProcessEnv): CaptureTerms {
  return {
    message: task ? messagesOf(plan, task).work : "Keep what an agent left\n",
    inScope: task ? inScopeOf(plan, task) : () => true,
    isOutput: pathMatcher(excludedPaths(plan)),
    env,
  };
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
  const strays = withheld.flatMap(({ cause, path }) => (cause === "scope" ? path : []));
  const refusal = scopeRefusal(plan, task, strays);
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
