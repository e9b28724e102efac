// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas
/* The kinds of value that a plan file's fields take. Released generations use them, so they do not change. */
import { patterned, text, withKeywords } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { DURATION } from "./quantities.ts";

export function duration() {
  const example = "a number of seconds, or a time such as 90s, 30m or 2h";
  return either(z.number().check(z.gt(0, "must be above 0")), patterned(DURATION, example), example);
}

export function name(prefix: string) {
  const pattern = new RegExp(`^(${prefix}-)?[a-z0-9]+(-[a-z0-9]+)*$`);
  return patterned(pattern, "lowercase letters and digits joined by hyphens");
}

export function limitName() {
  return patterned(/^[a-z][a-z0-9_]*$/, "a lowercase name such as spend");
}

export function texts() {
  return either(text(), z.array(text()), "text, or a list of texts");
}

export function either<A extends z.ZodMiniType, B extends z.ZodMiniType>(a: A, b: B, expected: string) {
  return z.union([a, b], `must be ${expected}`);
}

/** Editors show the description, and so does the message about a missing field. */
export function about<T extends z.ZodMiniType>(description: string, schema: T): T {
  return withKeywords(schema, { description });
}

export function optional<T extends z.ZodMiniType>(description: string, schema: T): z.ZodMiniOptional<T> {
  return z.optional(about(description, schema));
}

/** A task's `check` and `checks`, each a command or a mapping of the given shape. */
export function checkFields<T extends z.ZodMiniType>(mapping: () => T) {
  const oneCheck = () =>
    either(text(), mapping(), "one command, in quotes if it starts with [; list several under `checks`");
  return {
    check: optional("the command that proves the task", oneCheck()),
    checks: optional("several checks", z.array(oneCheck())),
  };
}

export function taskList<T extends z.ZodMiniType>(task: T) {
  return about("the list of tasks", z.array(task).check(z.minLength(1)));
}
