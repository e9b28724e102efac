import { isJsonObject, type Json, Refusal } from "@dwp/wire";
import { SCHEMAS, type SchemaEntry } from "./catalog.ts";

/** `plan-contract/v6` or `plan-contract-v6`; a name alone means its newest generation. */
export function schemaNamed(selector: string): SchemaEntry {
  const label = labelIn(selector);
  const found = SCHEMAS.findLast((entry) => entry.label === label || entry.name === selector);
  if (found) return found;
  throw new Refusal({
    kind: "usage",
    code: "unknown_schema",
    message: `dwp has no schema ${label ?? selector}.`,
    next: "dwp schema list",
  });
}

/** The schema to hold a value to. Whatever the selector leaves open, the value's own `schema` field decides. */
export function schemaFor(value: Json, selector: string | undefined, source: string): SchemaEntry {
  const label = isJsonObject(value) && typeof value.schema === "string" ? labelIn(value.schema) : undefined;
  const declared = SCHEMAS.find((entry) => entry.label === label);
  if (selector !== undefined) return declared?.name === selector ? declared : schemaNamed(selector);
  if (declared) return declared;
  throw new Refusal({
    code: "unknown_schema",
    message: label
      ? `${source} declares ${label}, which dwp has no schema for.`
      : `${source} does not name its schema.`,
    next: "Find it with `dwp schema list`, then run `dwp schema validate FILE --schema NAME`.",
  });
}

function labelIn(reference: string): string | undefined {
  const match = /(?:^|\/)([a-z-]+)[/-](v\d+)(?:\.json)?$/.exec(reference);
  return match ? `${match[1]}/${match[2]}` : undefined;
}
