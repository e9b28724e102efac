// For dwp's own packages. Any release may change it.

export { stamped } from "./identity.ts";
export { lintContract } from "./lint.ts";
export { policyDependency } from "./policy.ts";
