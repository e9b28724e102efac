import { type Contract, policyOf } from "@dwp/contract";
import { lockfileAt } from "@dwp/contract/internal";
import { tryGit } from "@dwp/io/git";
import { scopeOf } from "@dwp/ledger/internal";

/** The repository's lockfiles that the plan does not name, and that may change because a manifest may. */
export async function followingLockfiles(contract: Contract, root: string): Promise<string[]> {
  const policy = policyOf(contract);
  const listing = policy.lockfiles ? await tryGit(root, ["ls-files", "-z", "--", ":/"]) : undefined;
  const tracked = listing?.split("\0") ?? [];
  const scope = scopeOf({ contract, policy });
  return tracked.filter((path) => lockfileAt(path) && !scope.names(path) && scope.allows(path, tracked));
}
