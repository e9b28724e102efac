import { lazySchema, patterned, uniqueArray } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { NAME } from "./caller.ts";

export const RECORD_SCHEMA = "herdr-peers/lead-v1";
export const MAX_EPOCH = 1_000_000;
export const MAX_LISTED = 32;

const address = lazySchema(() => patterned(NAME, "a Herdr address or a short name"));
const addresses = lazySchema(() => uniqueArray(address()).check(z.maxLength(MAX_LISTED)));
const epoch = lazySchema(() => z.int().check(z.gte(1), z.lte(MAX_EPOCH)));
const instant = lazySchema(() =>
  patterned(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/, "a time such as 2026-01-31T09:00:00Z"),
);
const planId = lazySchema(() =>
  patterned(/^[A-Za-z0-9][\w.-]*(\/[A-Za-z0-9][\w.-]*)*$/, "a plan id").check(z.maxLength(128)),
);

export const leadRecordFormat = lazySchema(() =>
  z
    .strictObject({
      schema: z.literal(RECORD_SCHEMA),
      plan: planId(),
      lead: z.nullable(address()),
      epoch: epoch(),
      succession: addresses(),
      lanes: addresses(),
      updated_at: instant(),
      repo_root: z.optional(z.nullable(z.string())),
    })
    .check(
      z.refine(
        ({ lead, succession, lanes }) => lead === null || ![...succession, ...lanes].includes(lead),
        "must not list its lead as a successor or a lane",
      ),
    ),
);

/** The step that began an epoch. */
export const leadChangeFormat = lazySchema(() =>
  z.object({
    epoch: epoch(),
    via: z.enum(["claim", "handover", "takeover", "release"]),
    lead: z.nullable(address()),
    previous: z.nullable(address()),
    reason: z.optional(z.string()),
    at: instant(),
  }),
);

/** What a store holds for one plan: the standard's closed record, and our own facts beside it. */
export const leadEntryFormat = lazySchema(() =>
  z.object({
    schema: z.literal("dwp/lead/v1"),
    /** New with every swap. */
    id: z.string(),
    record: leadRecordFormat(),
    via: z.enum(["claim", "refresh", "handover", "takeover", "release"]),
    /** Who took that step. */
    by: address(),
    /** When this epoch began, in milliseconds by the clock of whoever began it. */
    began_ms: z.optional(z.int()),
    /** The members that keep a heartbeat, so that its absence means they are gone. */
    processes: z.array(address()),
    /** The latest epochs, oldest first, for the next lead to journal. */
    changes: z.array(leadChangeFormat()),
  }),
);

export type LeadRecord = z.output<ReturnType<typeof leadRecordFormat>>;
export type LeadChange = z.output<ReturnType<typeof leadChangeFormat>>;
export type LeadEntry = z.output<ReturnType<typeof leadEntryFormat>>;
