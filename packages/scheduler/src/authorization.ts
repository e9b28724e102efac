import type { JournalEvent } from "@dwp/journal";

/** The standard's shape of a "no", with the next step added. */
export interface Refused {
  readonly decision: "refuse";
  readonly rule: string;
  readonly reason: string;
  readonly next: string;
}

export type Accepted = { readonly decision: "accept"; readonly checks: readonly string[] } & (
  | { readonly type: "select"; readonly task: string }
  | { readonly type: "adapt"; readonly event: JournalEvent<"adaptation"> }
);

export type Authorization = Accepted | Refused;

export function refused(rule: string, reason: string, next: string): Refused {
  return { decision: "refuse", rule, reason, next };
}
