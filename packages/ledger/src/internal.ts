// For dwp's own packages. Any release may change it.

export { EXIT_EMPTY_PASS, isSilentPass, runCheck } from "./check/run-check.ts";
export { filesRunBy, TEST_FILE, testFilesNamedIn } from "./check/test-files.ts";
export * from "./index.ts";
export { foreignPlansBeside } from "./locate/locate.ts";
export { locatePlanAndRoot, selectorOf, stepForPlan } from "./locate/selector.ts";
export { allocatePlan } from "./plans/allocate.ts";
export { contractRevisions, liveDocument, revisionDocuments, storedContract } from "./plans/contracts.ts";
export {
  EXPORT_MANIFEST,
  EXPORT_SCHEMA,
  type ExportManifest,
  isRedactedCopy,
  readExportManifest,
} from "./plans/export-manifest.ts";
export {
  assertPlanFolder,
  CONTRACT_FILE,
  CONTRACTS_DIR,
  EVIDENCE_FILE,
  findEvidenceInside,
  folderRefusal,
  hasContract,
  MANIFEST_FILE,
  rootOf,
  SNAPSHOT_FILE,
  unusableFolderRefusal,
} from "./plans/folder.ts";
export { fieldsOf, HANDOFF_DIR, type PacketFile, packetFiles, sidecarOf } from "./plans/packets.ts";
export { writeReport } from "./plans/report-file.ts";
export { planFolder, selectAmong, selectPlan } from "./plans/select.ts";
export { isEverApproved } from "./records/fold.ts";
export type { PairMark } from "./records/marks.ts";
export { answerMark, confirmationMark, pairMark, questionMark, runMark } from "./records/marks.ts";
export { isLeadsRun, mergesFold, workMerged } from "./records/merges.ts";
export {
  amendmentsInForce,
  approvalsOf,
  attemptOf,
  baseOf,
  controlPairsOf,
  declaredPoolOf,
  escalationsOf,
  evidenceCountOf,
  hasStarted,
  lastStartSeqOf,
  latestDelegationOf,
  latestObservedRunOf,
  latestRunOf,
  reviewOf,
  startedTaskIds,
  wasApproved,
} from "./records/queries.ts";
export {
  agentStarted,
  checkTried,
  handoffAccepted,
  handoffWritten,
  PATHS_RECORDED,
  poolDeclared,
  taskDone,
} from "./records/statements.ts";
export type { Attempt, Run } from "./records/types.ts";
export {
  type Circumstance,
  checkKey,
  isCircumstance,
  isRealFailure,
  REVIEW_STATES,
  runKey,
  TERMINAL_MARKER,
} from "./records/vocabulary.ts";
export { closureOf, isBlocked } from "./rules/closure.ts";
export { closingStep, EvidenceRefusal, judgeScope, recordsRefusal } from "./rules/completion.ts";
export { type InvariantStanding, invariantStandings, invariantStep } from "./rules/invariants.ts";
export {
  AMEND_HINT,
  approvalRefusal,
  checksRefusal,
  declaredCheck,
  executionRefusal,
  findIntent,
  findTask,
  gateCommand,
  grantRefusal,
  type Intent,
  liveApproval,
  signoffCommand,
} from "./rules/preconditions.ts";
export { isTaskDone, mergesOfDoneTasks, openDelegations, openPrerequisites } from "./rules/task-state.ts";
export { standingCompletion } from "./rules/window.ts";
export { ledgerIdentity, replaySnapshot, snapshotFold } from "./snapshot/project.ts";
export { excludedPaths, takeTree, treeChanges } from "./tree/tree.ts";
export { missingMarker } from "./verbs/append.ts";
export { checkInvariants } from "./verbs/check-invariants.ts";
export {
  assertStillCurrent,
  type CheckSettings,
  checkSettings,
  interrupted,
  invariantSettings,
} from "./verbs/check-settings.ts";
export { completeCommit, judgeCompletion } from "./verbs/complete.ts";
export { type IndexedRun, indexedRuns, lostRuns } from "./verbs/evidence-index.ts";
export { findReusableRun, otherCommandRefusal } from "./verbs/gate.ts";
export { rollJournal, writeSnapshot } from "./verbs/maintain.ts";
export { personActor } from "./verbs/person.ts";
export { repairJournal } from "./verbs/repair.ts";
export { withStagedLog } from "./verbs/staged-log.ts";
export { startAtCommit } from "./verbs/start.ts";
export {
  assertAccess,
  assertUndamaged,
  depthRefusal,
  envOf,
  isDelegate,
  withLockOf,
} from "./write/access.ts";
export { openForWork, type Transaction, transact } from "./write/transaction.ts";
