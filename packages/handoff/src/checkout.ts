import { lstatSync, readlinkSync, type Stats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { hashFile, isDirectory } from "@dwp/io";
import { currentBranch, git, headOf, isAncestor } from "@dwp/io/git";
import { snapshotTree } from "@dwp/io/internal";
import { byCodePoint, Refusal, sha256 } from "@dwp/wire";
import type { Packet } from "./packet.ts";

export type CheckoutFacts = Pick<Packet, "repo" | "checkout" | "branch" | "head" | "pushed" | "dirty">;

/** By uncommitted path: a digest of what is there. */
export type Contents = Readonly<Record<string, string>>;

/** What a packet says of the git checkout around `cwd`. */
export async function checkoutFacts(cwd: string): Promise<CheckoutFacts> {
  const head = await headOf(cwd);
  if (head === undefined) {
    throw new Refusal({
      code: "not_a_repository",
      message: `${cwd} is not in a git checkout with a commit.`,
      next: "Run this in the checkout that is being handed off.",
    });
  }
  const [places, branch, pushed, status] = await Promise.all([
    git(cwd, ["rev-parse", "--show-toplevel", "--git-common-dir"]),
    currentBranch(cwd),
    isAncestor(cwd, "HEAD", "@{upstream}"),
    git(cwd, ["--no-optional-locks", "status", "--porcelain", "-z", "--untracked-files=all"]),
  ]);
  const [checkout = "", commonDir = ""] = places.split("\n");
  const gitDir = resolve(cwd, commonDir);
  return {
    repo: basename(gitDir) === ".git" ? basename(dirname(gitDir)) : basename(gitDir, ".git"),
    checkout,
    branch: branch || "HEAD",
    head,
    pushed,
    dirty: dirtyPaths(status),
  };
}

export async function contentsOf({ checkout, dirty }: CheckoutFacts): Promise<Contents> {
  const entries = [];
  for (const path of dirty) entries.push([path, await contentAt(join(checkout, path))]);
  return Object.fromEntries(entries);
}

function dirtyPaths(status: string): string[] {
  // A rename or copy is followed by its source, which is left out.
  const records = status.matchAll(/(?:[RC].|.[RC]) ([^\0]+)\0[^\0]+\0|.. ([^\0]+)\0/g);
  const paths = Array.from(records, ([, moved, other]) => (moved ?? other) as string);
  return [...new Set(paths)].filter((path) => !`${path}/`.startsWith(".dwp/")).sort(byCodePoint);
}

async function contentAt(path: string): Promise<string> {
  const stats = entryAt(path);
  if (stats?.isSymbolicLink()) return `link:${sha256(readlinkSync(path))}`;
  if (stats?.isDirectory()) return `folder:${await snapshotTree(path)}`;
  return stats?.isFile() ? `${stats.mode & 0o100 ? "program" : "file"}:${hashFile(path)}` : "absent";
}

/** A deleted file's folder may have become a file. */
function entryAt(path: string): Stats | undefined {
  return isDirectory(dirname(path)) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
}
