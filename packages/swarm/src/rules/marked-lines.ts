/** Models put emphasis, a heading's `#` or a list's bullet before a line that they were asked to write. */
const MARKDOWN_LEAD_IN = /^(?:[*_`# \t]|- |\d+\. )*/;

/** Matches a line of an agent's message that begins with `pattern`, whatever Markdown stands before that. */
export function markedLine(pattern: RegExp): RegExp {
  return new RegExp(MARKDOWN_LEAD_IN.source + pattern.source, pattern.flags);
}
