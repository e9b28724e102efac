/* Finding the plan in what an agent replied. */

const OPENING = /^( *)(`{3,}|~{3,}) *([\w-]*)[^`]*$/;
const HAS_TASKS = /(^|[{,]\s*)"?tasks"?\s*:/m;

/**
 * The last fenced block that holds a plan, or else the whole reply if that is one. A Markdown parser would end the
 * block at a fence inside its `context`, so only a fence as far left as the opening one closes it. A block that is
 * never closed was cut short, and might pass for a smaller plan: it does not count.
 */
export function planIn(reply: string): string | undefined {
  const lines = reply.split(/\r?\n/);
  const blocks: string[] = [];
  for (let at = 0; at < lines.length; at += 1) {
    const [, indent = "", fence, language = ""] = OPENING.exec(lines[at] ?? "") ?? [];
    if (fence === undefined) continue;
    const closing = new RegExp(`^ {0,${indent.length}}${fence}+\\s*$`);
    const end = lines.findIndex((line, index) => index > at && closing.test(line));
    if (end < 0) return undefined;
    const body = lines
      .slice(at + 1, end)
      .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
    if (/^(ya?ml|json)?$/i.test(language)) blocks.push(`${body.join("\n")}\n`);
    at = end;
  }
  const bare = /^(name|schema):/.test(reply.trim()) ? [`${reply.trim()}\n`] : [];
  return [...blocks, ...bare].findLast((block) => HAS_TASKS.test(block));
}
