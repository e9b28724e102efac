import { shellWord } from "./words.ts";

/** What every redirection becomes, except one that supplies text. The next word is its target. */
export const REDIRECTION = "<";
/** What a here-document or a here-string becomes. The next word is its text. */
export const HERE_STRING = "<<<";

/** Stands for the output of a substitution, which cannot be known without running it. */
const UNKNOWN_OUTPUT = "$_";
/** Deeper substitutions are read as plain parentheses, so that no input can overflow the stack. */
const MAX_DEPTH = 100;

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t" };
const LITERAL = /\\.|'[^']*'/sy;
const ANSI_C_STRING = /\$'((?:\\.|[^'\\])*)'/sy;
const COMMENT = /(?<=^|[\s;&|(])#[^\n]*/y;
const BACKTICKS = /`((?:\\.|[^`\\])*)`/sy;
const HERE_DOCUMENT = /<<-?[ \t]*((?:\\.|'[^']*'|"[^"]*"|[^\s;&|()<>'"\\])+)/y;
const REDIRECT = /(?:(?<=^|[\s;&|(])\d+)?(?:<<<|&>>?|>>|>\||[<>]&|<>|[<>])/y;

interface Scan {
  readonly source: string;
  at: number;
  /** The flat scripts found so far. */
  readonly scripts: string[];
}

interface HereDocument {
  /** As typed. Any quoting in it turns off substitution in the text. */
  readonly delimiter: string;
  /** The index of the output part that its text fills, once the line has ended. */
  readonly part: number;
}

/**
 * Takes a script apart into flat ones that `simpleCommands` can split: one for each substitution, then the script
 * itself. They hold no comments, and each redirection is an operator and a word.
 */
export function flatScripts(source: string, depth = 0): string[] {
  const scan: Scan = { source, at: 0, scripts: [] };
  readScript(scan, depth, false);
  return scan.scripts;
}

/** Reads to the end of the source or, inside a substitution, to its closing parenthesis. */
function readScript(scan: Scan, depth: number, isSubstitution: boolean): void {
  const parts: string[] = [];
  const waiting: HereDocument[] = [];
  let open = 0;
  while (scan.at < scan.source.length) {
    const delimiter = take(scan, HERE_DOCUMENT)?.[1];
    if (delimiter !== undefined) {
      waiting.push({ delimiter, part: parts.push(" ") - 1 });
      continue;
    }
    const part = readPart(scan, depth);
    if (part === ")" && open === 0 && isSubstitution) break;
    if (part === "(") open += 1;
    if (part === ")") open -= 1;
    parts.push(part);
    if (part !== "\n") continue;
    for (const { delimiter, part } of waiting.splice(0))
      parts[part] = ` ${HERE_STRING} ${shellWord(readHereDocument(scan, delimiter, depth))} `;
  }
  scan.scripts.push(parts.join(""));
}

/** The flat form of the next piece of unquoted text. */
function readPart(scan: Scan, depth: number): string {
  if (take(scan, COMMENT)) return "";
  const escaped = take(scan, ANSI_C_STRING)?.[1];
  if (escaped !== undefined)
    return shellWord(escaped.replace(/\\(.)/gs, (_, letter: string) => ESCAPES[letter] ?? letter));
  const literal = take(scan, LITERAL)?.[0];
  if (literal) return literal;
  if (take(scan, /"/y)) return `"${readExpanded(scan, depth, '"')}"`;
  if (readSubstitution(scan, depth, /[$<>]\(/y)) return UNKNOWN_OUTPUT;
  const redirect = take(scan, REDIRECT)?.[0];
  if (redirect) return ` ${redirect.endsWith(HERE_STRING) ? HERE_STRING : REDIRECTION} `;
  return scan.source.charAt(scan.at++);
}

/** Reads text in which only substitutions are special: up to a closing quote, or else to the end. */
function readExpanded(scan: Scan, depth: number, quote?: string): string {
  let text = "";
  while (scan.at < scan.source.length) {
    const part = readSubstitution(scan, depth, /\$\(/y)
      ? UNKNOWN_OUTPUT
      : (take(scan, /\\./sy)?.[0] ?? scan.source.charAt(scan.at++));
    if (part === quote) break;
    text += part;
  }
  return text;
}

/** Whether a substitution began here. If so, its scripts have been collected. */
function readSubstitution(scan: Scan, depth: number, opening: RegExp): boolean {
  if (depth >= MAX_DEPTH) return false;
  const quoted = take(scan, BACKTICKS)?.[1];
  if (quoted !== undefined) scan.scripts.push(...flatScripts(quoted.replace(/\\([\\`$])/g, "$1"), depth + 1));
  else if (take(scan, opening)) readScript(scan, depth + 1, true);
  else return false;
  return true;
}

/** Without a closing line nothing is consumed, because the `<<` may have been a shift, as in `((n << 2))`. */
function readHereDocument(scan: Scan, delimiter: string, depth: number): string {
  const closing = delimiter.replace(/['"\\]/g, "");
  const lines = scan.source.slice(scan.at).split("\n");
  const count = lines.findIndex((line) => line.trim() === closing);
  if (count < 0) return "";
  scan.at += lines.slice(0, count + 1).join("\n").length;
  const text = lines.slice(0, count).join("\n");
  return closing === delimiter ? readExpanded({ source: text, at: 0, scripts: scan.scripts }, depth) : text;
}

/** Matches a sticky pattern at the scan's position, and moves past the match. */
function take(scan: Scan, pattern: RegExp): RegExpExecArray | null {
  pattern.lastIndex = scan.at;
  const match = pattern.exec(scan.source);
  if (match) scan.at = pattern.lastIndex;
  return match;
}
