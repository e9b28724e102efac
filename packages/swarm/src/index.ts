export {
  type Answered,
  type AnswerRequest,
  answer,
  ask,
  type Decided,
  type Decision,
  decide,
  type Escalated,
  type EscalateRequest,
  type EscalationClass,
  escalate,
  type Letter,
  notify,
  type Outgoing,
  readInbox,
  reply,
} from "@dwp/mail";
export { runPlan } from "./lead/run-plan.ts";
export type { RunOptions } from "./options.ts";
export type { RunEvent, RunResult } from "./rules/results.ts";
