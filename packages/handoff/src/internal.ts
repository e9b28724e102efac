// For dwp's own packages. Any release may change it.

export { describeCapacity } from "./capacity.ts";
export { changePlanLead } from "./change-lead.ts";
export { closeSpentPane } from "./spent-pane.ts";
export { recordTrail, type Succession, succession, tryRecordTrail } from "./trail.ts";
export { itemText } from "./view.ts";
