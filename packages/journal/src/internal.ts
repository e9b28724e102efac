// For dwp's own packages. Any release may change it.

export { buildKey } from "./build-key.ts";
export { acknowledgementMark } from "./chain.ts";
export { BLOCKER_FIELDS, blockerFields, blockerProblems, RESOLVER_KEYWORDS } from "./events/blocker.ts";
export { verdictOf } from "./events/rules.ts";
export type { MarkFacts } from "./events/types.ts";
/** @public Nothing imports these, but the declarations of other packages name them. */
export type { MarkKind, Statement } from "./grammar.ts";
export { defineMark, defineStatement, type FactsOf } from "./grammar.ts";
export { appendEvent } from "./store/append.ts";
export { CACHE_DIR, readCached, writeCached } from "./store/cache.ts";
export { copyOf } from "./store/copy.ts";
export { dropBadLines, keepAside, repairTail } from "./store/repair.ts";
export { archiveLiveEvents } from "./store/roll.ts";
