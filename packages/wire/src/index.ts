export { digestOf, sha256 } from "./digest.ts";
export {
  describeProblems,
  type FieldPath,
  type JsonDocument,
  type Problem,
  parseDocument,
  pathText,
} from "./document.ts";
export { type Instant, instantOf } from "./instant.ts";
export { type LinePiece, LineSplitter } from "./lines.ts";
export { ExactNumber, float, type Numeric } from "./numbers.ts";
export {
  fitsNesting,
  isJsonObject,
  type Json,
  type JsonObject,
  MAX_NESTING,
  parseJson,
  parseJsonLine,
} from "./parse-json.ts";
export {
  denied,
  isRefusal,
  orRefusal,
  orThrow,
  Refusal,
  type RefusalCode,
  type RefusalFields,
  type RefusalKind,
  unlessRefused,
} from "./refusal.ts";
export { asRefusal } from "./system-error.ts";
export { byCodePoint, countOf, cut, isBlank, lengthOf, printable, someOf, stringOf } from "./text.ts";
export { canonicalJson, inlineJson, prettyJson, textOf } from "./write-json.ts";
