export type { Accepted, Authorization, Authorization as Verdict, Refused } from "./authorization.ts";
export { type AuthorizeContext, authorize, SCHEDULER_FOLDS } from "./authorize.ts";
export { type ReadyTask, readyTasks } from "./ready.ts";
