/* The lines of each change, as far as a reader can use them. */
import { tryGit } from "@dwp/io/git";
import { parsePatch } from "diff";
import type { Change, ChangedFile, Hunk } from "../model/report.ts";
import type { Changes } from "./changes.ts";

/** In changed lines. A file with more than this was generated, and must not crowd out those written by hand. */
const MOST_IN_A_FILE = 12_000;
const MOST_IN_ALL = 30_000;
/** Far more than is shown, so that a secret which straddles the cut is still seen whole. */
const LINE_KEPT = 8000;
const GITS_AT_ONCE = 8;

/** Reads the diffs of the `wanted` tasks, or of all, until they would make a page too long. */
export async function withDiffs(
  root: string,
  changes: Changes,
  wanted?: readonly string[],
): Promise<Changes> {
  const chosen: Change[] = [];
  let room = MOST_IN_ALL;
  for (const change of (wanted ?? [...changes.keys()]).flatMap((task) => changes.get(task) ?? [])) {
    const size = change.files.reduce((sum, file) => sum + (isTooLong(file) ? 0 : sizeOf(file)), 0);
    if (size > room) continue;
    room -= size;
    chosen.push(change);
  }
  const read = new Map<Change, Change>();
  for (let at = 0; at < chosen.length; at += GITS_AT_ONCE)
    await Promise.all(
      chosen.slice(at, at + GITS_AT_ONCE).map(async (one) => read.set(one, await withHunks(root, one))),
    );
  return new Map([...changes].map(([task, all]) => [task, all.map((one) => read.get(one) ?? one)]));
}

/** Plumbing, so that no setting of the person's changes it or runs a program. */
export function patchOf(
  root: string,
  { from, to }: Change,
  without: readonly string[] = [],
): Promise<string | undefined> {
  const paths = [":/", ...without.map((path) => `:(top,exclude,literal)${path}`)];
  return tryGit(root, [
    "-c",
    "core.quotePath=false",
    "diff-tree",
    "-p",
    "-M",
    "--end-of-options",
    from,
    to,
    "--",
    ...paths,
  ]);
}

async function withHunks(root: string, change: Change): Promise<Change> {
  const without = change.files
    .filter(isTooLong)
    .flatMap(({ path, renamed_from }) => [path, renamed_from ?? path]);
  const hunks = new Map<string, Hunk[]>();
  for (const file of parsePatch(`${(await patchOf(root, change, without)) ?? ""}\n`)) {
    const path = (file.isDelete ? file.oldFileName : file.newFileName)?.slice("b/".length) ?? "";
    const found = file.hunks.map(({ oldStart, newStart, lines }) => ({
      old_start: oldStart,
      new_start: newStart,
      text: lines.map((line) => line.slice(0, LINE_KEPT).replace(/\r$/, "")).join("\n"),
    }));
    // A file that became a link is listed twice.
    hunks.set(path, [...(hunks.get(path) ?? []), ...found]);
  }
  return { ...change, files: change.files.map((file) => ({ ...file, hunks: hunks.get(file.path) ?? null })) };
}

const sizeOf = ({ lines }: ChangedFile): number => (lines ? lines.added + lines.removed : 0);
const isTooLong = (file: ChangedFile): boolean => sizeOf(file) > MOST_IN_A_FILE;
