// For dwp's own packages. Any release may change it.

export { type Question, raise, resolutionOf } from "@dwp/ledger/internal";
export { emptyConsentRefusal } from "./escalation/answer.ts";
export { decisionMade } from "./escalation/decide.ts";
export {
  howToAllow,
  leftOutOf,
  RETRIES_TOPIC,
  SCOPE_TOPIC,
  scopeReminder,
} from "./escalation/scope-question.ts";
export { admitEscalations } from "./messages/inbox.ts";
export { fileLeadMail } from "./messages/lead-mail.ts";
export { awaitedBy, postReply } from "./post/asks.ts";
export { LANE_VOCABULARY, letterOf } from "./post/letter.ts";
export { LEAD } from "./post/participant.ts";
export { allow, proposeAllowance } from "./steer/allow.ts";
export { type OpenItem, openItems } from "./steer/open-items.ts";
export { isRunning, STOP_TOPIC } from "./steer/request.ts";
export { signOffDiff } from "./steer/sign-off.ts";
export { judgeAgain } from "./steer/statements.ts";
