// For dwp's own packages. Any release may change it.

export { stamped } from "./identity.ts";
export { policyDependency } from "./policy.ts";
export { reviewContract } from "./review.ts";
