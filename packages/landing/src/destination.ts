/* Where proven commits go. A local branch is one such place, and a pull request another. */
import { readLink } from "@dwp/authoring/internal";
import { orThrow, unlessRefused } from "@dwp/wire";
import { branchOf, fastForward, leavePlanBranch, uncommittedRefusal } from "@dwp/workspace/internal";
import type { Checked } from "./checks.ts";
import type { Manner } from "./messages/drafts.ts";
import type { LandedCommit, Landing, LandResult } from "./request.ts";
import { localBranch } from "./target.ts";

export interface Proven extends Checked {
  readonly head: string;
  readonly commits: readonly LandedCommit[];
  readonly manner: Manner;
}

export interface Destination {
  /** The commit on which the work is replayed. */
  readonly base: string;
  /** The branch that will hold the commits. */
  readonly branch: string;
  /** Refuses now what `deliver` would, before any time goes into the checks. */
  assertOpen(paths: readonly string[]): Promise<void>;
  deliver(proven: Proven): Promise<Pick<LandResult, "notes" | "pullRequest">>;
}

export async function ontoBranch(landing: Landing, name: string): Promise<Destination> {
  const { plan, repository } = landing;
  const branch = await localBranch(landing, name);
  return {
    base: branch.commit,
    branch: name,
    assertOpen: async (paths) => orThrow(await uncommittedRefusal(branch, paths)),
    async deliver({ head }): ReturnType<Destination["deliver"]> {
      await fastForward(repository, branch, head);
      const planFile = unlessRefused(() => readLink(plan.dir))?.file;
      const isBack = await leavePlanBranch(repository, { from: branchOf(plan), to: name, planFile });
      return { notes: isBack ? [`Your checkout is on ${name} again.`] : [] };
    },
  };
}
