/* The lines of each change, as far as a reader can use them. */
import { parsePatch } from "diff";
import type { Change, ChangedFile, Hunk } from "../model/report.ts";
import { diffsOver } from "./ask-git.ts";
import type { Changes } from "./changes.ts";

/** In changed lines. A file with more than this was generated, and must not crowd out those written by hand. */
const MOST_IN_A_FILE = 12_000;
const MOST_IN_ALL = 30_000;
/** Far more than is shown, so that a secret which straddles the cut is still seen whole. */
const LINE_KEPT = 8000;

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
  // Git leaves out the same files for all changes that it is asked about together.
  const hasLongFile = ({ files }: Change): boolean => files.some(isTooLong);
  const groups = [
    chosen.filter((one) => !hasLongFile(one)),
    ...chosen.filter(hasLongFile).map((one) => [one]),
  ];
  for (const group of groups) {
    const without = group
      .flatMap(({ files }) => files.filter(isTooLong))
      .flatMap(({ path, renamed_from }) => [path, renamed_from ?? path]);
    const patches = await diffsOver(root, group, ["--patch"], without);
    for (const [at, change] of group.entries()) read.set(change, withHunks(change, patches[at] ?? ""));
  }
  return new Map([...changes].map(([task, all]) => [task, all.map((one) => read.get(one) ?? one)]));
}

function withHunks(change: Change, patch: string): Change {
  const hunks = new Map<string, Hunk[]>();
  for (const file of parsePatch(`${patch}\n`)) {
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
