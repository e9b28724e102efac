/* Which tool wrote a file or folder. The content decides: people rename files. */
import { basename, dirname, join, relative } from "node:path";
import { isDirectory, isFile, listDir, readJsonFile, readText } from "@dwp/io";
import {
  isJsonObject,
  type Json,
  orThrow,
  parseDocument,
  Refusal,
  someOf,
  stringOf,
  unlessRefused,
} from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import type { ForeignPlan, SourceFile } from "./foreign.ts";
import { readBeadsLines, readBeadsList } from "./formats/beads.ts";
import { readChecklist } from "./formats/checklist.ts";
import { readRalph } from "./formats/ralph.ts";
import { readTaskMaster } from "./formats/task-master.ts";
import { hasTaskSections, readTaskSections, TASK_FILE } from "./formats/task-sections.ts";
import { MarkdownDocument } from "./markdown/document.ts";

/** Where each tool keeps its tasks, from the folder that a person would name. `*` is any folder. */
const USUAL_PLACES = [
  ["tasks.md", "prd.json", "tasks.json", "tasks/tasks.json", "issues.jsonl"],
  [".taskmaster/tasks/tasks.json", ".beads/issues.jsonl", "scripts/ralph/prd.json"].concat(
    ["specs", "changes", "openspec/changes", "."].map((folder) => `${folder}/*/tasks.md`),
  ),
];

/** A syntax tree takes some hundred times the memory of its text. */
const [MARKDOWN_MIB, JSON_MIB] = [0.5, 4];
const STARTS_AS_JSON = /^\s*(\[\s*)?\{/;

/** The file that holds the tasks, or that lists them. */
export function mainFileOf(path: string, cwd: string): string {
  if (!isDirectory(path)) return path;
  if (listDir(path).some((name) => TASK_FILE.test(name))) return join(path, "README.md");
  const tiers = USUAL_PLACES.map((places) => places.flatMap((place) => filesAt(path, place)));
  const [only, ...others] = tiers.find((files) => files.length > 0) ?? filesAt(path, "README.md");
  if (only !== undefined && others.length === 0) return only;
  const folder = relative(cwd, path) || ".";
  if (only === undefined) throw noTasks(folder);
  const names = [only, ...others].map((file) => relative(cwd, file));
  throw new Refusal({
    code: "several_plans",
    message: `${folder} holds several plans: ${someOf(names)}.`,
    next: `Name one, as in: dwp new ${shellWord(names[0] ?? "")}`,
  });
}

/** Undefined for a plan file of our own, whatever its name. */
export function readForeignPlan(path: string, cwd: string): ForeignPlan | undefined {
  const sourceAt = (file: string): SourceFile => ({ name: relative(cwd, file), text: readText(file) });
  const folder = dirname(path);
  const taskFiles =
    basename(path) === "README.md" ? listDir(folder).filter((name) => TASK_FILE.test(name)) : [];
  const source =
    taskFiles.length > 0 && !isFile(path) ? { name: relative(cwd, path), text: "" } : sourceAt(path);
  if (isOurs(source.text)) return undefined;
  if (isJsonLines(source)) return readBeadsLines(source);
  if (/\.json$/i.test(path) || STARTS_AS_JSON.test(source.text))
    return readJsonPlan(bounded(source, JSON_MIB), folder);

  const document = new MarkdownDocument(bounded(source, MARKDOWN_MIB));
  if (taskFiles.length === 0 && !hasTaskSections(document)) return readChecklist(document);
  const files = taskFiles
    .toSorted((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))
    .map((name) => bounded(sourceAt(join(folder, name)), MARKDOWN_MIB));
  return readTaskSections(document, { files, state: jsonAt(join(folder, "state.json")) });
}

export function noTasks(name: string, details: readonly string[] = []): Refusal {
  return new Refusal({
    code: "no_tasks_found",
    message: [`${name} holds no tasks in a form that dwp reads.`, ...details].join("\n  "),
    next: `Write them as "- [ ] what to do", or let an agent plan from it: dwp plan "GOAL" --from ${shellWord(name)}`,
  });
}

/** By the fields that no other tool's plan has at its top, in YAML or JSON. A contract is refused as one later. */
function isOurs(text: string): boolean {
  if (/^(name|goal):/m.test(text) && /^tasks:/m.test(text)) return true;
  const document = parseDocument(text, "");
  if (document instanceof Refusal) return /^\s*\{/.test(text) && /[{,]\s*"?goal"?\s*:/.test(text);
  return isJsonObject(document.value) && ("goal" in document.value || "spec_version" in document.value);
}

function bounded(source: SourceFile, mib: number): SourceFile {
  if (Buffer.byteLength(source.text) <= mib * 2 ** 20) return source;
  throw new Refusal({
    code: "limit_exceeded",
    message: `${source.name} is larger than ${mib} MiB, the limit for importing a plan of its kind.`,
    next: "Copy the part that you want into a file of its own, and import that.",
  });
}

function isJsonLines({ name, text }: SourceFile): boolean {
  const isNamedSo = /\.(jsonl|ndjson)$/i.test(name) && !/^\s*\[/.test(text);
  return isNamedSo || /^\s*\{.*\}\s*[\r\n]\s*\{/.test(text);
}

function readJsonPlan({ name, text }: SourceFile, folder: string): ForeignPlan {
  const document = orThrow(parseDocument(text, name));
  const { value } = document;
  if (Array.isArray(value)) return readBeadsList(document, value);
  const state = jsonAt(join(folder, "../state.json"));
  const currentTag = isJsonObject(state) ? stringOf(state.currentTag) : undefined;
  const plan =
    isJsonObject(value) && (readRalph(document, value) ?? readTaskMaster(document, value, currentTag));
  if (!plan) throw noTasks(name);
  return plan;
}

function jsonAt(path: string): Json | undefined {
  return isFile(path) ? unlessRefused(() => readJsonFile(path).value) : undefined;
}

function filesAt(folder: string, place: string): string[] {
  const [before = "", after] = place.split("/*/");
  const base = join(folder, before);
  const paths = after === undefined ? [base] : listDir(base).map((name) => join(base, name, after));
  return paths.filter(isFile);
}
