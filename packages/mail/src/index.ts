export type { EscalationClass } from "@dwp/ledger/internal";
export { CLASS_LIST, CLASSES } from "@dwp/ledger/internal";
export {
  type Answered,
  type AnswerRequest,
  answer,
  findEscalation,
  matchingEscalations,
} from "./escalation/answer.ts";
export { type Decided, type Decision, decide } from "./escalation/decide.ts";
export { type Escalated, type EscalateRequest, escalate } from "./escalation/escalate.ts";
export { readInbox } from "./messages/inbox.ts";
export { ask, notify, type Outgoing, reply } from "./messages/send.ts";
export type { Letter } from "./post/letter.ts";
export { type Redone, type RedoRequest, redo } from "./steer/redo.ts";
export type { Speaker, Steered } from "./steer/request.ts";
export { type Stopped, type StopRequest, stop } from "./steer/stop.ts";
export { type TellRequest, tell } from "./steer/tell.ts";
