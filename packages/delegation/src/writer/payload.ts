import { isReservedNote } from "@dwp/journal";
import { type JsonObject, lengthOf, Refusal } from "@dwp/wire";

export function someFields(source: object, keys: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(source).filter(([key]) => keys.includes(key)));
}

/** The caller's note. It is checked here because it is joined to ours and cut before the event is. */
export function noteOf({ note = null }: JsonObject): string | undefined {
  if (note === null) return undefined;
  if (typeof note !== "string" || lengthOf(note) > 500)
    throw invalidPayload("note must be text of at most 500 characters.");
  if (isReservedNote(note)) throw invalidPayload("note must not hold a [dwp/1 mark: only dwp writes those.");
  return note;
}

export function invalidPayload(message: string): Refusal {
  return new Refusal({ code: "invalid_event", message, next: "Fix the payload and run the command again." });
}
