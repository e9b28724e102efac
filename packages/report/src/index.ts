export { type NextStep, nextStepOf, stepOfTask, type TaskStep } from "./status/next-step.ts";
export { type LimitSummary, type PlanSummary, summarizePlan, type TaskSummary } from "./status/summary.ts";
export { type TaskCard, taskCard, taskCardText } from "./status/task-card.ts";
