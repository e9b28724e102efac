import { type FieldPath, fitsNesting } from "@dwp/wire";
import type * as Yaml from "yaml";
import { parseWithinLimits, TOO_DEEP } from "./excess.ts";
import { alterationOf } from "./plain-text.ts";
import { typedValue } from "./scalars.ts";
import { nodesAt, type SchemaNode } from "./schema-nodes.ts";

export interface Position {
  readonly line: number;
  readonly col: number;
}

export interface Mistake extends Position {
  readonly message: string;
}

export interface ParsedYaml {
  readonly value: unknown;
  /** If there are any, `value` is not to be used. */
  readonly mistakes: Mistake[];
  /** Where YAML may have read the text otherwise than it was meant. */
  readonly doubts: Mistake[];
  /** Where a field is written, or else the nearest parent that is. */
  positionOf(path: FieldPath): Position;
}

type Report = (offset: number | undefined, message: string) => void;

interface Reports {
  readonly mistake: Report;
  readonly doubt: Report;
}

const QUOTE_IT = "put the whole value in quotes";
const ADVICE: Partial<Record<Yaml.ErrorCode, string>> = {
  BLOCK_AS_IMPLICIT_KEY: `line it up with its neighbours, or if the text holds ": ", ${QUOTE_IT}`,
  DUPLICATE_KEY: "keep one of the two",
  TAB_AS_INDENT: "indent with spaces",
};

export async function parseYaml(text: string, schema: SchemaNode): Promise<ParsedYaml> {
  const yaml = await import("yaml");
  const lineCounter = new yaml.LineCounter();
  const lines = text.split(/\r\n?|\n/);
  const source = lines.join("\n");
  const tree = parseWithinLimits(yaml, source, lineCounter);
  if (!Array.isArray(tree)) {
    const position = lineCounter.linePos(tree.offset);
    return {
      value: undefined,
      mistakes: [{ ...position, message: tree.message }],
      doubts: [],
      positionOf: () => position,
    };
  }
  const composer = new yaml.Composer({ merge: true, logLevel: "error" });
  const [document = new yaml.Document(), second] = composer.compose(tree, true, source.length);
  const mistakes: Mistake[] = [];
  const doubts: Mistake[] = [];
  const into =
    (list: Mistake[]): Report =>
    (offset, message) =>
      list.push({ ...lineCounter.linePos(offset ?? 0), message });
  const report = into(mistakes);

  // Later syntax errors are mostly echoes of the first.
  const [error] = document.errors;
  if (error)
    report(error.pos[0], describeSyntaxError(error, lines[lineCounter.linePos(error.pos[0]).line - 1] ?? ""));
  else if (second) report(second.range[0], "Source contains multiple documents; a file holds one plan");
  else tidy(yaml, document, { source, schema }, { mistake: report, doubt: into(doubts) });
  const value = mistakes.length === 0 ? plainValue(document, report) : undefined;
  return {
    value,
    mistakes,
    doubts,
    positionOf: (path) => lineCounter.linePos(offsetOf(yaml, document.contents, path) ?? 0),
  };
}

function describeSyntaxError({ code, message }: Yaml.YAMLError, line: string): string {
  if (line.startsWith("```")) return "this is a Markdown fence; remove it, and the one that closes it";
  if (line.includes("\u00a0")) return "this line holds a no-break space; type a plain one";
  if (code === "RESOURCE_EXHAUSTION") return TOO_DEEP;
  return `${message}; ${ADVICE[code] ?? `check the indentation and brackets, or ${QUOTE_IT}`}`;
}

/** Undoes the guesses by which YAML would silently turn a command or a title into something else. */
function tidy(
  yaml: typeof Yaml,
  document: Yaml.Document,
  { source, schema }: { source: string; schema: SchemaNode },
  { mistake, doubt }: Reports,
): void {
  const fieldPathOf = (ancestors: readonly unknown[]): FieldPath =>
    ancestors.flatMap((node, at): FieldPath => {
      const isMerged = (pair: unknown): boolean =>
        yaml.isPair(pair) && (pair.key as Yaml.Scalar | null)?.source === "<<";
      if (yaml.isPair(node)) return isMerged(node) ? [] : [String(node.key)];
      return yaml.isSeq(node) && !isMerged(ancestors[at - 1]) ? [0] : [];
    });
  const anchors = new Set<string | undefined>();
  yaml.visit(document, {
    Pair(_role, { key, value }) {
      const offset = yaml.isNode(key) ? key.range?.[0] : undefined;
      if (value === null)
        mistake(offset, `"${key}" has no value; inside { } a comma ends a value, so ${QUOTE_IT}`);
      return yaml.isScalar(value) && value.value === null && !value.tag ? yaml.visit.REMOVE : undefined;
    },
    Alias(_role, { source: name, range }) {
      if (!anchors.has(name))
        mistake(range?.[0], `a leading * starts a YAML alias; write "*${name}" in quotes`);
    },
    Value(role, node, path) {
      anchors.add(node.anchor);
      if (node.tag?.startsWith("!")) mistake(node.range?.[0], `a leading ! starts a YAML tag; ${QUOTE_IT}`);
      if (role === "key" || !yaml.isScalar(node) || node.value === null) return;
      const fieldPath = fieldPathOf(path);
      node.value = typedValue(node, nodesAt(schema, fieldPath));
      if (typeof node.value !== "string") return;
      const field = fieldPath.findLast((step) => typeof step === "string") ?? "";
      const altered = alterationOf(node, field, source);
      if (altered) (altered.isCertain ? mistake : doubt)(node.range?.[1], altered.message);
    },
  });
}

function plainValue(document: Yaml.Document, report: Report): unknown {
  try {
    // Enough for one shared value in every task, and far short of an exponential expansion.
    const value = document.toJS({ maxAliasCount: 20_000 });
    if (!fitsNesting(value)) report(0, TOO_DEEP);
    return value;
  } catch (error) {
    report(0, `${(error as Error).message}; write the values out`);
    return undefined;
  }
}

function offsetOf(yaml: typeof Yaml, node: unknown, [step, ...rest]: FieldPath): number | undefined {
  if (!yaml.isNode(node)) return undefined;
  if (step === undefined) return node.range?.[0];
  if (yaml.isSeq(node)) return offsetOf(yaml, node.items[Number(step)], rest) ?? node.range?.[0];
  const pair = yaml.isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
  return offsetOf(yaml, rest.length === 0 ? pair?.key : pair?.value, rest) ?? node.range?.[0];
}
