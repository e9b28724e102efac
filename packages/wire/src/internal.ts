// For dwp's own packages. Any release may change it.

export { sha256 } from "./digest.ts";
export { pathText } from "./document.ts";
export * from "./index.ts";
export { type Instant, instantOf } from "./instant.ts";
export { type LinePiece, LineSplitter } from "./lines.ts";
export { markdownFence, markdownTable, markdownText } from "./markdown.ts";
export { float } from "./numbers.ts";
export { fitsNesting, isJsonObject, MAX_NESTING, parseJsonLine } from "./parse-json.ts";
export { denied, isRefusal, orRefusal, type RefusalFields, unlessRefused } from "./refusal.ts";
export { commandsRunBy } from "./shell/commands.ts";
export { splitCommand, withPaneFlag, withPlanFlag } from "./shell/dwp-command.ts";
export { shellTokens, shellWord, simpleCommands } from "./shell/words.ts";
export { asRefusal } from "./system-error.ts";
export { byCodePoint, countOf, cut, isBlank, lengthOf, someOf, stringOf } from "./text.ts";
export { inlineJson, textOf } from "./write-json.ts";
