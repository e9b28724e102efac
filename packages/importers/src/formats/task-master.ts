/* Task Master's tasks.json, with or without tags. Subtasks become the steps of their task. */
import { isJsonObject, type JsonDocument, type JsonObject, stringOf } from "@dwp/wire";
import { lineFinder } from "@dwp/wire/internal";
import { text } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { type ForeignPlan, type ForeignTask, labelled, type Place, paragraphs } from "../foreign.ts";
import { entriesAt, keyField, labelOf, textField } from "./entries.ts";

const FINISHED = /^(done|completed|cancell?ed)$/;

const fields = {
  id: keyField(),
  title: text(),
  description: textField(),
  details: textField(),
  testStrategy: textField(),
  status: textField(),
  dependencies: z.nullish(z.array(keyField())),
};
const subtaskSchema = z.object(fields);
const taskSchema = z.object({ ...fields, subtasks: z.nullish(z.array(subtaskSchema)) });

type Subtask = z.output<typeof subtaskSchema>;
type Entry = z.output<typeof taskSchema> & { readonly place: Place };

/** `currentTag` is the tag that Task Master itself would work on. */
export function readTaskMaster(
  document: JsonDocument,
  file: JsonObject,
  currentTag = "master",
): ForeignPlan | undefined {
  const candidates = Array.isArray(file.tasks)
    ? [{ path: [], list: file }]
    : Object.entries(file).map(([tag, list]) => ({ path: [tag], list }));
  const lists = candidates.flatMap(({ path, list }) =>
    isJsonObject(list) && Array.isArray(list.tasks) && list.tasks.length > 0
      ? { path, values: list.tasks, about: [list.metadata, list.meta].find(isJsonObject) }
      : [],
  );
  const chosen = lists.find(({ path }) => path[0] === currentTag) ?? lists[0];
  if (!chosen) return undefined;

  const { entries, notes } = entriesAt(document, [...chosen.path, "tasks"], chosen.values, taskSchema);
  const lineOf = lineFinder(document);
  const otherTags = lists
    .filter((list) => list !== chosen)
    .map(({ path }) => ({
      file: document.source,
      line: lineOf(path),
      message: `the tag ${path[0]} is left out; to import it, make it Task Master's current tag`,
    }));
  const [tag] = chosen.path;
  const ownerOf = ownersAmong(entries);
  return {
    format: "task-master",
    name: stringOf(chosen.about?.projectName) ?? (tag === "master" ? undefined : tag),
    goal: stringOf(chosen.about?.description),
    tasks: entries.map((entry) => taskOf(entry, ownerOf)),
    notes: [...notes, ...otherTags],
  };
}

/** The task that a dependency means: itself, or the one that has the subtask `3.2` or `some-name`. */
function ownersAmong(entries: readonly Entry[]): (dependency: string | number) => string {
  const owners = new Map([
    ...entries.flatMap(({ id, subtasks }) =>
      (subtasks ?? []).flatMap((subtask) =>
        [`${id}.${subtask.id}`, ...(/^\d+$/.test(String(subtask.id)) ? [] : [String(subtask.id)])].map(
          (name) => [name, String(id)] as const,
        ),
      ),
    ),
    ...entries.map(({ id }) => [String(id), String(id)] as const),
  ]);
  return (dependency) => owners.get(String(dependency)) ?? String(dependency);
}

function taskOf(entry: Entry, ownerOf: (dependency: string | number) => string): ForeignTask {
  const key = String(entry.id);
  const subtasks = entry.subtasks ?? [];
  const siblings = new Set(subtasks.map(({ id }) => String(id)));
  const ofSubtasks = subtasks
    .flatMap(({ dependencies }) => dependencies ?? [])
    .filter((id) => !siblings.has(String(id)));
  const description = paragraphs(textOf(entry), labelled("Steps", subtasks.map(stepOf).join("\n")));
  return {
    key,
    place: entry.place,
    title: entry.title,
    description,
    isFinished: FINISHED.test(labelOf(entry.status)),
    after: [...(entry.dependencies ?? []), ...ofSubtasks].map(ownerOf).filter((other) => other !== key),
    words: paragraphs(entry.title, description),
  };
}

function textOf({ description, details, testStrategy }: Subtask): string {
  return paragraphs(description, details, testStrategy && `How to test: ${testStrategy}`);
}

function stepOf(subtask: Subtask): string {
  const box = FINISHED.test(labelOf(subtask.status)) ? "[x]" : "[ ]";
  return `- ${box} ${paragraphs(subtask.title, textOf(subtask)).replace(/\n(?=.)/g, "\n  ")}`;
}
