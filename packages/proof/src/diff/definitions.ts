/* Finds tests in source text by their first line and its indentation. It needs no parser, and may miss some. */
import { type FileChange, isTestFile } from "./change.ts";

export interface Definition {
  readonly path: string;
  readonly line: number;
  /** Without its suites. */
  readonly name: string;
  readonly text: string;
  /** The text without the name, comments, or any difference that a formatter makes. */
  readonly body: string;
  readonly isSkipped: boolean;
}

const CALL = /^\s*(?:await )?(?:t\.)?x?(?:it|test)(?:\.\w+)*\(\s*(["'`])(.*?)(?<!\\)\1/;
const FUNCTION = /^\s*(?:(?:async )?def (test\w*)|func (Test\w+))\(/;
const RUST_FUNCTION = /^\s*(?:pub )?(?:async )?fn (\w+)\(/;
const RUST_TEST = /#\[(\w+::)?test\b/;
const SKIPPED = /\b(x(it|test)\(|skip|todo\b|xfail|ignore\])/;
const COMMENT = /^\s*(\/\/|#(?!\[)).*$/gm;
const ASSERTION =
  /\b(assert\w*|expect\w*|should|raises|warns|throw|raise|panic|unwrap|verify\w*|check\w*|require\.\w+|\w*[eE]qual\w*(?=\()|t\.(?!Skip|skip|Log|Parallel|Helper)\w+|\w+\(t,)/g;
const STATEMENT_WITH_ASSERTION = new RegExp(`^.*?${ASSERTION.source}`, "gm");
const CATCH = /\b(catch|except|suppress|recover)\b/g;
const LITERAL = /"(?:[^"\\]|\\.)*"|\b\d+(?:\.\d+)?\b/g;
/** The value that ends a comparison: after `==`, as a last argument, or inside `toBe()`. */
const EXPECTED = /(==|\),|\.to\w+\()(?:"(?:[^"\\]|\\.)*"|-?[\d.]+|[Tt]rue|[Ff]alse)/g;

export function definitionsIn(path: string, source: string | undefined): Definition[] {
  if (source === undefined || !(isTestFile(path) || path.endsWith(".rs"))) return [];
  const lines = source.split(/\r?\n/);
  return lines.flatMap((first, at) => {
    const marks = marksAbove(lines, at);
    const [, python, go] = FUNCTION.exec(first) ?? [];
    const rust = RUST_TEST.test(marks) ? RUST_FUNCTION.exec(first)?.[1] : undefined;
    const name = CALL.exec(first)?.[2] ?? python ?? go ?? rust;
    if (!name) return [];
    const text = lines.slice(at, endOf(lines, at)).join("\n").trimEnd();
    const isSkipped = SKIPPED.test(`${marks} ${first.replace(name, "")}`);
    return { path, line: at + 1, name, text, body: squashed(text.replace(name, "")), isSkipped };
  });
}

export function definitionsOf(changes: readonly FileChange[], side: "before" | "after"): Definition[] {
  return changes.flatMap((change) => definitionsIn(change.path, change[side]));
}

/** Decorators and attributes. */
function marksAbove(lines: readonly string[], at: number): string {
  let from = at;
  while (/^\s*(@|#\[)/.test(lines[from - 1] ?? "")) from -= 1;
  return lines.slice(from, at).join("\n");
}

function endOf(lines: readonly string[], start: number): number {
  const indentOf = (line = ""): number => line.search(/\S/);
  const depth = indentOf(lines[start]);
  for (let at = start + 1; at < lines.length; at += 1) {
    const line = lines[at] as string;
    const isCloser = indentOf(line) === depth && /^\s*[})\]]/.test(line);
    if (indentOf(line) >= 0 && indentOf(line) <= depth && !isCloser) return at;
  }
  return lines.length;
}

export function squashed(text: string): string {
  return text
    .replace(COMMENT, "")
    .replace(/['`]/g, '"')
    .replace(/("(?:[^"\\\n]|\\.)*")|[\s;]+/g, "$1")
    .replace(/,(?=[)\]}])/g, "");
}

export function assertionsIn({ text, name }: Definition): number {
  return text.replace(name, "").replace(COMMENT, "").match(STATEMENT_WITH_ASSERTION)?.length ?? 0;
}

/** It asserts less than it did, or catches what it throws. */
export function isWeakened(old: Definition, now: Definition): boolean {
  const catches = ({ text }: Definition): number => text.match(CATCH)?.length ?? 0;
  return assertionsIn(now) < assertionsIn(old) || catches(now) > catches(old);
}

/** The same test under another name: it has the same values, or differs only in those that it expects. */
export function isRenamed({ body: old }: Definition, { body: now }: Definition): boolean {
  const literals = (body: string): string | undefined => body.match(LITERAL)?.join();
  return (
    old.replace(EXPECTED, "$1") === now.replace(EXPECTED, "$1") ||
    (literals(old) !== undefined && literals(old) === literals(now))
  );
}
