export {
  type LeadChange,
  type LeadEntry,
  type LeadRecord,
  leadEntrySchema,
  leadRecordSchema,
} from "./rules/record.ts";
