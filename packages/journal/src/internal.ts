// For dwp's own packages. Any release may change it.

export { buildKey } from "./build-key.ts";
export { acknowledgementMark, describeTampering } from "./chain.ts";
export { verdictOf } from "./events/rules.ts";
export { eventSchemaUrl, schemaOfType } from "./events/schema.ts";
export type { MarkFacts } from "./events/types.ts";
export { contractProblems } from "./events/validate.ts";
export {
  defineMark,
  defineStatement,
  type FactsOf,
  isReservedNote,
  isReservedStatement,
  type MarkKind,
  type Statement,
} from "./grammar.ts";
export * from "./index.ts";
export { appendEvent } from "./store/append.ts";
export { auditJournal } from "./store/audit.ts";
export { CACHE_DIR, readCached, writeCached } from "./store/cache.ts";
export { copyOf } from "./store/copy.ts";
export { type Archive, isJournalFile, JOURNAL_FILE } from "./store/files.ts";
export { readJournalFile } from "./store/lines.ts";
export { dropBadLines, keepAside, repairTail } from "./store/repair.ts";
export { describeBadLine } from "./store/replay.ts";
export { archiveLiveEvents } from "./store/roll.ts";
