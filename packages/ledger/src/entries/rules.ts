// Why a step would be refused, and what to do about it. Nothing here writes.
export { closingStep, EvidenceRefusal, recordsRefusal } from "../rules/completion.ts";
export { confinementOf } from "../rules/confinement.ts";
export { invariantStep } from "../rules/invariants.ts";
export {
  AMEND_HINT,
  approvalRefusal,
  checksRefusal,
  executionRefusal,
  gateCommand,
  grantRefusal,
  signoffCommand,
} from "../rules/preconditions.ts";
export { assertAccess, assertUndamaged, depthRefusal, envOf, isDelegate } from "../write/access.ts";
