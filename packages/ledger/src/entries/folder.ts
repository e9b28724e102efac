// Where plans are, and what a plan's folder holds. Nothing here writes.
export { foreignPlansBeside } from "../locate/locate.ts";
export { locatePlanAndRoot, selectorOf } from "../locate/selector.ts";
export { activePlans, closedRefusal, isClosed } from "../plans/closed.ts";
export {
  EXPORT_MANIFEST,
  EXPORT_SCHEMA,
  type ExportManifest,
  isRedactedCopy,
  readExportManifest,
} from "../plans/export-manifest.ts";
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
} from "../plans/folder.ts";
export { HANDOFF_DIR } from "../plans/packets.ts";
export { planFolder, selectAmong, selectPlan } from "../plans/select.ts";
