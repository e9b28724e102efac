/* Edits JSON as text, so that comments, order and layout stay as their author left them. */
import type { FieldPath, Json } from "@dwp/wire";
import {
  type ArrayNode,
  type Node,
  type ObjectNode,
  parse,
  type Token,
  type ValueNode,
} from "@humanwhocodes/momoa";

type Container = ObjectNode | ArrayNode;

const startOf = ({ loc }: Node | Token): number => loc.start.offset;
const endOf = ({ loc }: Node | Token): number => loc.end.offset;

/** Adds a last member to the object at `path`, or, with no key, a last element to the array there. */
export function appendEntry(text: string, path: FieldPath, key: string | undefined, value: Json): string {
  const { container } = locate(text, path);
  const last = entriesOf(container).at(-1);
  const outer = indentAt(text, startOf(container));
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const entry = `\n${key === undefined ? "" : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, step)}`;
  const indented = entry.replaceAll("\n", `\n${outer}${step}`);

  // The entry goes after any comment, and the comma before it.
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const rest = `${text.slice(at, close).includes("\n") ? text.slice(at, close) : `\n${outer}`}${text.slice(close)}`;
  const head = last ? `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}` : text.slice(0, at);
  return `${head}${indented}${rest}`;
}

/** Takes out the member or element at `path`, with one comma. */
export function removeEntry(text: string, path: FieldPath): string {
  const { container, tokens } = locate(text, path.slice(0, -1));
  const entries = entriesOf(container);
  const entry = entries[indexIn(container, path.at(-1) as string | number)] as Node;
  const commas = tokens.filter(({ type }) => type === "Comma");
  const comma =
    entry === entries.at(-1)
      ? commas.findLast((one) => startOf(one) > startOf(container) && endOf(one) <= startOf(entry))
      : commas.find((one) => startOf(one) >= endOf(entry));
  // A comma is blanked first, so that the entry's offsets still hold.
  const marked = comma ? `${text.slice(0, startOf(comma))}\0${text.slice(endOf(comma))}` : text;
  const before = marked.slice(0, startOf(entry));
  const after = marked.slice(endOf(entry));
  const endsItsLine = /^\0?[ \t]*\r?\n/.test(after);
  return `${endsItsLine ? before.trimEnd() : before}${after}`.replace("\0", "");
}

function locate(text: string, path: FieldPath): { container: Container; tokens: Token[] } {
  const { body, tokens = [] } = parse(text, { mode: "jsonc", tokens: true });
  const container = path.reduce<ValueNode>((node, step) => {
    const parent = node as Container;
    return entriesOf(parent)[indexIn(parent, step)]?.value as ValueNode;
  }, body);
  return { container: container as Container, tokens };
}

function entriesOf(container: Container): (Node & { value: ValueNode })[] {
  return container.type === "Object" ? container.members : container.elements;
}

function indexIn(container: Container, step: string | number): number {
  if (container.type === "Array") return Number(step);
  return container.members.findLastIndex(({ name }) => name.type === "String" && name.value === step);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}
