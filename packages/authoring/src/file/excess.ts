/* A parsed YAML file takes about a hundred times its size in memory, so its limits are checked while it is read. */
import { MAX_TASKS } from "@dwp/contract";
import { MAX_NESTING } from "@dwp/wire";
import type * as Yaml from "yaml";

export interface Excess {
  readonly offset: number;
  readonly message: string;
}

/** Words, marks and spaces: 150 for each task of the largest plan. */
const MOST_TOKENS = 150 * MAX_TASKS;
/** The parser compares each key of a mapping with every other. */
const MOST_KEYS = 1000;
const TOKENS_BETWEEN_LOOKS = 1000;

export const TOO_DEEP = `it is nested deeper than the limit of ${MAX_NESTING}`;
export const TOO_MANY_TASKS = "the limit is 10,000 tasks; split it into child plans";

/** The file's syntax tree, or the limit that it is past, found without reading the rest of it. */
export function parseWithinLimits(
  yaml: typeof Yaml,
  source: string,
  lineCounter: Yaml.LineCounter,
): Yaml.CST.Token[] | Excess {
  const parser = new yaml.Parser(lineCounter.addNewLine);
  const tree: Yaml.CST.Token[] = [];
  let tokens = 0;
  lineCounter.addNewLine(0);
  for (const lexeme of new yaml.Lexer().lex(source)) {
    tree.push(...parser.next(lexeme));
    if (++tokens % TOKENS_BETWEEN_LOOKS !== 0) continue;
    const message = excessIn(parser.stack, tokens);
    if (message) return { offset: parser.offset, message };
  }
  return [...tree, ...parser.end()];
}

/** `stack` holds the document, and then each collection that is still open. */
function excessIn(stack: readonly Yaml.CST.Token[], tokens: number): string | undefined {
  if (stack.length > 2 * MAX_NESTING) return TOO_DEEP;
  const [, plan, field] = stack.map((token) => ("items" in token ? token.items : []));
  const key = plan?.at(-1)?.key;
  const isTasks = key && "source" in key && /^["']?tasks["']?$/.test(key.source);
  // A list in brackets may end in an empty item.
  if (isTasks && (field?.length ?? 0) > MAX_TASKS + 1) return `tasks: ${TOO_MANY_TASKS}`;
  if (stack.some((token) => isMapping(token) && token.items.length > MOST_KEYS))
    return "this mapping is past the limit of 1,000 keys; is the file a plan?";
  return tokens > MOST_TOKENS
    ? "the file is past the limit of what a plan can hold; split it into child plans"
    : undefined;
}

function isMapping(token: Yaml.CST.Token): token is Yaml.CST.BlockMap | Yaml.CST.FlowCollection {
  return token.type === "block-map" || (token.type === "flow-collection" && token.start.source === "{");
}
