export type { Format } from "./foreign.ts";
export { type Imported, type ImportRequest, importPlan } from "./import.ts";
