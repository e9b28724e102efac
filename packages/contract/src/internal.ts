// For dwp's own packages. Any release may change it.

export { reinstructedTasks } from "./changes.ts";
export { checkAsTyped, folderOfCheck } from "./check-place.ts";
export { stamped } from "./identity.ts";
export { lintContract } from "./lint.ts";
export { followsManifest, isLockedBy, lockfileAt } from "./lockfiles.ts";
export { withDependants } from "./lookup.ts";
export { perContract } from "./per-contract.ts";
export { policyDependency } from "./policy.ts";
export { comparison, host, retries, tier, variables } from "./policy-shape.ts";
export { autonomy } from "./shape.ts";
