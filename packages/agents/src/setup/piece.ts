import { Refusal } from "@dwp/wire";

/** dwp's part of one file. Both edits are pure, and change nothing when repeated. A missing file is "". */
export interface Piece {
  /** From the repository's root. */
  readonly path: string;
  /** What the part is, for the person. */
  readonly holds: string;
  add(text: string): string;
  remove(text: string): string;
  /** What the person should know about something of theirs that dwp leaves in place of its own. */
  remarks?(text: string): string[];
}

export const MARK = "Written by dwp init";

/** A file that is dwp's alone, as long as it carries the mark. */
export function wholeFile(path: string, holds: string, content: string): Piece {
  const isTheirs = (text: string): boolean => text.trim() !== "" && !text.includes(MARK);
  return {
    path,
    holds,
    add: (text) => (isTheirs(text) ? text : content),
    remove: (text) => (text.includes(MARK) ? "" : text),
    remarks: (text) => (isTheirs(text) ? [`${path} is your own, and was left as it is.`] : []),
  };
}

export function withLines(text: string, lines: string): string {
  return `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}${lines}`;
}

export function unmergeable(path: string, problem: string): Refusal {
  return new Refusal({
    code: "settings_unreadable",
    message: `${path} ${problem}, so nothing was changed.`,
    next: "Correct it or move it away, then run dwp init again.",
  });
}
