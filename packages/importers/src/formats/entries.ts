// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas
/* What the JSON formats share: one bad entry is named by its line, and the others are still read. */
import { ExactNumber, type FieldPath, isJsonObject, type JsonDocument, pathText, Refusal } from "@dwp/wire";
import { lineFinder } from "@dwp/wire/internal";
import { validate } from "@dwp/wire/schema";
import * as z from "zod/mini";
import type { Note, Place } from "../foreign.ts";

export interface Entries<T> {
  readonly entries: (T & { readonly place: Place })[];
  readonly notes: Note[];
}

const MOST_ENTRIES = 10_000;

export const keyField = () => z.union([z.string(), z.number()], "must be a name or a number");
export const textField = () => z.nullish(z.string());

/** A status or a kind, however it was typed. */
export function labelOf(typed: string | null | undefined): string {
  return (
    (typed ?? "")
      .normalize("NFKC")
      .toLowerCase()
      .match(/\p{L}+/gu)
      ?.join("-") ?? ""
  );
}

/** The number in a priority such as `2`, `"2"` or `"P2"`. */
export function rankOf(priority: string | number | null | undefined): number | undefined {
  const [digits] = /\d+(\.\d+)?/.exec(String(priority)) ?? [];
  return digits === undefined ? undefined : Number(digits);
}

export function entriesAt<T extends object>(
  document: JsonDocument,
  path: FieldPath,
  values: readonly unknown[],
  schema: z.ZodMiniType<T>,
): Entries<T> {
  if (values.length > MOST_ENTRIES) {
    throw new Refusal({
      code: "limit_exceeded",
      message: `${document.source} lists more than 10,000 tasks.`,
      next: "Copy those that you want into a file of their own, and import that.",
    });
  }
  const lineOf = lineFinder(document);
  const placed = values.map((value, at) => ({
    value,
    place: { file: document.source, line: lineOf([...path, at]) },
  }));
  return checkedEntries(placed, schema);
}

export function checkedEntries<T extends object>(
  placed: readonly { value: unknown; place: Place }[],
  schema: z.ZodMiniType<T>,
): Entries<T> {
  const found: Entries<T> = { entries: [], notes: [] };
  for (const { value, place } of placed) {
    const checked = validate(schema, withPlainNumbers(value));
    if (checked.ok) found.entries.push({ ...checked.value, place });
    else {
      const faults = checked.problems.map(({ path, message }) => `${pathText("", path) || "it"} ${message}`);
      found.notes.push({ ...place, message: `this task is left out: ${faults.join("; ")}` });
    }
  }
  return found;
}

/** Only the standard's own files tell `2.0` from `2`. */
function withPlainNumbers(value: unknown): unknown {
  if (value instanceof ExactNumber) return Number(value);
  if (Array.isArray(value)) return value.map(withPlainNumbers);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, withPlainNumbers(field)]));
}
