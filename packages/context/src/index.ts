export { accountingOf } from "./accounting.ts";
export { deadEndsOf } from "./dead-ends.ts";
export { contextFold } from "./fold.ts";
export { freshnessOf } from "./freshness.ts";
export { contextManifest, deriveManifest, pruneManifest } from "./manifest.ts";
export { deadEndItem, manifestMarkdown } from "./markdown.ts";
export type { ContextManifest, DeadEnd, NextAction } from "./types.ts";
