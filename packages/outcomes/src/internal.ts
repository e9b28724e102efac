// For dwp's own packages. Any release may change it.

export { isPlanFileName, listPlanFiles } from "./export/plan-files.ts";
export { screenPlanFile } from "./export/screen.ts";
export { runChecks } from "./finish.ts";
export * from "./index.ts";
export { saveReceipt } from "./receipt.ts";
export { recordReview } from "./review.ts";
export { acknowledgeLostLogs } from "./verify/acknowledge.ts";
export type { Rerun } from "./verify/rerun.ts";
export { VIEW_NAMES, type ViewName } from "./views/pages.ts";
export { type RenderRequest, renderViews } from "./views/render.ts";
