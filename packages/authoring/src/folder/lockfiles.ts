import { type Contract, policyOf } from "@dwp/contract";
import { followsManifest, lockfileAt } from "@dwp/contract/internal";
import { tryGit } from "@dwp/io/git";
import { scopeOf } from "@dwp/ledger/internal";

/** The repository's lockfiles that may change because a manifest may. */
export async function followingLockfiles(contract: Contract, root: string): Promise<string[]> {
  const policy = policyOf(contract);
  const listing = policy.lockfiles ? await tryGit(root, ["ls-files", "-z", "--", ":/"]) : undefined;
  const tracked = listing?.split("\0") ?? [];
  const scope = scopeOf({ contract, policy });
  return tracked
    .filter((path) => lockfileAt(path) && !scope.isProtected(path))
    .filter((path) => tracked.some((manifest) => followsManifest(path, manifest) && scope.names(manifest)));
}
