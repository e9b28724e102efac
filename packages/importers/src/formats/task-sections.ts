/*
 * Markdown plans that give each task a section or a file: the standard's v1, v2 and v5, and others written as
 * "Task 1: ..." with steps below.
 */
import { isJsonObject, type Json } from "@dwp/wire";
import {
  type ForeignPlan,
  type ForeignTask,
  inSequence,
  keyMaker,
  type Note,
  paragraphs,
  type SourceFile,
} from "../foreign.ts";
import { boxesIn, isFinished } from "../markdown/boxes.ts";
import { checksDeclaredIn } from "../markdown/commands.ts";
import { lineageOf, MarkdownDocument, plainLine, type Section } from "../markdown/document.ts";
import { filesNamedIn } from "../markdown/files.ts";

export const TASK_FILE = /(?:^|\/)(\d+)\.task_[^/]*\.md$/;

const TASK_HEADING = /^Task (\d+(?:\.\d+)*[a-z]?)\s*[:.–—-]\s*(.+?)\s*(?:[{(]#task-\d+[})])?$/i;
const LISTED_TASK = /^(?:Task )?(\d+)\b/i;
const named = (words: string): RegExp => new RegExp(`^(\\d+\\.?\\s*)?(${words})\\b`, "i");
const GOAL = named("Goal|Objective");
const READING = named("Read Before Starting");
const SURFACE = named("Touched Surface|Files");
const VALIDATION = named("Validation|Verification");
/** Bookkeeping that the journal now does. */
const BOOKKEEPING = named(
  "Task List|Execution (Rules|Checklist)|Completion (&|and) Log|Plan Status|Quick Reference|Skills & Agents Used",
);

export interface TaskFiles {
  readonly files: readonly SourceFile[];
  /** What `state.json` holds, if there is one. */
  readonly state?: Json | undefined;
}

export function hasTaskSections(document: MarkdownDocument): boolean {
  return document.sections().some(isTaskSection);
}

export function readTaskSections(readme: MarkdownDocument, { files, state }: TaskFiles): ForeignPlan {
  const sections = readme.sections();
  const general = sections.filter((section) => !lineageOf(section).some(isTaskSection));
  const listed = general
    .flatMap(({ blocks }) => boxesIn(readme, blocks))
    .flatMap((box) => {
      const key = LISTED_TASK.exec(plainLine(box.lead))?.[1];
      return key === undefined ? [] : { key, box };
    });
  const ticks = new Map([
    ...completedIn(state),
    ...listed.map(({ key, box }) => [key, box.isClosed] as const),
  ]);
  const written = files.length > 0 ? files.map(taskOfFile) : inlineTasks(readme, sections);
  const keyOf = keyMaker();
  const tasks = written.map((task) => ({
    ...task,
    key: keyOf(task.key),
    isFinished: ticks.get(task.key) ?? task.isFinished,
  }));
  const missing = listed
    .filter(({ key }) => !written.some((task) => task.key === key))
    .map(
      ({ key, box }): Note => ({
        ...readme.placeOf(box.item),
        message: `task ${key} has no file or section, so it is left out`,
      }),
    );

  const title = general.find(({ heading }) => heading?.depth === 1);
  const goal = general.find((section) => section !== title && GOAL.test(section.title));
  const context = general
    .filter((section) => section !== goal && !isUnder(BOOKKEEPING, section) && section.blocks.length > 0)
    .map((section) => (section === title ? readme.textOf(section.blocks) : readme.textOfSection(section)));
  return {
    format: files.length > 0 || listed.length > 0 ? "deep-work-plan" : "checklist",
    name: title?.title.replace(/^(PLAN_\w+|Plan)\s*[:–—-]\s*/, ""),
    goal: goal && readme.textOf(goal.blocks),
    context: paragraphs(...context),
    tasks: inSequence(tasks),
    notes: missing,
  };
}

function isTaskSection({ title }: Section): boolean {
  return TASK_HEADING.test(title);
}

/** Only headings below `top` count: a task may itself be called "Validation". */
function isUnder(name: RegExp, section: Section, top?: Section): boolean {
  const lineage = lineageOf(section);
  const below = top && lineage.includes(top) ? lineage.slice(0, lineage.indexOf(top)) : lineage;
  return below.some(({ title, heading }) => heading?.depth !== 1 && name.test(title));
}

function inlineTasks(document: MarkdownDocument, sections: readonly Section[]): ForeignTask[] {
  const topOf = (section: Section): Section | undefined => lineageOf(section).findLast(isTaskSection);
  return sections
    .filter((section) => topOf(section) === section)
    .map((top) =>
      taskOf(
        document,
        top,
        sections.filter((section) => topOf(section) === top),
      ),
    );
}

function taskOfFile(file: SourceFile): ForeignTask {
  const document = new MarkdownDocument(file);
  const sections = document.sections();
  const top = sections.find(({ heading }) => heading?.depth === 1) ?? { title: "", blocks: [] };
  const task = taskOf(document, top, sections);
  const title = task.title || file.name.replace(/.*\.task_|\.md$/g, "").replaceAll("_", " ");
  return { ...task, title, key: String(Number(TASK_FILE.exec(file.name)?.[1])) };
}

function taskOf(document: MarkdownDocument, top: Section, all: readonly Section[]): ForeignTask {
  const [, key = "", title = top.title] = TASK_HEADING.exec(top.title) ?? [];
  const sections = all.filter((section) => !isUnder(BOOKKEEPING, section, top));
  const textOf = (some: readonly Section[]): string =>
    paragraphs(
      ...some.map((one) => (one === top ? document.textOf(one.blocks) : document.textOfSection(one))),
    );
  const under = (name: RegExp): string => textOf(sections.filter((section) => isUnder(name, section, top)));

  const [surface, declared] = [filesNamedIn(under(SURFACE)), checksDeclaredIn(under(VALIDATION))];
  const steps = sections.flatMap(({ blocks }) => boxesIn(document, blocks));
  return {
    key,
    place: top.heading ? document.placeOf(top.heading) : { file: document.name, line: 1 },
    title,
    description: textOf(sections),
    isFinished: steps.length > 0 && steps.every((step) => isFinished(document, step)),
    after: [],
    words: paragraphs(title, textOf(sections.filter((one) => !isUnder(READING, one, top)))),
    files: surface.length > 0 ? surface : undefined,
    read: filesNamedIn(under(READING)),
    checks: declared.length > 0 ? declared : undefined,
  };
}

function completedIn(state: Json | undefined): (readonly [key: string, isFinished: boolean])[] {
  const tasks = isJsonObject(state) && Array.isArray(state.tasks) ? state.tasks.filter(isJsonObject) : [];
  return tasks.map(({ id, status }) => [String(id), status === "completed" || status === "skipped"]);
}
