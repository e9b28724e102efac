// For dwp's own packages. Any release may change it.

export { judgeAdaptation } from "./adapt.ts";
export { readinessIn } from "./ready.ts";
