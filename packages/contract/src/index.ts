export type { AmendmentChanges } from "./changes.ts";
export { draftWarnings } from "./draft-rules.ts";
export { generationOf } from "./generation.ts";
export { contractId } from "./identity.ts";
export { criterionId, limitId, planFolderName, planName, taskId } from "./ids.ts";
export {
  type ContractIndex,
  commandName,
  indexContract,
  isControlled,
  isGranted,
  isRunnable,
  schedulingOf,
} from "./lookup.ts";
export type { Manifest } from "./manifest.ts";
export { manifestFor } from "./manifest.ts";
export { overlapsAmong } from "./overlap.ts";
export { isPolicyDependency, ownPathsOf, policyOf, testsOf } from "./policy.ts";
export type { CheckPolicy, Policy, TaskPolicy } from "./policy-shape.ts";
export { type Draft, MAX_TASKS, problemsAsDraft, readContract, readDraft } from "./read.ts";
export { linkProblems, planAmendment } from "./revisions.ts";
export type { Capability, Contract, Criterion, Generation, Limit, Task, Trust } from "./shape.ts";
export { CAPABILITIES } from "./shape.ts";
