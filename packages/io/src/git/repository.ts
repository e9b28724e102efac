import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isDirectory, isFile, statOf } from "../files/read.ts";
import { git, gitComplaint, tryGit } from "./run.ts";

export interface Checkout {
  readonly top: string;
  /** The way from `top` down to the root: empty, or ending in a slash. */
  readonly prefix: string;
  readonly indexFile: string;
  readonly objectsDir: string;
}

/** The worktrees that were asked for by their top folder, which stay as they are while its `.git` file does. */
const known = new Map<string, Checkout>();

/** The commit that is checked out; `undefined` outside git and before the first commit. */
export function headOf(root: string): Promise<string | undefined> {
  return tryGit(root, ["rev-parse", "--verify", "--quiet", "HEAD^{commit}"]);
}

/** @public */
export function headOfBranch(cwd: string, branch: string): Promise<string | undefined> {
  return tryGit(cwd, ["rev-parse", "--verify", "--quiet", `refs/heads/${branch}`]);
}

/** Empty on a detached HEAD, and `undefined` outside git. */
export function currentBranch(cwd: string): Promise<string | undefined> {
  return tryGit(cwd, ["branch", "--show-current"]);
}

export async function isAncestor(cwd: string, commit: string, of: string): Promise<boolean> {
  return (await tryGit(cwd, ["merge-base", "--is-ancestor", commit, of])) !== undefined;
}

/** The nearest folder at or above `cwd` with a `.git` or a `.dwp`, else `cwd`. `~/.dwp` holds the user's settings and marks nothing. */
export function findRepositoryRoot(cwd: string): string {
  const home = resolve(homedir());
  return (
    ancestorsOf(cwd).find((dir) => hasGit(dir) || (dir !== home && isDirectory(join(dir, ".dwp")))) ??
    resolve(cwd)
  );
}

export function hasGit(dir: string): boolean {
  return existsSync(join(dir, ".git"));
}

/** The checkout that tracks `root`. A repository that git cannot read is a refusal, not "outside git". */
export async function checkoutOf(root: string): Promise<Checkout | undefined> {
  const dotGit = statOf(join(root, ".git"));
  if (dotGit?.isDirectory() && isFile(join(root, ".git/HEAD")))
    return plainCheckout(realpathSync.native(root));
  if (!dotGit?.isFile()) return askGit(root);
  const identity = `${resolve(root)} ${dotGit.ino} ${dotGit.ctimeMs}`;
  const checkout = known.get(identity) ?? (await askGit(root));
  if (checkout?.prefix === "") known.set(identity, checkout);
  return checkout;
}

/** The usual case, for which starting git would only cost time. */
function plainCheckout(top: string): Checkout {
  return { top, prefix: "", indexFile: join(top, ".git/index"), objectsDir: join(top, ".git/objects") };
}

async function askGit(root: string): Promise<Checkout | undefined> {
  if (!ancestorsOf(root).some(hasGit)) return undefined;
  let answer: string;
  try {
    answer = await git(root, [
      "rev-parse",
      "--show-toplevel",
      "--show-prefix",
      "--git-path",
      "index",
      "--git-path",
      "objects",
    ]);
  } catch (error) {
    if (/not a git repository \(or any/.test(gitComplaint(error))) return undefined;
    throw error;
  }
  const [top = "", prefix = "", index = "", objects = ""] = answer.split("\n");
  // An outer repository that ignores the root, such as one for dotfiles, would see none of its changes.
  if (
    prefix !== "" &&
    (await tryGit(top, ["check-ignore", "--quiet", "--", `./${prefix.slice(0, -1)}`])) !== undefined
  )
    return undefined;
  const here = join(top, prefix);
  return { top, prefix, indexFile: resolve(here, index), objectsDir: resolve(here, objects) };
}

/** Whether a path from the top of the checkout lies in the plan records of the root or of the top. */
export function isPlanRecord(path: string, prefix: string): boolean {
  return `${path}/`.startsWith(".dwp/") || `${path}/`.startsWith(`${prefix}.dwp/`);
}

function ancestorsOf(path: string): string[] {
  const dir = resolve(path);
  return dirname(dir) === dir ? [dir] : [dir, ...ancestorsOf(dirname(dir))];
}
