/** The codes that each package refuses with. A package adds its own in its `src/refusal-codes.d.ts`. */
export interface RefusalCodes {
  wire: "invalid_json" | "limit_exceeded" | "system_error";
}
