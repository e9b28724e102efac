import * as z from "zod/mini";
import type { Problem } from "./document.ts";
import { ExactNumber, type Numeric } from "./numbers.ts";
import { isJsonObject } from "./parse-json.ts";
import { cut, isBlank, lengthOf } from "./text.ts";
import { inlineJson } from "./write-json.ts";

type Issue = z.core.$ZodRawIssue;
type Keywords = Record<string, unknown>;

export type Validated<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly problems: Problem[] };

/** Gives the JSON Schema keywords for a rule that zod cannot express in them. Read by `toJsonSchema`. */
export function withKeywords<T extends z.ZodMiniType>(schema: T, keywords: Keywords): T {
  z.globalRegistry.add(schema, { ...z.globalRegistry.get(schema), ...keywords });
  return schema;
}

export const schemaUrl = <T extends string>(label: T): `https://deepworkplan.com/schema/${T}.json` =>
  `https://deepworkplan.com/schema/${label}.json`;

/** A string of `min` to `max` code points. */
export function sized(min: number, max: number): z.ZodMiniString<string> {
  const fits = (value: string): boolean =>
    value.length >= min && (value.length <= max || lengthOf(value) <= max);
  return withKeywords(z.string().check(z.refine(fits, `must have ${min} to ${max} characters`)), {
    minLength: min === 0 ? undefined : min,
    maxLength: max,
  });
}

/** A string with a character other than whitespace. */
export function text(max?: number): z.ZodMiniString<string> {
  const base = max === undefined ? z.string() : sized(0, max);
  return withKeywords(base.check(z.refine((value) => !isBlank(value), "must not be blank")), {
    minLength: 1,
    maxLength: max,
  });
}

/** `example` completes "must be ...", for people who do not read regular expressions. */
export function patterned(pattern: RegExp, example: string): z.ZodMiniString<string> {
  return z
    .string()
    .check(z.regex(pattern, { error: (issue) => `must be ${example}, not ${shown(issue.input)}` }));
}

export const hex64 = (): z.ZodMiniString<string> => patterned(/^[0-9a-f]{64}$/, "64 lowercase hex digits");

export function time(): z.ZodMiniString<string> {
  const pattern = /^\d{4}-\d{2}-\d{2}[Tt ]\d{2}:\d{2}:\d{2}(\.\d+)?([Zz]|[+-]\d{2}:\d{2})$/;
  const schema = z
    .string()
    .check(z.refine((value) => pattern.test(value), "must be a time such as 2026-01-31T09:00:00Z"));
  return withKeywords(schema, { format: "date-time" });
}

/** An integer token: `1.0` is not one. */
export function integer(minimum?: number): z.ZodMiniCustom<number, number> {
  const holds = (value: unknown): boolean =>
    Number.isInteger(value) && (value as number) >= (minimum ?? -Infinity);
  const expected = minimum === undefined ? "a whole number" : `a whole number of at least ${minimum}`;
  return withKeywords(z.custom<number>(holds, { error: (issue) => mismatch(expected, issue.input) }), {
    type: "integer",
    minimum,
  });
}

/** An integer or float of zero or more, kept exactly as written. Unless `finite`, NaN passes, as it does in the standard. */
export function amount({ positive = false, finite = false } = {}): z.ZodMiniCustom<Numeric, Numeric> {
  const holds = (value: unknown): boolean =>
    (typeof value === "number" || value instanceof ExactNumber) &&
    (!finite || Number.isFinite(Number(value))) &&
    !(positive ? Number(value) <= 0 : Number(value) < 0);
  const expected = positive ? "a number above 0" : "a number of at least 0";
  return withKeywords(z.custom<Numeric>(holds, { error: (issue) => mismatch(expected, issue.input) }), {
    type: "number",
    [positive ? "exclusiveMinimum" : "minimum"]: 0,
  });
}

