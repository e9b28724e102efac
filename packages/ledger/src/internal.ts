// For dwp's own packages. Any release may change it.

export { measureKey } from "./check/comparison.ts";
export {
  KEPT_RUNS_DIR,
  type KeptRun,
  keepRun,
  keptRun,
  type RunSlot,
  startTimeOf,
} from "./check/kept-runs.ts";
export { type CheckResult, runCheck } from "./check/run-check.ts";
export { isSilentByDesign } from "./check/silent-tools.ts";
export { filesRunBy, TEST_FILE, testFilesNamedIn } from "./check/test-files.ts";
export { stepForPlan } from "./locate/selector.ts";
export { allocatePlan } from "./plans/allocate.ts";
export { fieldsOf, type PacketFile, packetFiles, sidecarOf } from "./plans/packets.ts";
export { writeReport } from "./plans/report-file.ts";
export {
  checkFlaked,
  failedAtStartMessage,
  type SuiteRun,
  startMeasured,
  suiteRan,
} from "./records/check-history.ts";
export {
  CLASS_LIST,
  CLASS_NAMES,
  CLASSES,
  classNamed,
  type EscalationClass,
} from "./records/escalation-classes.ts";
export {
  DOUBT_TOPIC,
  doubtAccepted,
  type Examination,
  type RecordedDoubt,
  workExamined,
} from "./records/examinations.ts";
export {
  type HiddenTests,
  hiddenPathsOf,
  hiddenTestsFailed,
  PERSONS_HIDDEN_DIR,
  TESTERS_HIDDEN_DIR,
} from "./records/hidden-tests.ts";
export {
  baseMoved,
  branchedFrom,
  type FailedLanding,
  landingFailed,
  landingPushed,
  workLanded,
} from "./records/landings.ts";
export type { PairMark } from "./records/marks.ts";
export { confirmationMark, runMark } from "./records/marks.ts";
export { isLeadsRun, mergesFold, workMerged } from "./records/merges.ts";
export {
  agentStarted,
  checkTried,
  handoffAccepted,
  handoffWritten,
  leftOut,
  PATHS_RECORDED,
  poolDeclared,
  taskDone,
} from "./records/statements.ts";
export { personTold, stopAsked } from "./records/steering.ts";
export { checkKey, criterionKey, isAgreement, TERMINAL_MARKER } from "./records/vocabulary.ts";
export { liftingStep } from "./rules/blocker.ts";
export { preparationOf } from "./rules/confinement.ts";
export {
  describeDoubts,
  doubtQuestion,
  doubtRefusal,
  namesOfDoubts,
} from "./rules/doubts.ts";
export { openPlanCriteria, planCriterionStep } from "./rules/plan-criteria.ts";
export { protectedRefusal, scopeOf, writablePaths } from "./rules/scope.ts";
export { ledgerIdentity, replaySnapshot, snapshotFold } from "./snapshot/project.ts";
export { pulledPaths } from "./tree/pulled.ts";
export { startingCommit } from "./tree/saved-start.ts";
export { excludedPaths, takeTree, treeChanges } from "./tree/tree.ts";
export { missingMarker } from "./verbs/append.ts";
export { checkInvariants } from "./verbs/check-invariants.ts";
export {
  assertStillCurrent,
  type CheckSettings,
  checkSettings,
  interrupted,
  invariantSettings,
  variablesInWorkspace,
} from "./verbs/check-settings.ts";
export { setClosed } from "./verbs/close.ts";
export { completeCommit, judgeCompletion } from "./verbs/complete.ts";
export { findReusableRun, otherCommandRefusal } from "./verbs/gate.ts";
export { rollJournal, writeSnapshot } from "./verbs/maintain.ts";
export { personActor } from "./verbs/person.ts";
export { repairJournal } from "./verbs/repair.ts";
export { withStagedLog } from "./verbs/staged-log.ts";
export { reopenTask, startAtCommit } from "./verbs/start.ts";
export { withLockOf } from "./write/access.ts";
export { type Question, raise, resolutionOf, type Signature } from "./write/escalations.ts";
export { openForWork, type Transaction, transact } from "./write/transaction.ts";
