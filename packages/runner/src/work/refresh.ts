/* Which of the files that checks have written join a task's work. */
import { ownPathsOf, type Task } from "@dwp/contract";
import { followsManifest, lockfileAt } from "@dwp/contract/internal";
import { pathMatcher } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { excludedPaths } from "@dwp/ledger/internal";
import type { RefreshTerms } from "@dwp/workspace/internal";

const SNAPSHOT = /(^|[/._-])(snap(shot)?s?|ambr|golden|approved)([/._-]|$)/i;
/** What a tool offers for approval is not yet a snapshot. */
const PROPOSAL = /\.(new|pending-snap)$|(^|[/._-])(diff|actual|received)([/._-]|$)/i;

/** Any edit in scope joins it. Most new files are logs or build products, so only named files, lockfiles and snapshots do. */
export function refreshTermsOf(
  plan: Plan,
  task: Task,
  { inScope, changed, env }: Pick<RefreshTerms, "inScope" | "env"> & { changed: readonly string[] },
): RefreshTerms {
  const isListed = pathMatcher(excludedPaths(plan));
  const named = ownPathsOf(plan.policy, task);
  const followsWork = (path: string): boolean => changed.some((other) => followsManifest(path, other));
  const isWanted = (path: string): boolean =>
    named.includes(path) ||
    (lockfileAt(path) ? followsWork(path) : SNAPSHOT.test(path) && !PROPOSAL.test(path));
  return {
    inScope: (path) => inScope(path) && !isListed(path),
    isOutput: (path) => !isWanted(path),
    takesLeftover: followsWork,
    env,
  };
}