export function uniqueArray<T extends z.ZodMiniType>(item: T, minItems = 0): z.ZodMiniArray<T> {
  const array = minItems === 0 ? z.array(item) : z.array(item).check(z.minLength(minItems));
  const isUnique = (items: unknown[]): boolean => new Set(items).size === items.length;
  return withKeywords(array.check(z.refine(isUnique, "must not repeat an item")), { uniqueItems: true });
}

/** Checks a value and gives back that same value, never zod's copy: what is hashed must stay as it was read. */
export function validate<T extends z.ZodMiniType>(schema: T, value: unknown): Validated<z.output<T>> {
  // Asking only for yes or no is quicker, and far quicker for a schema from `z.compile`.
  if (z.validate(schema, value)) return { ok: true, value: value as z.output<T> };
  const result = z.safeParse(schema, value, { error: wordIssue, reportInput: true });
  return { ok: false, problems: (result.error?.issues ?? []).flatMap((issue) => problemsOf(issue, [])) };
}

/** Builds a schema when it is first used, so that an unused one costs nothing at start-up. Even `z.lazy` would. */
export function lazySchema<T extends z.ZodMiniType>(build: () => T): () => T {
  let schema: T | undefined;
  return () => (schema ??= build());
}

/** A test of whether a value fits a `lazySchema`. */
export function lazyGuard<T>(build: () => z.ZodMiniType<T>): (value: unknown) => value is T {
  const schema = lazySchema(build);
  return (value): value is T => z.validate(schema(), value);
}

/** What a stored text holds, or nothing if it is not JSON or does not fit. Not for the standard's files: `2.0` reads as `2`. */
export function parseIfValid<T>(text: string, fits: (value: unknown) => value is T): T | undefined {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  return fits(value) ? value : undefined;
}

export function toJsonSchema(schema: z.ZodMiniType, id: string): Keywords {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return { $schema, $id: id, ...rest };
}

function problemsOf(issue: z.core.$ZodIssue, parent: Problem["path"]): Problem[] {
  const path = [...parent, ...(issue.path as Problem["path"])];
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: "unknown field",
      kind: "unknown_field",
    }));
  }
  const inner = issue.code === "invalid_union" ? intendedBranch(issue.errors) : undefined;
  if (inner) return inner.flatMap((each) => problemsOf(each, path));
  const cause = issue.code === "invalid_key" ? issue.issues[0] : undefined;
  const { message } = cause ?? issue;
  // A union words its own message, which lists the forms that it accepts.
  const isMissing = issue.input === undefined && issue.code !== "invalid_union";
  return [isMissing ? { path, message, kind: "missing_field" } : { path, message }];
}

/** If only one form of a union is of the value's type, that is the form which was meant. */
function intendedBranch(branches: z.core.$ZodIssue[][]): z.core.$ZodIssue[] | undefined {
  const ofThisType = branches.filter(
    (issues) => !issues.some(({ code, path }) => code === "invalid_type" && path.length === 0),
  );
  return ofThisType.length === 1 ? ofThisType[0] : undefined;
}

function wordIssue(issue: Issue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return mismatch(TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`, issue.input);
    case "invalid_value":
      return mismatch(issue.values.map(shown).join(" or "), issue.input);
    case "too_small":
      if (issue.origin === "number") return `must be at least ${issue.minimum}`;
      return issue.minimum === 1 ? "must not be empty" : `must have a length of at least ${issue.minimum}`;
    case "too_big":
      return issue.origin === "number"
        ? `must be at most ${issue.maximum}`
        : `must have a length of at most ${issue.maximum}`;
    case "invalid_format":
      return `must match ${issue.pattern ?? issue.format}, not ${shown(issue.input)}`;
    default:
      return "is not in a form that this field accepts";
  }
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  object: "an object",
  record: "an object",
};

function mismatch(expected: string, input: unknown): string {
  return input === undefined
    ? `is missing; it must be ${expected}`
    : `must be ${expected}, not ${shown(input)}`;
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  return isJsonObject(value) ? "an object" : cut(inlineJson(value), 60);
}
