/* The policy in words. Every setting is shown, under its own name unless it is worded here. */
import type { Policy, TaskPolicy } from "@dwp/contract";
import { countOf } from "@dwp/wire";

export type Row = readonly [label: string, value: string | readonly string[] | undefined, ordered?: true];

/** Two values of a setting must never be worded alike: the words decide whether there is anything to amend. */
type Wording<T> = { readonly [Name in keyof T]?: (value: NonNullable<T[Name]>) => Row };

const PLAN_WORDING: Wording<Policy> = {
  questions: (questions) => ["open questions", questions],
  setup: (commands) => ["setup", commands, true],
  suite: (commands) => ["suite", commands, true],
  retries: (count) => ["a failed check", `is repeated ${countOf(count, "time")} before the work is blamed`],
  doubts: (stops) => [
    "a gamed check",
    stops ? "stops its task, until a reviewer or you accept it" : "is only noted",
  ],
  cwd: (folder) => ["commands run in", folder],
  quiet: (passes) => [
    "a silent check",
    passes ? "passes, unless it is a test runner" : "passes only if known to be silent",
  ],
  refresh: (joins) => ["refreshed files", joins ? "join the work, if in scope" : "stop the task"],
  scope: (scope) => [
    "scope",
    scope === "plan" ? "the plan's: `touches` is only a forecast" : "each task's own",
  ],
  lockfiles: (follow) => ["lockfiles", follow ? "may change with their manifests" : "only where named"],
  idle: (seconds) => ["agent idle limit", `${seconds} s`],
  hosts: (hosts) => ["sandbox may reach", hosts],
  timeout: (seconds) => ["agent timeout", `${seconds} s`],
};

const TASK_WORDING: Wording<TaskPolicy> = {
  lockfiles: (paths) => ["shares", paths],
  changes_tests: (why) => [
    "changes tests",
    why === false ? "no" : `may remove or alter tests without a doubt${why === true ? "" : `: ${why}`}`,
  ],
  child: ({ plan, repo }) => ["child plan", `${plan} in ${repo}`],
};

/** These come first, in this order. The rest follow by name. */
const FIRST = [
  "description",
  "context",
  "read",
  "questions",
  "setup",
  "copy",
  "outputs",
  "protect",
  "review",
  "timeout",
  "cost",
  "child",
];

export function planSettingRows({
  checks: _checks,
  tasks: _tasks,
  invariants: _invariants,
  ...settings
}: Policy): Row[] {
  return rowsOf(settings, PLAN_WORDING);
}

export function taskSettingRows(settings: TaskPolicy): Row[] {
  return rowsOf(settings, TASK_WORDING);
}

export function pairs(settings: object = {}): string[] {
  return Object.entries(settings).map(([name, value]) => `${name} ${inline(value)}`);
}

function rowsOf<T extends object>(settings: T, wording: Wording<T>): Row[] {
  const names = new Set([...FIRST, ...Object.keys(settings).sort()]) as Set<keyof T & string>;
  return [...names].flatMap((name) => {
    const value = settings[name];
    return value === undefined || value === null ? [] : [wording[name]?.(value) ?? [name, wordsFor(value)]];
  });
}

function wordsFor(value: unknown): Row[1] {
  if (Array.isArray(value)) return value.map(inline);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "object" && value !== null ? pairs(value) : String(value);
}

function inline(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}
