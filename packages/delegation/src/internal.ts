// For dwp's own packages. Any release may change it.

export { ACTIVITY_FILE, ACTIVITY_SCHEMA, type ActivityEntry, readActivity } from "./run-folder/activity.ts";
export {
  briefOf,
  createRun,
  isRunOutcome,
  LOG_FILE,
  OUTCOME_FILE,
  outcomeOf,
  type ProcessNote,
  type Run,
  type RunOutcome,
  readFact,
  readRun,
  recordOutcome,
  runFilePointer,
  type Worktree,
  writeFact,
} from "./run-folder/files.ts";
export { hasHitLimit, isPassingTrouble, needsAttention } from "./run-folder/outcomes.ts";
export {
  liveProcess,
  noteProcess,
  type Standing,
  standingOf,
  wasLaunchedHere,
} from "./run-folder/standing.ts";
export { transportOf, viaRefusal } from "./writer/addon.ts";
export {
  admit,
  appendToBooks,
  booksOf,
  DelegationRefused,
  detectAbilities,
  newDelegationId,
  openForLaunch,
  recordRefusal,
  taskIdOf,
  transactDelegation,
} from "./writer/admit.ts";
export { type DelegationEnd, endDelegation } from "./writer/close.ts";
export { delegableTask } from "./writer/conditions.ts";
export { checkoutAtLaunch } from "./writer/read-only.ts";
