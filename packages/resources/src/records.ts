import type { EventDraft } from "@dwp/journal";
import { defineStatement } from "@dwp/journal/internal";
import * as z from "zod/mini";
import type { Metered } from "./units.ts";

export type LimitTurn = "exhausted" | "recovered";
export type Disposition = "released" | "committed";

/** What one run consumed. A quantity that it did not report is left out, never zero. */
export type Usage = Readonly<Partial<Record<Metered, number>>>;

export const LIMIT_RECORD = /^LIMIT: (exhausted|recovered) ([a-z][a-z0-9_]*)(?:: (.*))?$/;
export const SETTLEMENT_RECORD = /^RESERVATION: (\S+): (released|committed)(?:: (.*))?$/;

/** Budget set aside for a delegation, by limit id. */
export const RESERVED = defineStatement("reserve", () =>
  z.object({ id: z.string(), amounts: z.record(z.string(), z.number()) }),
);

/** What a delegation used. It has been added to the samples of `limits`, so its reservation for those no longer counts. */
export const MEASURED = defineStatement("usage", () =>
  z.object({
    id: z.string(),
    usage: z.object({ usd: z.optional(z.number()), tokens: z.optional(z.number()) }),
    limits: z.array(z.string()),
  }),
);

/** An agent was started in the plan's own checkout. The standard has no event for that, yet it is a dispatch. */
export const IN_PLACE_RUN = defineStatement("in-place-began", () =>
  z.object({ id: z.string(), task: z.string(), account: z.string(), prompt_digest: z.string() }),
);

export function limitRecord(turn: LimitTurn, limit: string, detail: string): EventDraft<"observation"> {
  return record(`LIMIT: ${turn} ${limit}`, detail);
}

export function settlementRecord(key: string, how: Disposition, detail: string): EventDraft<"observation"> {
  return record(`RESERVATION: ${key}: ${how}`, detail);
}

/** A record is matched as one line, so a detail with a line break would silently void it. */
export function oneLine(detail: string): string {
  return detail.replace(/[\r\n\u2028\u2029]+/g, " ").trim();
}

function record(head: string, detail: string): EventDraft<"observation"> {
  return {
    type: "observation",
    statement: [head, oneLine(detail)].filter(Boolean).join(": "),
    trust: "asserted",
    actor: { kind: "helper", identity: "dwp resources.py" },
  };
}
