export type { Tampering } from "./chain.ts";
export { describeTampering } from "./chain.ts";
export { eventSchemaUrl, schemaOfType } from "./events/schema.ts";
export type { Actor, Entry, EventDraft, EventType, JournalEvent, Payload } from "./events/types.ts";
export { contractProblems, validateEvent } from "./events/validate.ts";
export type { Fold } from "./fold.ts";
export { isReservedNote, isReservedStatement, proseOf } from "./grammar.ts";
export { auditJournal } from "./store/audit.ts";
export { type Archive, isJournalFile, JOURNAL_FILE } from "./store/files.ts";
export { readJournalFile } from "./store/lines.ts";
export {
  type BadLine,
  describeBadLine,
  type History,
  type ReplayOptions,
  readHistory,
} from "./store/replay.ts";
