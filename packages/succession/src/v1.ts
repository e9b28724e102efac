import { leadEntryFormat, leadRecordFormat } from "./rules/record.ts";

export type { LeadChange, LeadEntry, LeadRecord } from "./rules/record.ts";
export const leadEntrySchema = leadEntryFormat();
export const leadRecordSchema = leadRecordFormat();
