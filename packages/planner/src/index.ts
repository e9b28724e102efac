export type { Material } from "./brief.ts";
export { PLANNING_GUIDE } from "./guide.ts";
export { type Outlook, outlookOf } from "./outlook.ts";
export {
  type Planned,
  type PlanRequest,
  planGoal,
  planningGuide,
  proposePlan,
  type Spent,
} from "./plan-goal.ts";
export type { Proposed } from "./submit.ts";
