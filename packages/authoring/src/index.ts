export { DURATION, secondsOf } from "./file/quantities.ts";
export type { PlanFileV1 as PlanFile } from "./file/schema-v1.ts";
export { type ApprovalRequest, approve } from "./folder/approve.ts";
export { type Drafted, draftPlan } from "./folder/draft.ts";
export { type Proposal, type ProposalRequest, pendingAmendment, proposeApproval } from "./folder/propose.ts";
export { type Term, termsOf } from "./show/terms.ts";
export { showChanges, showTerms } from "./show/text.ts";
