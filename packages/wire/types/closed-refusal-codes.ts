// Only the type check of the whole repository reads this file. To a build and to addons, a code is any string.
import type { RefusalCode } from "../src/refusal.ts";

declare module "../src/refusal-codes.ts" {
  interface RefusalCodes {
    closed: never;
  }
}

// @ts-expect-error No package declares this code.
"misspelt" satisfies RefusalCode;
