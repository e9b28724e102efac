// For dwp's own packages. Any release may change it.

export { stamped } from "./identity.ts";
export { lintContract } from "./lint.ts";
export { followsManifest, isLockedBy, LOCKFILES, type Lockfile, lockfileAt } from "./lockfiles.ts";
export { policyDependency } from "./policy.ts";
export { comparison, retries } from "./policy-shape.ts";
