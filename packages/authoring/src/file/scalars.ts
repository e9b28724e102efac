import type { Scalar } from "yaml";
import type { SchemaNode } from "./schema-nodes.ts";

const SWITCHES = new Map([
  ["true", true],
  ["yes", true],
  ["on", true],
  ["false", false],
  ["no", false],
  ["off", false],
]);

/**
 * A value's type follows from its field, and not from YAML's guess or the quotes around it: `check: true` is a
 * command, `id: 01` is a name, and `timeout: "90"` is a number.
 */
export function typedValue({ value, source }: Scalar, forms: readonly SchemaNode[]): unknown {
  const takes = (type: string): boolean =>
    forms.some((form) => form.type === type || (Array.isArray(form.type) && form.type.includes(type)));
  const text = typeof value === "string" ? value : (source ?? String(value));
  if (takes("number") || takes("integer")) {
    if (typeof value === "number") return value;
    if (/^\s*-?\d+(\.\d+)?\s*$/.test(text)) return Number(text);
  }
  if (takes("boolean")) return SWITCHES.get(text.toLowerCase()) ?? (takes("string") ? text : value);
  return takes("string") ? text : value;
}
