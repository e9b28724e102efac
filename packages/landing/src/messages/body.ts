/* Prose for the body of a commit. It does no I/O. */

const WIDTH = 72;
const MOST_LINES = 20;

/** Whole paragraphs and items, wrapped, as many as fit a screen. Markdown's headings and code are left out. */
export function bodyOf(markdown: string): string {
  const blocks = markdown
    .replace(/\r\n?/g, "\n")
    .replace(/^ *(```|~~~)[\s\S]*?(^ *\1.*$|$(?![\s\S]))/gm, "")
    .replace(/^ *(#+ |\|).*$/gm, "")
    .replace(/\*\*(?=\w|`)([^*\n]+)\*\*/g, "$1")
    .split(/\n\s*\n|\n(?= *(?:[-*]|\d+\.) )/)
    .map((block) => block.replace(/[\s\p{Cc}]+/gu, " ").trim())
    .filter(Boolean);
  const lines: string[] = [];
  let wasItem = false;
  for (const block of blocks) {
    const isItem = /^([-*]|\d+\.) /.test(block);
    const gap = lines.length === 0 || (isItem && wasItem) ? [] : [""];
    const more = [...gap, ...wrapped(block, isItem ? "  " : "")];
    if (lines.length > 0 && lines.length + more.length > MOST_LINES) break;
    lines.push(...more);
    wasItem = isItem;
  }
  return lines.slice(0, MOST_LINES).join("\n");
}

export function wrapped(text: string, indent = ""): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const last = lines.at(-1);
    if (last === undefined) lines.push(word);
    else if (last.length + 1 + word.length > WIDTH) lines.push(indent + word);
    else lines[lines.length - 1] = `${last} ${word}`;
  }
  return lines;
}
