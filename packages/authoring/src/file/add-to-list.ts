/* Edits a plan file as text, so that its comments, quotes, layout and line endings stay as the person wrote them. */
import type { FieldPath } from "@dwp/wire";
import type * as Yaml from "yaml";

/** Adds to a field that holds a list, or its one item. A field that is not written out is left alone. */
export async function addToList(text: string, field: FieldPath, items: readonly string[]): Promise<string> {
  const yaml = await import("yaml");
  const document = yaml.parseDocument(text);
  const node = document.getIn(field, true);
  if (items.length === 0 || !yaml.isNode(node) || !node.range) return text;
  const words = items.map(wordFor);
  const splice = (from: number, to: number, inserted: string): string =>
    text.slice(0, from) + inserted + text.slice(to);

  const last = yaml.isSeq(node) ? (node.items.at(-1) as Yaml.Node | undefined)?.range : undefined;
  if (!yaml.isSeq(node) || !last) {
    const [start, end] = node.range;
    const earlier = [node.toJS(document)].flat().map((item) => wordFor(String(item)));
    const length = text.slice(start, end).trimEnd().length;
    return splice(start, start + length, `[${[...earlier, ...words].join(", ")}]`);
  }
  if (node.flow) return splice(last[1], last[1], words.map((word) => `, ${word}`).join(""));

  const indent = " ".repeat(node.range[0] - text.lastIndexOf("\n", node.range[0]) - 1);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const lineEnd = last[1] - 1 + text.slice(last[1] - 1).search(/\r?\n|$/);
  return splice(lineEnd, lineEnd, words.map((word) => `${newline}${indent}- ${word}`).join(""));
}

function wordFor(path: string): string {
  return /^[\w.][\w./@+-]*$/.test(path) && !/^null$/i.test(path) ? path : JSON.stringify(path);
}
