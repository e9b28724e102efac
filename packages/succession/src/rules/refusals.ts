import { Refusal, type RefusalCode } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import type { Caller } from "./caller.ts";
import type { LeadRecord } from "./record.ts";

export function denied(code: RefusalCode, message: string, next = "dwp lead show"): Refusal {
  return new Refusal({ kind: "denied", code, message, next });
}

export function noLead(): Refusal {
  return denied("no_lead", "The plan has no lead.", "dwp lead claim");
}

export function notTheLead(record: LeadRecord | undefined, { name, epoch }: Caller): Refusal {
  const now = record
    ? `${record.lead ?? "nobody"} leads this plan, at epoch ${record.epoch}`
    : "it has no lead";
  if (epoch !== undefined) {
    return denied(
      "not_the_lead",
      `${name ?? "The caller"} is not the lead at epoch ${epoch}: ${now}.`,
      "Stand down. To see who leads: dwp lead show",
    );
  }
  return denied(
    "not_the_lead",
    `${name ?? "A caller with no name"} is not the lead: ${now}.`,
    name === undefined
      ? "Give your own name with --pane or DWP_PANE. If the lead is gone: dwp lead takeover --pane NAME"
      : `Leave this to ${record?.lead}. If it is gone: dwp lead takeover --pane ${shellWord(name)}`,
  );
}

/** A store that cannot be asked stops every write: a guess could give the plan two leads. */
export function storeUnreachable(store: string, cause: string, next: string): Refusal {
  return denied("store_unreachable", `The lead store ${store} cannot be asked: ${cause}.`, next);
}
