/* What an agent has done with its workspace's own `.git`. It may have broken it, so nothing here has to succeed. */
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDirectory, isFile, listDir } from "@dwp/io";
import { tryGit } from "@dwp/io/git";
import { asOwnRepository } from "../git/private-repository.ts";
import type { Workspace } from "../workspace.ts";

/** Negates the commits that the person's repository has. */
export const NOT_THEIRS = ["--not", "--alternate-refs"];

export function askOwnGit(
  folder: string,
  args: readonly string[],
  input?: string,
): Promise<string | undefined> {
  return tryGit(folder, [...asOwnRepository(folder), ...args], { input });
}

/** Every commit needs an object, so most workspaces can be cleared without starting git. */
export function mayHoldCommits(folder: string): boolean {
  const objects = join(folder, ".git/objects");
  return listDir(objects).some((name) => name !== "info" && listDir(join(objects, name)).length > 0);
}

/**
 * An agent that ends on another branch, such as `main`, has left its work behind, and the files on disk are not its
 * own. This takes it back to its branch, with what it changed over there.
 */
export async function returnToBranch({ path }: Workspace, branch: string): Promise<void> {
  const [gitDir, ref] = [join(path, ".git"), `refs/heads/${branch}`];
  if (!isDirectory(gitDir)) return;
  // A git that is killed with its agent leaves these, and the next agent could not commit.
  for (const name of ["index", "HEAD", "packed-refs", ref])
    rmSync(join(gitDir, `${name}.lock`), { force: true });
  const head = join(gitDir, "HEAD");
  if (!isFile(head) || readFileSync(head, "utf8") === `ref: ${ref}\n`) return;
  const tips = (await askOwnGit(path, ["rev-parse", "HEAD", ref]))?.split("\n");
  const own = await askOwnGit(path, ["rev-list", "--boundary", "--topo-order", "HEAD", ...NOT_THEIRS, ref]);
  // The commit on which it built over there.
  const ground = own === "" ? tips?.[0] : /^-(\w+)/m.exec(own ?? "")?.[1];
  if (tips === undefined || ground === undefined || ground === tips[1]) return;
  const steps = [
    ["checkout", "--quiet", "--detach"],
    ["reset", "--quiet", ground, "--"],
    ["checkout", "--quiet", "--merge", "--no-recurse-submodules", branch, "--"],
  ];
  for (const step of steps) if ((await askOwnGit(path, step)) === undefined) return;
}

/** The newest commit of `onto` that the agent has merged, or is merging. */
export function mergedFrom({ path }: Workspace, onto: string): Promise<string | undefined> {
  const heads = isFile(join(path, ".git/MERGE_HEAD")) ? ["HEAD", "MERGE_HEAD"] : ["HEAD"];
  return askOwnGit(path, ["merge-base", onto, ...heads]);
}

/** Whether it has a stash, or a branch that it is not on, which its next turn may want. */
export async function hasWorkElsewhere({ path }: Workspace): Promise<boolean> {
  return (
    mayHoldCommits(path) && (await askOwnGit(path, ["rev-list", "-1", "--all", ...NOT_THEIRS, "HEAD"])) !== ""
  );
}
