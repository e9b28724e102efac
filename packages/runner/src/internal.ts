// For dwp's own packages. Any release may change it.

export { type BriefSection, composeBrief } from "./brief.ts";
export { declarePool } from "./declared-pool.ts";
export { type Finished, finishDelegation, landDelegation } from "./round-trip/finish.ts";
export { selectDelegations } from "./round-trip/select.ts";
export { startDelegation } from "./round-trip/start.ts";
export { type Collected, collectRun } from "./runs/collect.ts";
export { superviseRun } from "./runs/detach.ts";
export { type ExecuteOptions, executeRun } from "./runs/execute.ts";
export { keptPath } from "./runs/kept.ts";
export { type AgentPlace, launchAgent } from "./runs/launch.ts";
export { accountNotices } from "./runs/notices.ts";
export { stopRun } from "./runs/watch.ts";
export { pendingDiff } from "./work/diff.ts";
export { type Integration, integrate } from "./work/integrate.ts";
export {
  diskUsageText,
  findLeftovers,
  type JudgedLeftover,
  judgeLeftovers,
  type KeptFor,
  type PlanLeftovers,
  removeLeftovers,
} from "./work/leftovers.ts";
export { refreshTermsOf } from "./work/refresh.ts";
export { boundsOf, inScopeOf, scopeRefusal } from "./work/scope.ts";
export {
  captureTermsOf,
  leftOutRecords,
  markersRefusal,
  messagesOf,
  recipeOf,
  straysIn,
  withheldRefusal,
} from "./work/terms.ts";
export { createWorktree, planWorktree } from "./work/worktree.ts";
