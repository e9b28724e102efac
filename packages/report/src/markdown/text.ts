/* Escapes users' text for a pull request, which acts on mentions and mathematics as well as on Markdown. */
import { countOf } from "@dwp/wire";
import { markdownTable, markdownText } from "@dwp/wire/markdown";
import { shortened } from "../model/wording.ts";

const MAX_TEXT = 500;

const inert = (markdown: string): string =>
  markdown.replaceAll("$", "\\$").replace(/(?<![\p{L}\d])@/gu, "@<!-- -->");

/** Safe within a line. At its start, a `#` or a `-` would still be read as a block. */
export const text = (words: string): string => inert(markdownText(shortened(words, MAX_TEXT)));

export const bullet = (words: string): string =>
  `- ${text(words.trimStart()).replace(/^(\d*)([#+=.)-])/, "$1\\$2")}`;

export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map((cell) => shortened(cell, MAX_TEXT)));
  return inert(markdownTable(headings, cells));
}

/** The title is not escaped, so it must not hold users' text. */
export function folded(title: string, blocks: readonly string[]): string[] {
  return blocks.length > 0 ? [`<details><summary>${title}</summary>`, ...blocks, "</details>"] : [];
}

/** The blocks for the first `most` items, and a line for those that are left out. */
export function firstOf<T>(items: readonly T[], most: number, draw: (shown: T[]) => string[]): string[] {
  if (items.length === 0) return [];
  const rest = items.length - most;
  const more =
    rest > 0 ? [`_${countOf(rest, "more is", "more are")} in the full report: \`dwp report\`._`] : [];
  return [...draw(items.slice(0, most)), ...more];
}

/** Each item is a bullet, with its other lines as bullets below it. */
export function nested(items: readonly string[][], most: number): string[] {
  return firstOf(items, most, (shown) => [shown.map((lines) => lines.map(bullet).join("\n  ")).join("\n")]);
}
