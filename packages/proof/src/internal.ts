// For dwp's own packages. Any release may change it.

export { type CollectorRequest, collectReport } from "./reports/collect.ts";
