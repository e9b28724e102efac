/* A Markdown checklist. Spec Kit and OpenSpec write one too, with numbers and marks of their own. */
import { redactSecrets, surfacesOverlap } from "@dwp/io";
import { type ForeignPlan, type ForeignTask, type Format, keyMaker, paragraphs } from "../foreign.ts";
import { type Box, boxesIn, isFinished, strayBoxes, withoutBoxes } from "../markdown/boxes.ts";
import { lineageOf, type MarkdownDocument, plainLine, type Section } from "../markdown/document.ts";
import { filesNamedIn } from "../markdown/files.ts";

/** `T012`, `T020a` or `1.2`, then marks such as `[P]` and `[US1]`. */
const LABEL =
  /^(?:\[?(T\d+[a-z]?|\d+(?:\.\d+)+[a-z]?|\d+(?=[.)] ))\]?[.:)]?\s+(?:[-–—]\s+)?)?((?:\[(?:P|US\d+)\]\s*)*)/;
const DEPENDS =
  /\b(?:depends on|after|requires|blocked by):?((?:[\s,&–-]|and\b|T\d+[a-z]?|\d+(?:\.\d+)+)+)/gi;
/** Parts of Spec Kit's template that tell how to work through the list, which the plan's order now does. */
const ABOUT_THE_LIST = /^(Format:|Dependencies\b|Parallel (Example|Execution)|Implementation Strategy)/i;
/** Boxes under these headings are conditions, when the file has tasks elsewhere. */
const NOT_TASKS = /^(\d+\.?\s*)?(Acceptance|Success) Criteria|^Definition of Done|^Validation Checklist/i;

interface Entry {
  readonly section: Section;
  readonly box: Box;
}

export function readChecklist(document: MarkdownDocument): ForeignPlan {
  const sections = document.sections();
  const all = sections.flatMap((section) =>
    boxesIn(document, section.blocks).map((box) => ({ section, box })),
  );
  const entries = withoutConditions(all);
  const format = formatOf(entries);
  const holders = new Set(entries.flatMap(({ section }) => lineageOf(section)));
  const title = titleSectionOf(sections);
  const isPreamble = (section: Section): boolean => section === title || !section.heading;
  const proseOf = ({ blocks }: Section): string => document.textOf(withoutBoxes(document, blocks));

  const keyOf = keyMaker();
  const tasks = entries.map(({ section, box }, at) => {
    const within = lineageOf(section).filter((one) => !isPreamble(one));
    const background = within.toReversed().map((one) => paragraphs(`Part of "${one.title}".`, proseOf(one)));
    const task = taskOf(document, box, background);
    return { ...task, key: keyOf(task.key || wordsOf(redactSecrets(task.title)) || String(at + 1)) };
  });
  const context = sections.map((section) => {
    if (isPreamble(section)) return proseOf(section);
    const isTemplate =
      format === "spec-kit" && lineageOf(section).some(({ title }) => ABOUT_THE_LIST.test(title));
    return holders.has(section) || isTemplate ? undefined : document.textOfSection(section);
  });
  return {
    format,
    name: title?.title.replace(/^(Implementation )?Tasks?\b\s*(:|[-–—]|for\b|$)\s*/i, ""),
    context: paragraphs(...context),
    tasks: ordered(tasks, entries),
    notes: strayBoxes(document),
  };
}

function withoutConditions(entries: readonly Entry[]): readonly Entry[] {
  const isNumbered = ({ box }: Entry): boolean => LABEL.exec(plainLine(box.lead))?.[1] !== undefined;
  const tasks = entries.filter((entry) => isNumbered(entry) || !NOT_TASKS.test(entry.section.title));
  return tasks.length > 0 ? tasks : entries;
}

function formatOf(entries: readonly Entry[]): Format {
  const keys = entries.map(({ box }) => LABEL.exec(plainLine(box.lead))?.[1] ?? "");
  const areMost = (pattern: RegExp): boolean =>
    keys.filter((key) => pattern.test(key)).length > keys.length / 2;
  if (areMost(/^T/)) return "spec-kit";
  return areMost(/\./) ? "openspec" : "checklist";
}

/** The one heading of the first level, if the file has just one. */
function titleSectionOf(sections: readonly Section[]): Section | undefined {
  const [only, another] = sections.filter(({ heading }) => heading?.depth === 1);
  return another ? undefined : only;
}

function taskOf(document: MarkdownDocument, box: Box, background: readonly string[]): ForeignTask {
  const line = plainLine(box.lead);
  const [label = "", key = "", marks = ""] = LABEL.exec(line) ?? [];
  const own = paragraphs(box.lead, box.rest);
  // A title loses a link's target, so then the description has the text as it was written.
  const hasLink = /\]\(/.test(box.lead);
  return {
    key,
    place: document.placeOf(box.item),
    title: line.slice(label.length) || line,
    description: paragraphs(hasLink && box.lead, box.rest, ...box.under, ...background),
    isFinished: isFinished(document, box),
    after: Array.from(own.matchAll(DEPENDS)).flatMap(
      ([, keys = ""]) => keys.match(/T\d+[a-z]?|\d+(?:\.\d+)+/g) ?? [],
    ),
    isParallel: marks.includes("[P]"),
    words: own,
    files: filesNamedIn(own),
  };
}

function wordsOf(title: string): string {
  return (
    title
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .match(/[A-Za-z0-9]+/g) ?? []
  )
    .slice(0, 4)
    .join("-");
}

/**
 * Neighbours under one heading that are marked `[P]` form a group, and any other task is a group of its own.
 * Each group waits for the one before it. Within a group, tasks that name the same file take turns.
 */
function ordered(tasks: readonly ForeignTask[], entries: readonly Entry[]): ForeignTask[] {
  const keys = new Set(tasks.map(({ key }) => key));
  let [before, group]: [ForeignTask[], ForeignTask[]] = [[], []];
  return tasks.map((task, at) => {
    const joins =
      task.isParallel && tasks[at - 1]?.isParallel && entries[at - 1]?.section === entries[at]?.section;
    if (!joins) [before, group] = [group, []];
    const rivals = group.filter(({ files = [] }) => surfacesOverlap(files, task.files ?? []));
    group.push(task);
    // "After 2.0" may be a version, but a name like T012 can only be a task.
    const named = task.after.filter((key) => keys.has(key) || key.startsWith("T"));
    return { ...task, after: [...[...before, ...rivals].map(({ key }) => key), ...named] };
  });
}
