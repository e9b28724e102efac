// For dwp's own packages. Any release may change it.

export { screenPlanFile } from "./export/screen.ts";
export { runChecks } from "./finish.ts";
export { saveReceipt } from "./receipt.ts";
export { recordReview } from "./review.ts";
export { acknowledgeLostLogs } from "./verify/acknowledge.ts";
export type { Rerun } from "./verify/rerun.ts";
export { type RenderRequest, renderViews } from "./views/render.ts";
