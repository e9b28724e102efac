import type { Json } from "@dwp/wire";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import * as z from "zod/mini";
import { denied } from "../rules/refusals.ts";
import type { Owner } from "./owner.ts";

/** What is stored under a key for as long as a process keeps renewing it. */
export interface Holding {
  readonly schema: "dwp/hold/v1";
  /** Tells two holds of one process apart. */
  readonly id: string;
  readonly owner: Owner;
  readonly ttl_s: number;
  readonly value: Json;
}

const isHolding = lazyGuard<Holding>(() =>
  z.object({
    schema: z.literal("dwp/hold/v1"),
    id: z.string(),
    owner: z.object({
      host: z.string(),
      pid_space: z.string(),
      pid: z.number(),
      start: z.optional(z.string()),
    }),
    ttl_s: z.number(),
    value: z.custom<Json>(),
  }),
);

/** A damaged hold is refused, not taken for a free one: its holder may be alive. */
export function parseHolding(text: string, source: string): Holding {
  const holding = parseIfValid(text, isHolding);
  if (holding) return holding;
  throw denied(
    "store_unreachable",
    `Nobody can tell which processes are at work on this plan: ${source} is damaged.`,
    `Stop every lead and worker of the plan, then delete ${source}.`,
  );
}
