// For dwp's own packages. Any release may change it.

export { examineWork, signsBetween } from "./doubts/examine.ts";
export { screenPlanFile } from "./export/screen.ts";
export { completeGated, runChecks } from "./finish.ts";
export { hiddenFilesOf, keepTestersFiles, withHiddenFiles } from "./hidden/files.ts";
export { tryHiddenTests, whichFailed } from "./hidden/trial.ts";
export { checkOf, type NamedCheck, runKeyOf, settingsOf, suiteOf } from "./named-checks.ts";
export { saveReceipt } from "./receipt.ts";
export { recordReview } from "./review.ts";
export { withScratchDir } from "./scratch.ts";
export { lacksStartValue, measureAtStart, recordStartValue } from "./start-values.ts";
export { failuresOf, newFailuresOf, type SuiteResult } from "./suite.ts";
export type { SharedWorkspaces } from "./trials/leg.ts";
export { verifyAll } from "./verify/all.ts";
export { repairPlan } from "./verify/repair.ts";
export type { Rerun } from "./verify/rerun.ts";
export { rerunGroups } from "./verify/rerun.ts";
export { verifyWith } from "./verify/verify.ts";
export { type RenderRequest, renderViews } from "./views/render.ts";
