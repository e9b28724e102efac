export { errorCode, explained, isAbsence } from "./files/errors.ts";
export { fileHasher, hashFile } from "./files/hash.ts";
export {
  isDirectory,
  isFile,
  isProgram,
  listDir,
  readJsonFile,
  readJsonStdin,
  readStdin,
  readTail,
  readText,
  resolveInside,
} from "./files/read.ts";
export { appendSynced, createExclusive, syncDirectory, writeAtomic } from "./files/write.ts";
export { findRepositoryRoot } from "./git/repository.ts";
export { type HeldLock, type LockOptions, withLock, withPlanLock } from "./lock/with-lock.ts";
export { literalBase, pathMatcher, surfacesOverlap } from "./paths.ts";
export { findSecret, redactSecrets, type SecretFinding, secretsInFile } from "./secrets.ts";
export { stateHome } from "./state-home.ts";
