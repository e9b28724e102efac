// For dwp's own packages. Any release may change it.

export { type BackfillFinding, backfill } from "./backfill.ts";
export { readDescriptor } from "./installed.ts";
export { callTransport } from "./transport-host.ts";
