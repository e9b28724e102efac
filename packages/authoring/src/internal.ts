// For dwp's own packages. Any release may change it.

export { adoptPlan } from "./folder/adopt.ts";
export { writeStarter } from "./folder/draft.ts";
export { planToApprove } from "./folder/propose.ts";
export { type ProjectCommands, projectCommands, type Suggestion, suiteOf } from "./project/commands.ts";
