/* A Markdown file as a tree that still knows its source, since text is carried over as it was written. */
import { fitsNesting, Refusal } from "@dwp/wire";
import type { Heading, Nodes, RootContent } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import type { Place, SourceFile } from "../foreign.ts";

/** A heading and the blocks up to the next heading of any depth. */
export interface Section {
  /** Absent for what comes before the first heading. */
  readonly heading?: Heading;
  readonly title: string;
  readonly blocks: RootContent[];
  readonly parent?: Section | undefined;
}

/** About fifty lists in each other. The readers recurse. */
const DEEPEST = 200;
const FRONT_MATTER = /^---\n(?:[\w-]+:.*\n)(?:.*\n)*?---(?=\n)/;

export class MarkdownDocument {
  readonly name: string;
  readonly text: string;
  readonly blocks: readonly RootContent[];

  constructor({ name, text }: SourceFile) {
    this.name = name;
    this.text = dedented(text.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " "))
      // Its lines stay, empty, so that the others keep their numbers.
      .replace(FRONT_MATTER, (matter) => matter.replace(/.+/g, ""));
    this.blocks = fromMarkdown(this.text).children.filter((block) => !isDecoration(block));
    if (!fitsNesting(this.blocks, DEEPEST)) {
      throw new Refusal({
        code: "limit_exceeded",
        message: `${name || "A task's text"} nests its lists or quotes too deeply.`,
        next: "Flatten it and try again.",
      });
    }
  }

  placeOf(node: Nodes): Place {
    return { file: this.name, line: node.position?.start.line ?? 1 };
  }

  /** From the start of `first` to the end of `last`, without the indentation of the list that holds them. */
  sourceOf(first: Nodes, last: Nodes = first): string {
    const indent = new RegExp(`\\n(?: {1,${Math.max(1, (first.position?.start.column ?? 1) - 1)}}|\\t)`, "g");
    const source = this.text.slice(first.position?.start.offset, last.position?.end.offset);
    return first.position?.start.column === 1 ? source : source.replace(indent, "\n");
  }

  textOf(blocks: readonly Nodes[]): string {
    return blocks.map((block) => this.sourceOf(block)).join("\n\n");
  }

  /** With its heading. */
  textOfSection({ heading, blocks }: Section): string {
    return this.textOf(heading ? [heading, ...blocks] : blocks);
  }

  sections(): Section[] {
    let open: Section = { title: "", blocks: [] };
    const sections = [open];
    for (const block of this.blocks) {
      if (block.type !== "heading") {
        open.blocks.push(block);
        continue;
      }
      const parent = lineageOf(open).find(({ heading }) => heading && heading.depth < block.depth);
      const [first] = block.children;
      const title = first ? plainLine(this.sourceOf(first, block.children.at(-1))) : "";
      open = { heading: block, title, blocks: [], parent };
      sections.push(open);
    }
    return sections;
  }
}

/** The section, and then those that hold it. */
export function lineageOf(section: Section | undefined): Section[] {
  return section ? [section, ...lineageOf(section.parent)] : [];
}

export function* descendantsOf(nodes: readonly Nodes[]): Iterable<Nodes> {
  for (const node of nodes) {
    yield node;
    if ("children" in node) yield* descendantsOf(node.children);
  }
}

/** One line without bold marks and link targets. It works on the source, where `__init__.py` is still whole. */
export function plainLine(source: string): string {
  return source
    .replace(/(`[^`]*`)|\*\*(?=[^\s/])(.+?)\*\*|\[([^\]]+)\]\([^)]*\)/gs, "$1$2$3")
    .replace(/\s+/g, " ")
    .trim();
}

function isDecoration(block: RootContent): boolean {
  return block.type === "thematicBreak" || (block.type === "html" && /^\s*<!--.*-->\s*$/s.test(block.value));
}

/** Text pasted from a terminal or a chat is often indented as a whole, which Markdown would read as code. */
function dedented(text: string): string {
  const indents = text.match(/^[ \t]*(?=\S)/gm) ?? [];
  const least = indents.reduce((width, { length }) => Math.min(width, length), indents[0]?.length ?? 0);
  return least === 0 ? text : text.replace(new RegExp(`^[ \\t]{1,${least}}`, "gm"), "");
}
