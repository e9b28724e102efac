import { diffWordsWithSpace } from "diff";
import type { Change, ChangedFile, Hunk } from "../model/report.ts";
import { CHANGE_TITLES } from "../model/story.ts";
import { amount, shortened } from "../model/wording.ts";
import { type Content, type Markup, markup } from "./markup.ts";
import { code, fold, tag } from "./parts.ts";

/** A longer file starts folded, and so do all of a change with more files. */
const MAX_OPEN = { lines: 400, files: 30 };
/** The browser lays out only the blocks that are in sight. */
const BLOCK_LINES = 100;
const LINE_SHOWN = 1000;
/** With more edits than this, a line was rewritten, and marking its words would only add noise. */
const MAX_WORD_EDITS = 12;
/** Marking words is most of the cost of a diff, and nobody reads a longer file word by word. */
const MAX_MARKED_LINES = 2000;
const CLASSES: Readonly<Record<string, string>> = { "+": "add", "-": "del", " ": "same" };

export function diff({ kind, from, to, files }: Change, task: string): Markup {
  const isFew = files.length <= MAX_OPEN.files;
  const command = `git diff ${[from, to].map((name) => name.replace(/^(\w{12})\w+/, "$1")).join(" ")}`;
  return markup`<p class="aside">${CHANGE_TITLES[kind]}: ${code(command)}</p>
<div class="diff">${files.map((file) => fileFold(file, task, isFew))}</div>`;
}

export function lineCounts({ added, removed }: { added: number; removed: number }): Markup {
  return markup`<span class="counts"><span class="good">+${amount(added)}</span> <span class="bad">−${amount(removed)}</span></span>`;
}

function fileFold(
  { path, renamed_from, status, lines, hunks }: ChangedFile,
  task: string,
  isFew: boolean,
): Markup {
  const summary = markup`<span class="title">${renamed_from !== null && `${renamed_from} → `}<b>${path}</b></span>
${status !== "changed" && tag(status === "added" ? "good" : "bad", status)}${lines ? lineCounts(lines) : tag("quiet", "binary")}`;
  if (!lines || hunks?.length === 0) return markup`<div class="line">${summary}</div>`;
  if (!hunks)
    return fold(
      summary,
      markup`<p class="aside">Too long for this page: ${code(`dwp show ${task} --diff`)}</p>`,
    );
  const size = lines.added + lines.removed;
  return fold(
    summary,
    hunks.map((one) => hunk(one, size <= MAX_MARKED_LINES)),
    isFew && size <= MAX_OPEN.lines,
  );
}

function hunk({ old_start, new_start, text }: Hunk, marksWords: boolean): Markup {
  const lines = text.split("\n").map((line) => shortened(line, LINE_SHOWN));
  const partners = partnersOf(marksWords ? lines : []);
  let [old, now] = [old_start, new_start];
  const rows = lines.map((line, at) => {
    const kind = CLASSES[line.charAt(0)];
    const number = kind && (kind === "del" ? old : now);
    if (kind === "same" || kind === "del") old += 1;
    if (kind === "same" || kind === "add") now += 1;
    return markup`<div class="${kind ?? "note"}" data-line="${number}">${marked(line, partners.get(at))}</div>`;
  });
  const blocks = Array.from({ length: Math.ceil(rows.length / BLOCK_LINES) }, (_, at) => {
    const block = rows.slice(at * BLOCK_LINES, (at + 1) * BLOCK_LINES);
    return markup`<div${block.length === BLOCK_LINES && markup` class="block"`}>${block}</div>`;
  });
  return markup`<div class="hunk">${blocks}</div>`;
}

/** By index: the line that each one replaces or is replaced by, where as many were added as removed. */
function partnersOf(lines: readonly string[]): Map<number, string> {
  const partners = new Map<number, string>();
  const signs = lines.map((line) => line.charAt(0) || " ").join("");
  for (const { 1: removed = "", 2: added = "", index } of signs.matchAll(/(-+)(\+*)/g)) {
    if (removed.length !== added.length) continue;
    for (let at = index; at < index + removed.length; at++)
      partners.set(at, lines[at + removed.length] ?? "").set(at + removed.length, lines[at] ?? "");
  }
  return partners;
}

/** Marks the words that the line's partner lacks. */
function marked(line: string, partner: string | undefined): Content {
  if (partner === undefined) return line;
  const parts = diffWordsWithSpace(partner.slice(1), line.slice(1), { maxEditLength: MAX_WORD_EDITS });
  if (!parts?.some(({ added, removed, value }) => !added && !removed && value.trim())) return line;
  return [
    line.charAt(0),
    parts.map(({ added, removed, value }) => (added ? markup`<mark>${value}</mark>` : !removed && value)),
  ];
}
