// biome-ignore-all lint/nursery/useExplicitReturnType: the types are inferred from the schemas
/* What the JSON formats share: one bad entry is named by its line, and the others are still read. */
import { type FieldPath, type JsonDocument, pathText } from "@dwp/wire";
import { lineFinder } from "@dwp/wire/internal";
import { validate } from "@dwp/wire/schema";
import * as z from "zod/mini";
import type { Note, Place } from "../foreign.ts";

export interface Entries<T> {
  readonly entries: (T & { readonly place: Place })[];
  readonly notes: Note[];
}

export const keyField = () => z.union([z.string(), z.number()], "must be a name or a number");
export const textField = () => z.nullish(z.string());

export function entriesAt<T extends object>(
  document: JsonDocument,
  path: FieldPath,
  values: readonly unknown[],
  schema: z.ZodMiniType<T>,
): Entries<T> {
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
    const checked = validate(schema, value);
    if (checked.ok) found.entries.push({ ...checked.value, place });
    else {
      const faults = checked.problems.map(({ path, message }) => `${pathText("", path) || "it"} ${message}`);
      found.notes.push({ ...place, message: `this task is left out: ${faults.join("; ")}` });
    }
  }
  return found;
}
