// For dwp's own packages. Any release may change it.

export type { AmendmentChanges } from "./changes.ts";
export { draftWarnings } from "./draft-rules.ts";
export { stamped } from "./identity.ts";
export { criterionId, limitId, planFolderName, planName, taskId } from "./ids.ts";
export * from "./index.ts";
export { commandName, isControlled, isRunnable, schedulingOf } from "./lookup.ts";
export { manifestFor } from "./manifest.ts";
export { overlapsAmong } from "./overlap.ts";
export { isPolicyDependency, ownPathsOf, policyDependency, testsOf } from "./policy.ts";
export { MAX_TASKS, problemsAsDraft } from "./read.ts";
export { reviewContract } from "./review.ts";
export { linkProblems, planAmendment } from "./revisions.ts";
export { CAPABILITIES } from "./shape.ts";
