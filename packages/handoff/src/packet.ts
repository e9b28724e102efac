import { integer, lazySchema, schemaUrl } from "@dwp/wire/schema";
import * as z from "zod/mini";

export const PACKET_SCHEMA = schemaUrl("dwp-handoff/v1");
const REASONS = [
  "capacity_critical",
  "capacity_low",
  "context_pressure",
  "usage_limit",
  "lead_handover",
] as const;

export const packetFormat = lazySchema(() => {
  const list = z.array(z.unknown());
  const word = z.optional(z.string());

  return z.strictObject({
    schema: z.literal(PACKET_SCHEMA),
    written_at: z.string(),
    plan: z.string(),
    contract_id: z.nullable(z.string()),
    task: z.string(),
    step: word,
    reason: z.enum(REASONS),
    repo: z.string(),
    checkout: z.string(),
    branch: z.string(),
    head: z.string(),
    pushed: z.boolean(),
    dirty: z.array(z.string()),
    done: list,
    verified: list,
    not_verified: list,
    next: list.check(z.minLength(1)),
    open_asks: list,
    decisions: list,
    lanes: list,
    lead: z.optional(z.nullable(z.string())),
    epoch: z.optional(z.nullable(integer())),
    from: z.strictObject({
      agent: word,
      vendor: word,
      profile: word,
      pane: z.string().check(z.minLength(1)),
      capacity: word,
    }),
  });
});

export type Packet = z.output<ReturnType<typeof packetFormat>>;
