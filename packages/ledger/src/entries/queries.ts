// What a plan's records say. Nothing here writes.
export {
  contractRevisions,
  liveDocument,
  revisionDocuments,
  revisionsBeside,
  storedContract,
} from "../plans/contracts.ts";
export { landingOf, landingsOf } from "../records/landings.ts";
export {
  amendmentsInForce,
  approvalsOf,
  askedStopOf,
  attemptOf,
  baseOf,
  blockerOf,
  controlPairsOf,
  criticalReviewOf,
  declaredPoolOf,
  escalationsOf,
  evidenceCountOf,
  flakyChecksOf,
  hasStarted,
  hiddenTestsOf,
  lastStartSeqOf,
  latestDelegationOf,
  latestObservedRunOf,
  latestRunOf,
  planReviewOf,
  reviewOf,
  startedTaskIds,
  suiteAtStartOf,
  toldOf,
  wasApproved,
} from "../records/queries.ts";
export type { AskedStop, Attempt, Run } from "../records/types.ts";
export { type Circumstance, isCircumstance, isRealFailure, REVIEW_STATES } from "../records/vocabulary.ts";
export { closureOf } from "../rules/closure.ts";
export { openDoubts, scrutinyOf } from "../rules/doubts.ts";
export { type InvariantStanding, invariantStandings } from "../rules/invariants.ts";
export { declaredCheck, findIntent, findTask, type Intent, liveApproval } from "../rules/preconditions.ts";
export {
  doneTasks,
  isTaskDone,
  mergesOfDoneTasks,
  openDelegations,
  openPrerequisites,
  openTasks,
} from "../rules/task-state.ts";
export { standingCompletion } from "../rules/window.ts";
export { type IndexedRun, indexedRuns, lostRuns } from "../verbs/evidence-index.ts";
