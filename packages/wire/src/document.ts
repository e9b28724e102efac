import { parse, type ValueNode } from "@humanwhocodes/momoa";
import { type Json, parseJson } from "./parse-json.ts";
import { Refusal } from "./refusal.ts";

export type FieldPath = readonly (string | number)[];

/** One thing wrong with one field. */
export interface Problem {
  readonly path: FieldPath;
  readonly message: string;
  /** Set where a schema found that the field should not be there, or should. */
  readonly kind?: "unknown_field" | "missing_field";
}

/** Parsed JSON that remembers where it came from, so that a problem can name its line. */
export interface JsonDocument {
  /** A file name, or a flag such as `--json`. */
  readonly source: string;
  readonly text: string;
  readonly value: Json;
}

export function parseDocument(text: string, source: string): JsonDocument | Refusal {
  try {
    return { source, text, value: parseJson(text) };
  } catch (error) {
    if (error instanceof RangeError) {
      return new Refusal({
        code: "limit_exceeded",
        message: `${source} is ${error.message}.`,
        next: "Flatten it and try again.",
      });
    }
    return new Refusal({
      code: "invalid_json",
      message: `${source} is not valid JSON: ${syntaxProblem(text)}.`,
      next: "Correct it and try again.",
    });
  }
}

/** `contract.tasks[0].id` */
export function pathText(root: string, path: FieldPath): string {
  return path.reduce<string>((text, step) => {
    if (typeof step === "number") return `${text}[${step}]`;
    return text === "" ? step : `${text}.${step}`;
  }, root);
}

/** One line a problem: `contract.tasks[0].id: <what is wrong> (draft.json:12)`. */
export function describeProblems(
  root: string,
  problems: readonly Problem[],
  document?: JsonDocument,
): string[] {
  const tree = problems.length > 0 && document ? syntaxTree(document.text) : undefined;
  return problems.map(({ path, message }) => {
    const line = tree ? `:${lineOf(tree, path)}` : "";
    const field = pathText(root, path);
    return `${field === "" ? "" : `${field}: `}${message}${document ? ` (${document.source}${line})` : ""}`;
  });
}

/** Gives the line of any field, from one parse. */
export function lineFinder({ text }: JsonDocument): (path: FieldPath) => number {
  const tree = syntaxTree(text);
  return (path) => (tree ? lineOf(tree, path) : 1);
}

/** By the parser's names for them. */
const PUNCTUATION: Readonly<Record<string, string>> = {
  LBrace: "'{'",
  RBrace: "'}'",
  LBracket: "'['",
  RBracket: "']'",
};

/** What is wrong with a text that is not JSON. */
export function syntaxProblem(text: string): string {
  if (text.trim() === "") return "it is empty";
  if (text.includes("\0")) return "it holds NUL bytes, as UTF-16 does; save it as UTF-8";
  try {
    parse(text);
    return "a string holds a raw control character or line break";
  } catch (error) {
    return (error as Error).message
      .replace(/character '[\n\r\uffff]'/, "end of the line")
      .replace(/token (\w+)/, (_, name: string) => PUNCTUATION[name] ?? name.toLowerCase())
      .replace(/( found)?\.? \((\d+):(\d+)\)$/, " at line $2, column $3");
  }
}

function syntaxTree(text: string): ValueNode | undefined {
  try {
    // JSON5 is the mode that reads the standard's bare NaN and Infinity.
    return parse(text, { mode: "json5" }).body;
  } catch {
    return undefined;
  }
}

/** The line of the field, or of the nearest parent that exists. */
function lineOf(node: ValueNode, [step, ...rest]: FieldPath): number {
  const child = step === undefined ? undefined : childOf(node, step);
  return child ? lineOf(child, rest) : node.loc.start.line;
}

function childOf(node: ValueNode, step: string | number): ValueNode | undefined {
  if (node.type === "Array") return node.elements[Number(step)]?.value;
  if (node.type !== "Object") return undefined;
  return node.members.findLast(({ name }) => name.type === "String" && name.value === step)?.value;
}
