import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { type GitOptions, git, gitBytes, tryGit } from "@dwp/io/git";
import { printable, Refusal } from "@dwp/wire";
import { type MadeCommit, noteCommit } from "./made-commits.ts";

/** The person's repository, from which workspaces are made and in which their work ends up. */
export interface Repository {
  /** The top of the person's checkout. */
  readonly top: string;
  /** The way from `top` down to the plan's root: empty, or ending in a slash. */
  readonly prefix: string;
  readonly gitDir: string;
  /** What all of its worktrees share: objects, refs and settings. */
  readonly commonDir: string;
  /** Once it aborts, no further git is started. A lead that has been replaced must not finish what it began. */
  readonly signal?: AbortSignal;
}

export type Source = Pick<Repository, "top" | "signal">;

/** Refuses a folder that is not in a repository with a commit. */
export function openRepository(root: string, signal?: AbortSignal): Promise<Repository> {
  return askPlaces(root, ["--verify", "HEAD^{commit}"], signal);
}

/** `openRepository`, for a clone that may have nothing checked out, as a worker's may. */
export function locateRepository(root: string): Promise<Repository> {
  return askPlaces(root, [], undefined);
}

async function askPlaces(
  root: string,
  more: readonly string[],
  signal: AbortSignal | undefined,
): Promise<Repository> {
  const places = ["--show-toplevel", "--show-prefix", "--absolute-git-dir", "--git-common-dir"];
  const answer = await tryGit(root, ["rev-parse", ...places, ...more]);
  if (answer === undefined) {
    throw new Refusal({
      kind: "denied",
      code: "not_a_repository",
      message: `a workspace needs a git repository with a commit, and ${root} has no HEAD`,
      next: "Run git init and make a commit.",
    });
  }
  const [top = "", prefix = "", gitDir = "", commonDir = ""] = answer.split("\n");
  return { top, prefix, gitDir, commonDir: resolve(top, prefix, commonDir), signal };
}

export function gitIn(repository: Source, args: readonly string[], call?: GitOptions): Promise<string> {
  repository.signal?.throwIfAborted();
  return git(repository.top, args, call);
}

export function tryGitIn(repository: Repository, args: readonly string[]): Promise<string | undefined> {
  repository.signal?.throwIfAborted();
  return tryGit(repository.top, args);
}

export function commitAt(repository: Repository, revision: string): Promise<string> {
  return gitIn(repository, ["rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`]);
}

export async function commitTree(
  repository: Repository,
  { tree, parents, changes, message }: MadeCommit & { message: string },
): Promise<string> {
  const ancestry = parents.flatMap((parent) => ["-p", parent]);
  // A message may hold a task's title, and `git log` hands its escape codes to the terminal.
  const commit = await gitIn(repository, ["commit-tree", "--no-gpg-sign", ...ancestry, tree], {
    input: printable(stripVTControlCharacters(message)),
  });
  noteCommit(commit, { tree, parents, changes });
  return commit;
}

/** A file of a commit, or nothing if the commit has none. `name` is raw. */
export async function fileAt(repository: Repository, commit: string, name: string): Promise<Buffer> {
  const input = Buffer.from(`${commit}:${name}\n`, "latin1");
  const answer = await gitBytes(repository.top, ["cat-file", "--batch=%(objecttype)"], { input });
  return answer.subarray(0, 5).toString() === "blob\n" ? answer.subarray(5, -1) : Buffer.alloc(0);
}
