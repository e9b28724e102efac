export type { Estimate } from "./live/estimate.ts";
export type { LaneStatus, RunStatus, Usage } from "./live/run-status.ts";
export { type NextStep, nextStepOf, stepOfTask, type TaskStep } from "./status/next-step.ts";
export { type LimitSummary, type PlanSummary, summarizePlan, type TaskSummary } from "./status/summary.ts";
export { type TaskCard, taskCard, taskCardText } from "./status/task-card.ts";
