/** One top-level item of a Rust file. A file is the sum of its items' texts. */
export interface RustItem {
  /** With the comments and attributes before it. */
  readonly text: string;
  /** It is compiled only for tests. */
  readonly isTest: boolean;
  /** The `x` of `mod x;`. */
  readonly module?: string;
}

const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//;
const LITERAL = /\b[bc]?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'/u;
const NOT_CODE = new RegExp(`${COMMENT.source}|${LITERAL.source}`, "gu");
const FOR_TESTS = /#\[\s*(cfg\(\s*(all\(\s*)?test\b|(\w+::)*(rs)?test\b)/;
const ATTRIBUTES = /^(\s*#\[[^\]]*\])*/;
const SEMICOLON_NEXT = /\s*;/y;

export function rustItems(source: string): RustItem[] {
  // Comments and literals are blanked, so that only real brackets count and every offset stays.
  const code = source.replace(NOT_CODE, (found) => " ".repeat(found.length));
  const items: RustItem[] = [];
  let [start, depth] = [0, 0];
  const close = (end: number): void => {
    const own = code.slice(start, end);
    const module = /\bmod\s+(\w+)\s*;$/.exec(own)?.[1];
    items.push({
      text: source.slice(start, end),
      isTest: FOR_TESTS.test(ATTRIBUTES.exec(own)?.[0] ?? ""),
      module,
    });
    start = end;
  };
  for (const { 0: mark, index } of code.matchAll(/[()[\]{};]/g)) {
    if (mark !== ";") depth += "([{".includes(mark) ? 1 : -1;
    if (depth !== 0) continue;
    SEMICOLON_NEXT.lastIndex = index + 1;
    const endsInnerAttribute = mark === "]" && /^\s*#!/.test(code.slice(start, index));
    if (mark === ";" || endsInnerAttribute || (mark === "}" && !SEMICOLON_NEXT.test(code))) close(index + 1);
  }
  close(source.length);
  return items;
}
