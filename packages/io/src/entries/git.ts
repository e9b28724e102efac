// Running git, and asking it about a repository.
export { type ChangedPath, changedPaths } from "../git/changes.ts";
export { currentBranch, headOf, headOfBranch, isAncestor } from "../git/repository.ts";
export { type GitOptions, git, gitBytes, tryGit, withoutRepositoryVariables } from "../git/run.ts";
