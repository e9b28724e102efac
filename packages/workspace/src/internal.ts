// For dwp's own packages. Any release may change it.

export { Committer, personsGit } from "./as-the-person.ts";
export {
  advanceBranch,
  branchNameRefusal,
  branchOf,
  catchUpBranch,
  clearRefLocks,
  hasDiverged,
  listBranches,
  retireBranch,
  reuniteBranch,
  standInOf,
  stateOfBranch,
} from "./branches/branch.ts";
export {
  fastForward,
  fetchFrom,
  leavePlanBranch,
  type OwnBranch,
  ownBranches,
  uncommittedRefusal,
} from "./branches/fast-forward.ts";
export { missingMerges } from "./branches/history.ts";
export {
  catchUp,
  type Merge,
  mergeAround,
  mergeFilesOf,
  mergeWork,
  type Obstacle,
} from "./branches/merge.ts";
export { bringCheckoutTo, type CheckoutState, lookAtCheckout } from "./branches/person.ts";
export {
  mergeOnto,
  type NewBase,
  type Patch,
  pathsBetween,
  type Replayed,
  replay,
  takeInBase,
  treeOf,
  withFilesOf,
} from "./branches/replay.ts";
export { onlyCommit } from "./capture/capture.ts";
export { commitRefreshed, leftoverNamesOf, type RefreshTerms } from "./capture/refreshed.ts";
export { isCache, isManifest } from "./file-kinds.ts";
export { changesBetween } from "./git/changes.ts";
export { shown } from "./git/names.ts";
export { commitAt, commitTree, locateRepository } from "./git/repository.ts";
export { editedCommit } from "./git/scratch-index.ts";
export { holdsUnmerged, type Leftover, leftoversOn, removeLeftover } from "./leftovers.ts";
export {
  captureCheckout,
  linkedWorktreesOf,
  retireLinkedWorktree,
} from "./linked-worktree.ts";
export { leftOutNotice, type Purpose, WorkspacePool, withScratchPool } from "./pool.ts";
export { workspaceEnv } from "./prepare/environment.ts";
export { runSetup } from "./prepare/prepare.ts";
export { SAVED_REFS } from "./save.ts";
export { dirOf, noteOf, workspaceAt } from "./workspace.ts";
