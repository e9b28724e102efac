/* Commands and paths that are valid as they stand, but seldom what was meant. */

import type { FieldPath, Problem } from "@dwp/wire";
import { shellTokens } from "@dwp/wire/shell";
import { PLAN_PATHS, TASK_PATHS } from "../file/paths.ts";
import { listOf, type PlanFile } from "../file/schema.ts";
import { commandsOf } from "./commands.ts";

type Written<T> = readonly [path: FieldPath, value: T];
type Paths = string | string[] | undefined;

/** What a word processor or a web page leaves in place of a space, a quote or a hyphen. */
const TYPOGRAPHY = /\u00a0|(?<=^|[\s=])[‘“]|(?<=\s)[–—](?=\w)/;
const STOPS_EARLY = /\bset -\w*e|errexit|\bexit\b|<</;
/** Something that ends like a path, then a comma or a space, then more. */
const TWO_PATHS = /(\.\w+|[/*])[, ]+[^\s,]/;

/** Read as one path, `protect: a, b` would protect nothing. */
export function* listsWithoutBrackets(plan: PlanFile): Iterable<Problem> {
  for (const [path, paths] of pathListsOf(plan)) {
    if (typeof paths === "string" && paths.includes(", "))
      yield { path, message: `reads as one path; write a list: [${paths}]` };
  }
}

export function* slipsIn(plan: PlanFile): Iterable<Problem> {
  for (const { path, text } of commandsOf(plan)) {
    const message = commandSlip(text);
    if (message) yield { path, message };
  }
  for (const [path, paths] of pathListsOf(plan)) {
    for (const [at, pattern] of listOf(paths).entries()) {
      const message = pathSlip(pattern);
      if (message) yield { path: [...path, at], message };
    }
  }
  for (const [id, entry] of Object.entries(plan.limits ?? {})) {
    const amount = typeof entry === "string" && /^\$?([1-9]\d{0,2}\.\d{3})(?!\d)/.exec(entry)?.[1];
    if (amount)
      yield { path: ["limits", id], message: `reads as ${Number(amount)}; write thousands without a point` };
  }
}

function commandSlip(command: string): string | undefined {
  const [symbol] = TYPOGRAPHY.exec(command) ?? [];
  if (symbol) {
    const name = symbol === "\u00a0" ? "a no-break space" : symbol;
    return `holds ${name}, which the shell reads as a letter; type the plain character`;
  }
  const tokens = shellTokens(command.replace(/^\s*#.*/gm, ""));
  const isScript = tokens.some(({ text }, at) => text === "\n" && !tokens[at - 1]?.isOperator);
  return isScript && !STOPS_EARLY.test(command)
    ? "only its last line decides whether it passes; begin with `set -e`, or join the lines with &&"
    : undefined;
}

function pathSlip(pattern: string): string | undefined {
  if (/\\\w/.test(pattern)) return `${pattern} has a backslash; separate folders with /`;
  return TWO_PATHS.test(pattern.replace(/\{.*?\}/g, "x"))
    ? `"${pattern}" reads as one path; for several, write a list: [a, b]`
    : undefined;
}

function pathListsOf(plan: PlanFile): Written<Paths>[] {
  return [
    ...PLAN_PATHS.map((field) => [[field], plan[field]] as const),
    ...plan.tasks.flatMap((task, at) =>
      TASK_PATHS.map((field) => [["tasks", at, field], task[field]] as const),
    ),
  ];
}
