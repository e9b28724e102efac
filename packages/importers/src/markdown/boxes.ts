/* List items that begin with a checkbox. */
import type { ListItem, Nodes } from "mdast";
import type { Note } from "../foreign.ts";
import { descendantsOf, type MarkdownDocument } from "./document.ts";

export interface Box {
  readonly item: ListItem;
  /** Ticked, or struck out with `[-]` or `~~`. */
  readonly isClosed: boolean;
  /** The first paragraph, after the box. */
  readonly lead: string;
  /** What else the item holds. */
  readonly rest: string;
  /** The words of the plain list items that it stands under. */
  readonly under: readonly string[];
}

const BOX = /^\\?\[ *([xX✓✔~/>-]?) *\\?\](?![(:])\s*/;
const CLOSED = /[xX✓✔-]/;
const LOOKS_LIKE_A_BOX = /^[\s>]*(?:(?:[-*+•–—]|\d+[.)])\s*)?(?:\[ *[^\]\w]? *\]|\[ *[xX] *\]|[☐☑☒])(?![(:])/;

/** The outermost boxes: one inside another is a step of it. */
export function boxesIn(
  document: MarkdownDocument,
  nodes: readonly Nodes[],
  under: readonly string[] = [],
): Box[] {
  return nodes.flatMap((node) => {
    const box = boxOf(document, node);
    if (box) return { ...box, under };
    if (!("children" in node)) return [];
    const [first] = node.children;
    const label = node.type === "listItem" && first?.type === "paragraph" ? [document.sourceOf(first)] : [];
    return boxesIn(document, node.children, [...under, ...label]);
  });
}

/** The parts of these blocks that hold no box. */
export function withoutBoxes(document: MarkdownDocument, blocks: readonly Nodes[]): Nodes[] {
  const isPlain = (node: Nodes): boolean => boxesIn(document, [node]).length === 0;
  return blocks.flatMap((block) =>
    isPlain(block) ? block : block.type === "list" ? block.children.filter(isPlain) : [],
  );
}

/** A ticked box is not finished while a step inside it is open. */
export function isFinished(document: MarkdownDocument, { isClosed, item }: Box): boolean {
  return isClosed && boxesIn(document, item.children).every((step) => isFinished(document, step));
}

/** Lines that were meant as boxes, but that Markdown does not read so. */
export function strayBoxes(document: MarkdownDocument): Note[] {
  const accounted = new Set<number>();
  for (const node of descendantsOf(document.blocks)) {
    const { line } = document.placeOf(node);
    if (boxOf(document, node)) accounted.add(line);
    if (node.type === "code" && /^\s*(```|~~~)/.test(document.sourceOf(node)))
      for (let at = line; at <= (node.position?.end.line ?? line); at += 1) accounted.add(at);
  }
  const uncommented = document.text.replace(/<!--.*?-->/gs, (comment) => comment.replace(/.+/g, ""));
  return uncommented.split("\n").flatMap((text, at) =>
    LOOKS_LIKE_A_BOX.test(text) && !accounted.has(at + 1)
      ? {
          file: document.name,
          line: at + 1,
          message: 'is not read as a task; write it as "- [ ] what to do"',
        }
      : [],
  );
}

function boxOf(document: MarkdownDocument, node: Nodes): Omit<Box, "under"> | undefined {
  if (node.type !== "listItem") return undefined;
  const [first, ...others] = node.children;
  const source = first?.type === "paragraph" ? document.sourceOf(first) : "";
  const [box, mark = ""] = BOX.exec(source) ?? [];
  const lead = source.slice(box?.length);
  if (box === undefined || lead === "") return undefined;
  return {
    item: node,
    isClosed: CLOSED.test(mark) || /^~~.*~~$/s.test(lead),
    lead,
    rest: document.textOf(others),
  };
}
