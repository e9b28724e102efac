// For dwp's own packages. Any release may change it.

export { recordedUsage, runStatusOf } from "./live/run-status.ts";
export { elapsedText, estimateText, landedText, queueText, usageText } from "./live/wording.ts";
export { leadOf, otherLead } from "./status/lead.ts";
