// For dwp's own packages. Any release may change it.

export { withMissingFields } from "./file/complete.ts";
export { isSameName, nameOf } from "./file/names.ts";
export { writePlanFile } from "./file/write.ts";
export { adoptPlan } from "./folder/adopt.ts";
export { writeStarter } from "./folder/draft.ts";
export { readLink } from "./folder/link.ts";
export { createPlanFile, fileTaken, type Preview, previewEdit, previewPlan } from "./folder/preview.ts";
export { planToApprove } from "./folder/propose.ts";
export { proposeWidening, type WideningProposal, widen } from "./folder/widen.ts";
export { type ProjectCommands, projectCommands, suiteOf } from "./project/commands.ts";
