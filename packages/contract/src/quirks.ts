import { cut, isJsonObject, type Json, type JsonObject } from "@dwp/wire";

const PATTERNED = new Set([
  "spec_version",
  "plan",
  "contract_id",
  "parent_contract_id",
  "created_at",
  "timestamp",
  "id",
  "criterion",
  "prerequisites",
]);
const WITH_ANY_DIGITS = new Set(["spec_version", "created_at", "timestamp"]);

/**
 * The standard's reference accepts a little more than its schema does, and may have recorded it. This copy has
 * those values fixed. It is only for checking the shape: the original is what is hashed and used.
 */
export function withoutQuirks(value: Json, key = ""): Json {
  if (typeof value === "string") return fixText(value, key);
  if (Array.isArray(value)) return value.map((item) => withoutQuirks(item, key));
  if (!isJsonObject(value)) return value;
  const members = Object.entries(value).flatMap(([name, member]) => {
    const fixed = fixMember(value, name, member);
    return fixed === undefined ? [] : [[name, fixed]];
  });
  const fixed: JsonObject = Object.fromEntries(members);
  if (key === "" && typeof fixed.title === "string") fixed.title = cut(fixed.title, 200);
  return fixed;
}

function fixMember(parent: JsonObject, name: string, member: Json): Json | undefined {
  if (member === null && (name === "contract_id" || name === "parent_contract_id")) return undefined;
  if (member === null && name === "autonomy" && String(parent.schema).includes("/v8")) return undefined;
  if (name === "metering_source" && (member || parent.enforcement === "advisory")) return "any";
  return withoutQuirks(member, name);
}

/** Python's `$` also matches before a final newline, and its `\d` matches the digits of every script. */
function fixText(text: string, key: string): string {
  const line = PATTERNED.has(key) ? text.replace(/\n$/, "") : text;
  return WITH_ANY_DIGITS.has(key) ? line.replace(/(?![0-9])\p{Nd}/gu, "0") : line;
}
