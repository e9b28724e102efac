export { confirmLead, type LeadStatus, readLead } from "./authority.ts";
export type { Caller } from "./rules/caller.ts";
export type { LeadRecord } from "./rules/record.ts";
