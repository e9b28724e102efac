// For dwp's own packages. Any release may change it.

export { errorCode, explained, isAbsence } from "./files/errors.ts";
export { fileHasher, hashFile } from "./files/hash.ts";
export {
  isDirectory,
  isFile,
  isProgram,
  listDir,
  readJsonStdin,
  readTail,
  readText,
  resolveInside,
} from "./files/read.ts";
export { createExclusive, sweepTemporaries, syncDirectory } from "./files/write.ts";
export { type ChangedPath, changedPaths } from "./git/changes.ts";
export { currentBranch, headOf, headOfBranch, isAncestor } from "./git/repository.ts";
export { type GitOptions, git, gitBytes, tryGit, withoutRepositoryVariables } from "./git/run.ts";
export { LOOK_AT_THE_DISK } from "./git/scratch-index.ts";
export { commitSnapshot, snapshotTree, watchTree } from "./git/snapshot.ts";
export * from "./index.ts";
export { withLock } from "./lock/with-lock.ts";
export { literalBase, pathMatcher, surfacesOverlap } from "./paths.ts";
export { openCappedLog } from "./process/capped-log.ts";
export { endProcessTree } from "./process/end-tree.ts";
export { catchInterruption } from "./process/interruption.ts";
export {
  type CapturedProcess,
  captureProcess,
  type ProcessOptions,
  type ProcessResult,
  runProcess,
} from "./process/run.ts";
export { startDetached } from "./process/spawn.ts";
export { isProcessAlive, processStartMark } from "./process/table.ts";
export { secretsInFile } from "./secrets.ts";
export { stateHome } from "./state-home.ts";
