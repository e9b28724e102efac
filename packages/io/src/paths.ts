import { posix } from "node:path";
import { loadPicomatch } from "../lazy/picomatch.cjs";

const GLOB_SYNTAX = /[*?[\]{}()]/;
const ROUTE_FOLDER = /(?<=^|\/)(?:\([^()|/]*\)|\[+\.{3}[\w-]+\]+)/g;

/** Whether a relative path is, or lies below, one of these files, folders or globs. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  const cleaned = patterns.filter((pattern) => pattern !== "").map((pattern) => clean(folded(pattern)));
  const globs = cleaned.filter(isGlob).map(globMatcher);
  const literals = new Set(cleaned);
  return (given) => {
    const path = clean(folded(given));
    const names = path.split("/");
    const places = [".", ...names.map((_, at) => names.slice(0, at + 1).join("/"))];
    return (
      places.some((place) => literals.has(place) && contains(place, path)) ||
      globs.some((matches) => matches(path))
    );
  };
}

/** Whether some path could belong to both surfaces. When in doubt, true. */
export function surfacesOverlap(a: readonly string[], b: readonly string[]): boolean {
  const split = (pattern: string): string[] => segmentsOf(folded(pattern));
  return a.some((left) => b.some((right) => patternsOverlap(split(left), split(right))));
}

/** The folders of a pattern that come before its first glob. */
export function literalBase(pattern: string): string {
  const segments = segmentsOf(pattern);
  const firstGlob = segments.findIndex(isGlob);
  return (firstGlob < 0 ? segments : segments.slice(0, firstGlob)).join("/");
}

/** On macOS, names that differ only in letter case or in Unicode form are one file. */
function folded(path: string): string {
  return process.platform === "darwin" ? path.normalize("NFC").toLowerCase() : path;
}

function clean(path: string): string {
  return posix.normalize(path).replace(/(.)\/$/, "$1");
}

function segmentsOf(pattern: string): string[] {
  return clean(pattern)
    .split("/")
    .filter((segment) => segment !== ".");
}

function isGlob(pattern: string): boolean {
  return GLOB_SYNTAX.test(pattern);
}

function contains(folder: string, path: string): boolean {
  if (folder === ".") return !`${path}/`.startsWith("../") && !path.startsWith("/");
  return `${path}/`.startsWith(`${folder}/`);
}

function globMatcher(glob: string): (path: string) => boolean {
  // Web frameworks name folders `(shop)` and `[...slug]`, where picomatch would read a group or a class.
  const literalFolders = glob.replace(ROUTE_FOLDER, (folder) => folder.replace(/[()[\].]/g, "\\$&"));
  const matches = loadPicomatch()(literalFolders, { dot: true, nonegate: true });
  const matchesOrIsBelow = (path: string): boolean =>
    matches(path) || (path.includes("/") && matchesOrIsBelow(path.slice(0, path.lastIndexOf("/"))));
  return matchesOrIsBelow;
}

/** A pattern covers all below it, so two overlap unless they part ways before the shorter one ends. */
function patternsOverlap(
  [left, ...moreLeft]: readonly string[],
  [right, ...moreRight]: readonly string[],
): boolean {
  if (left === undefined || right === undefined || spansFolders(left) || spansFolders(right)) return true;
  return namesOverlap(left, right) && patternsOverlap(moreLeft, moreRight);
}

/** `**`, or the first half of a brace or group that holds a slash. */
function spansFolders(segment: string): boolean {
  return segment.includes("**") || segment.split(/[{(]/).length !== segment.split(/[})]/).length;
}

function namesOverlap(left: string, right: string): boolean {
  if (!isGlob(left)) return pathMatcher([right])(left);
  if (!isGlob(right)) return pathMatcher([left])(right);
  const [[leftStart, leftEnd], [rightStart, rightEnd]] = [fixedEnds(left), fixedEnds(right)];
  return (
    (leftStart.startsWith(rightStart) || rightStart.startsWith(leftStart)) &&
    (leftEnd.endsWith(rightEnd) || rightEnd.endsWith(leftEnd))
  );
}

function fixedEnds(glob: string): [start: string, end: string] {
  const parts = glob.split(/[*?[\]{}()!+@\\]/);
  return [parts[0] ?? "", parts.at(-1) ?? ""];
}
