export { assertMayAct, confirmLead, type LeadStatus, readLead } from "./authority.ts";
export type { Caller } from "./rules/caller.ts";
export { addressOf, callerName } from "./rules/caller.ts";
export type { LeadChange, LeadRecord } from "./rules/record.ts";
