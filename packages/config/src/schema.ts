import { lengthOf } from "@dwp/wire";
import { patterned, schemaUrl, withKeywords } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { ABILITIES, ADDON_KEY } from "./names.ts";

const VERSION_TAG = /^v\d+\.\d+\.\d+(-[0-9A-Za-z.]+)?$/;
const NOTE = /^[^\n\r]*$/;
const MAX_NOTE_LENGTH = 200;

export const isVersionTag = (value: unknown): boolean => typeof value === "string" && VERSION_TAG.test(value);

export const isNote = (value: unknown): boolean =>
  typeof value === "string" && value !== "" && NOTE.test(value) && lengthOf(value) <= MAX_NOTE_LENGTH;

export const addonKeySchema = (): z.ZodMiniString<string> =>
  patterned(ADDON_KEY, "a lowercase name such as agentkit");

export const versionTagSchema = (): z.ZodMiniString<string> => patterned(VERSION_TAG, "a tag such as v1.2.3");

/** A whole file. The reader goes value by value instead, so that one bad value costs only itself. */
export function configSchema(): z.ZodMiniType {
  const flag = z.optional(z.boolean());
  const note = withKeywords(z.string().check(z.refine(isNote, "must be one line of 1-200 characters")), {
    minLength: 1,
    maxLength: MAX_NOTE_LENGTH,
    pattern: NOTE.source,
  });
  const entry = z.strictObject({
    enabled: z.boolean(),
    version: z.optional(versionTagSchema()),
    note: z.optional(note),
  });
  return z.looseObject({
    schema: z.optional(z.literal(schemaUrl("dwp-config/v1"))),
    addons: z.optional(z.record(addonKeySchema(), entry)),
    benchmark: z.optional(z.looseObject({ enabled: flag, learnings: flag })),
    host: z.optional(z.strictObject(Object.fromEntries(ABILITIES.map((ability) => [ability, flag])))),
  });
}
