import { type Generation, planName } from "@dwp/contract";
import { hex64, integer, schemaUrl, sized, text, time, withKeywords } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { BLOCKER_KEYWORDS } from "./blocker.ts";
import { PAYLOADS, type Strictness } from "./payloads.ts";
import type { EventType, JournalEvent } from "./types.ts";

const EVENT_TYPES = Object.keys(PAYLOADS) as EventType[];

const NOT_YET: Readonly<Record<Generation, readonly EventType[]>> = {
  v6: ["delegation", "blocker"],
  v7: ["blocker"],
  v8: [],
};

/** What JSON Schema can say of the delegation rules in `rules.ts`. */
const DELEGATION_KEYWORDS = {
  anyOf: [{ properties: { state: { not: { const: "launched" } } } }, { required: ["prompt_digest"] }],
  dependentSchemas: { result_path: { properties: { state: { enum: ["completed", "failed"] } } } },
};

const KEYWORDS: Partial<Record<EventType, Record<string, unknown>>> = {
  delegation: DELEGATION_KEYWORDS,
  blocker: BLOCKER_KEYWORDS,
};

export function eventSchemaUrl(generation: Generation): string {
  return schemaUrl(`journal-event/${generation}`);
}

export function eventTypesOf(generation: Generation): EventType[] {
  return EVENT_TYPES.filter((type) => !NOT_YET[generation].includes(type));
}

export function schemaOfType<T extends EventType>(
  generation: Generation,
  type: T,
  strictness: Strictness,
): z.ZodMiniType<JournalEvent<T>> {
  const schema: z.ZodMiniType = z.strictObject({
    schema: z.literal(eventSchemaUrl(generation)),
    type: z.literal(type),
    seq: integer(1),
    ts: time(),
    plan: planName(),
    contract_id: hex64(),
    actor: z.strictObject({
      kind: z.enum(["helper", "agent", "host_adapter", "human"]),
      identity: text(100),
    }),
    note: z.optional(sized(0, 500)),
    ...PAYLOADS[type](strictness),
  });
  const keywords = KEYWORDS[type];
  return (keywords ? withKeywords(schema, keywords) : schema) as z.ZodMiniType<JournalEvent<T>>;
}

/** Any event of one generation: the source of the published JSON Schema. */
export function eventSchema(generation: Generation): z.ZodMiniType<JournalEvent> {
  return z.union(eventTypesOf(generation).map((type) => schemaOfType(generation, type, "write")));
}
