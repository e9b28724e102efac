/* From another tool's plan to our plan file. Pure: what the repository holds is handed in. */
import type { PlanFile } from "@dwp/authoring/v2";
import { findSecret, redactSecrets } from "@dwp/io";
import { cut, someOf } from "@dwp/wire";
import { type ForeignPlan, type ForeignTask, keyMaker, type Note, paragraphs } from "./foreign.ts";
import { checksNamedIn, wantsFailure } from "./markdown/commands.ts";
import { filesNamedIn } from "./markdown/files.ts";
import { orderTasks } from "./order.ts";

export interface Surroundings {
  /** For a plan whose source gives it none. */
  readonly name: string;
  /** Keep finished tasks too. */
  readonly all?: boolean | undefined;
  /** For tasks that name no check. */
  readonly check: string | undefined;
  readonly setup: readonly string[];
  readonly suite: readonly string[];
  /** The source's companions, such as its spec. */
  readonly read: readonly string[];
  /** The repository's files, by which a bare name is completed. */
  readonly tracked: readonly string[];
}

export interface Converted {
  readonly plan: PlanFile;
  /** The ids of the tasks that got the general check, which may pass without their work. */
  readonly weaklyChecked: readonly string[];
  /** How many were left out as finished. */
  readonly finished: number;
  readonly notes: readonly Note[];
}

type TaskEntry = PlanFile["tasks"][number];

const LONGEST_TITLE = 120;

export function convert(source: ForeignPlan, around: Surroundings): Converted {
  const { tasks: kept, notes } = orderTasks(source.tasks, (task) => around.all === true || !task.isFinished);
  // Only now, since a tracker may hold thousands of finished tasks.
  const tasks = kept.map((task) => ({
    ...task,
    files: task.files ?? filesNamedIn(task.words),
    checks: task.checks ?? checksNamedIn(task.words),
  }));
  const unique = keyMaker();
  const ids = new Map(tasks.map(({ key }, at) => [key, unique(idOf(key) || String(at + 1))]));
  const locate = locatorAmong(around.tracked);
  const isCompanion = (path: string): boolean => around.read.some((file) => `/${file}`.endsWith(`/${path}`));

  const entries = tasks.map((task): TaskEntry => {
    const title = task.title.replace(/\s+/g, " ").trim();
    const checks = task.checks.length > 0 ? [...task.checks] : [around.check ?? []].flat();
    const touches = withoutAbbreviations(task.files.filter((path) => !isCompanion(path))).map((path) =>
      locate(locatorAmong(task.read ?? [])(path)),
    );
    return {
      id: ids.get(task.key) as string,
      title: shortened(title),
      description: paragraphs(shortened(title) !== title && title, task.description) || undefined,
      read: someOrNone((task.read ?? []).map(locate)),
      touches: someOrNone([...new Set(touches)]),
      after: someOrNone(task.after.map((key) => ids.get(key) as string)),
      parallel: task.isParallel || undefined,
      ...(checks.length === 1 ? { check: checks[0] } : { checks }),
    };
  });
  const name = cut((source.name ?? "").trim() || around.name, 200);
  const plan: PlanFile = {
    name,
    goal: source.goal?.trim() || `Finish the tasks of "${name}"`,
    context: source.context || undefined,
    read: someOrNone(around.read),
    unattended: true,
    // The files that a text happens to name are a forecast, and would be too tight as a rule.
    scope: "plan",
    setup: someOrNone(around.setup),
    suite: someOrNone(around.suite),
    tasks: entries,
  };
  const weak = tasks.filter(({ checks }) => checks.length === 0);
  return {
    plan: withoutSecrets(plan),
    weaklyChecked: weak.map(({ key }) => ids.get(key) as string),
    finished: around.all ? 0 : source.tasks.filter(({ isFinished }) => isFinished).length,
    notes: [...source.notes, ...notes, ...failureNote(weak), ...tasks.flatMap(secretNote)],
  };
}

function idOf(key: string): string {
  return (key.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");
}

/** The first sentence if that fits, else as many words as do. */
function shortened(title: string): string {
  if (title.length <= LONGEST_TITLE) return title;
  const start = cut(title, LONGEST_TITLE);
  return (
    /^(.{20,}?)(?:(?<!\be\.g|\bi\.e)[.;] | [—–] )/.exec(start)?.[1] ?? `${start.replace(/,? \S*$/, "")}…`
  );
}

/** A text often gives a file's path once, and then only its name. */
function withoutAbbreviations(paths: readonly string[]): string[] {
  return paths.filter((path) => !paths.some((other) => other.endsWith(`/${path}`)));
}

/** Completes a path that is the end of just one tracked file's. */
function locatorAmong(tracked: readonly string[]): (path: string) => string {
  const known = new Set(tracked);
  const byName = new Map<string, string[]>();
  const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
  for (const file of tracked) byName.get(nameOf(file))?.push(file) ?? byName.set(nameOf(file), [file]);
  return (path) => {
    const [only, another] = (byName.get(nameOf(path)) ?? []).filter((file) => file.endsWith(`/${path}`));
    return known.has(path) || another ? path : (only ?? path);
  };
}

/** One note for them all: a test-first plan has many. */
function failureNote(weak: readonly ForeignTask[]): Note[] {
  const failing = weak.filter(({ title, description }) => wantsFailure(`${title}\n${description}`));
  const keys = someOf(
    failing.map(({ key }) => key),
    20,
  );
  const message = `tests are meant to fail after ${keys}, so a test command cannot prove that work; join each with the task that makes them pass`;
  return failing[0] ? [{ ...failing[0].place, message }] : [];
}

function secretNote({ place, key, title, description }: ForeignTask): Note[] {
  const secret = findSecret([title, description]);
  return secret
    ? [{ ...place, message: `${key} holds what looks like ${secret.label}, which is blanked` }]
    : [];
}

function withoutSecrets(plan: PlanFile): PlanFile {
  return JSON.parse(JSON.stringify(plan), (_, value) =>
    typeof value === "string" ? redactSecrets(value) : value,
  );
}

function someOrNone(items: readonly string[]): string[] | undefined {
  return items.length > 0 ? [...items] : undefined;
}
