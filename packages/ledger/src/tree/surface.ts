/* Outside git, a tree is a list of file digests, kept in the plan under its own digest. */

import { lstatSync, readlinkSync } from "node:fs";
import { join, posix } from "node:path";
import { hashFile, isFile, listDir, literalBase, pathMatcher, readJsonFile, writeAtomic } from "@dwp/io";
import type { ChangedPath } from "@dwp/io/git";
import { digestOf, prettyJson } from "@dwp/wire";
import { lazyGuard } from "@dwp/wire/schema";
import * as z from "zod/mini";
import type { Plan } from "../plans/open.ts";

const PREFIX = "surface-";
const SKIPPED = new Set([".git", ".dwp", "__pycache__"]);

const isListing = lazyGuard(() => z.object({ files: z.record(z.string(), z.string()) }));

export function isSurfaceId(tree: string): boolean {
  return tree.startsWith(PREFIX);
}

export function snapshotSurface(plan: Plan, patterns: readonly string[], exclude: readonly string[]): string {
  const [isIncluded, isExcluded] = [pathMatcher([...patterns]), pathMatcher([...exclude])];
  const files = new Map<string, string>();
  const visit = (path: string): void => {
    const absolute = join(plan.root, path);
    const stats = lstatSync(absolute, { throwIfNoEntry: false });
    if (!stats || SKIPPED.has(posix.basename(path)) || isExcluded(path)) return;
    if (stats.isDirectory()) for (const name of listDir(absolute)) visit(posix.join(path, name));
    else if (stats.isSymbolicLink() && isIncluded(path)) files.set(path, `link:${readlinkSync(absolute)}`);
    else if (stats.isFile() && isIncluded(path)) files.set(path, hashFile(absolute));
  };
  const starts = new Set(patterns.map((pattern) => literalBase(pattern) || "."));
  for (const start of starts) if (!/^(\/|\.\.(\/|$))/.test(start)) visit(start);

  const listing = { schema: "dwp/surface/v1", files: Object.fromEntries(files) };
  const id = PREFIX + digestOf(listing).slice(0, 32);
  if (!isFile(listingPath(plan, id))) writeAtomic(listingPath(plan, id), prettyJson(listing));
  return id;
}

export function surfaceChanges(plan: Plan, from: string, to: string): ChangedPath[] | undefined {
  const [before, after] = [readListing(plan, from), readListing(plan, to)];
  if (!before || !after) return undefined;
  return [...new Set([...before.keys(), ...after.keys()])].sort().flatMap((path): ChangedPath[] => {
    if (before.get(path) === after.get(path)) return [];
    if (!before.has(path)) return [{ path, change: "added" }];
    return [{ path, change: after.has(path) ? "modified" : "deleted" }];
  });
}

function listingPath({ dir }: Plan, id: string): string {
  return join(dir, "trees", `${id}.json`);
}

function readListing(plan: Plan, id: string): Map<string, string> | undefined {
  if (!isFile(listingPath(plan, id))) return undefined;
  const { value } = readJsonFile(listingPath(plan, id));
  return isListing(value) ? new Map(Object.entries(value.files)) : undefined;
}
