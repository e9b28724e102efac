/* Copies that point at their new place. A virtualenv, a script's shim or a build cache holds the path that it was made at. */
import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { setImmediate as yieldToHeartbeat } from "node:timers/promises";
import { explained, isAbsence } from "@dwp/io";
import { childrenOf, rawOf, textOf } from "../git/names.ts";

/** What was at `from` is now at `to`. */
export type Move = readonly [from: string, to: string];

const LARGEST_TEXT_BYTES = 1024 ** 2;

/** Copies a file or a folder, and keeps what is there already. All paths are raw and absolute. */
export async function copyMoved(from: string, to: string, moves: readonly Move[]): Promise<void> {
  const rawMoves = moves.map(([old, now]): Move => [rawOf(old), rawOf(now)]);
  const real = unlessGone(() => realpathSync(bytesOf(from), "latin1"));
  const pending: Move[] = real === undefined ? [] : [[real, to]];
  explained("write", textOf(to), () => mkdirSync(bytesOf(dirname(to)), { recursive: true }));
  for (let count = 1, next = pending.pop(); next; next = pending.pop(), count++) {
    const entry = next;
    for (const child of explained("write", textOf(entry[1]), () =>
      unlessGone(() => copyEntry(entry, rawMoves)),
    ) ?? [])
      pending.push(child);
    if (count % 200 === 0) await yieldToHeartbeat();
  }
}

/** Gives what a folder holds, to be copied next. */
function copyEntry([from, to]: Move, moves: readonly Move[]): Move[] {
  const [source, target] = [bytesOf(from), bytesOf(to)];
  const stats = lstatSync(source);
  const existing = lstatSync(target, { throwIfNoEntry: false });
  if (existing && !(existing.isDirectory() && stats.isDirectory())) return [];
  if (stats.isDirectory()) {
    mkdirSync(target, { recursive: true });
    // A `.git` file would make the copy a second checkout of one of the person's worktrees.
    const children = childrenOf("", from).filter((child) => child.name !== ".git" || child.isDirectory());
    return children.map(({ name }) => [`${from}/${name}`, `${to}/${name}`]);
  }
  if (stats.isSymbolicLink()) symlinkSync(bytesOf(linkTarget(from, moves)), target);
  if (!stats.isFile()) return [];

  const text = stats.size <= LARGEST_TEXT_BYTES ? readFileSync(source, "latin1") : "";
  const repointed = text.includes("\0") ? text : moved(text, moves);
  if (repointed === text) copyFileSync(source, target, constants.COPYFILE_FICLONE);
  else writeFileSync(target, repointed, { encoding: "latin1", mode: stats.mode });
  // With its old time, a build's output is older than the sources beside it, and is not taken for up to date.
  utimesSync(target, stats.atime, stats.mtime);
  return [];
}

function linkTarget(link: string, moves: readonly Move[]): string {
  const target = readlinkSync(bytesOf(link), "latin1");
  const place = resolve(dirname(link), target);
  const isAlongside = moves.some(([from]) =>
    [link, place].every((path) => `${path}/`.startsWith(`${from}/`)),
  );
  return !isAbsolute(target) && isAlongside ? target : moved(place, moves);
}

/** The first move that fits wins, and `/a/repo` does not fit `/a/repo-two`. */
function moved(text: string, moves: readonly Move[]): string {
  if (!moves.some(([from]) => text.includes(from))) return text;
  const places = moves.map(([from]) => from.replace(/[^\w/]/g, "\\$&")).join("|");
  const destinations = new Map(moves);
  return text.replace(
    new RegExp(`(?<![\\w.-])(?:${places})(?![\\w.-])`, "g"),
    (from) => destinations.get(from) ?? from,
  );
}

const bytesOf = (raw: string): Buffer => Buffer.from(raw, "latin1");

/** The person goes on working while we copy. */
function unlessGone<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}
