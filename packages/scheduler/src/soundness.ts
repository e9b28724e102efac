/* What must hold of the whole plan before anything is dispatched. */
import { type Contract, indexContract } from "@dwp/contract";
import { contractProblems, describeBadLine, describeTampering } from "@dwp/journal";
import type { Plan } from "@dwp/ledger";
import { invariantStandings } from "@dwp/ledger/queries";
import { approvalRefusal, invariantStep } from "@dwp/ledger/rules";
import { describeProblems } from "@dwp/wire";
import { type Refused, refused } from "./authorization.ts";
import { schedulerFold } from "./fold.ts";

const INVARIANT_FAULTS = {
  unevaluated: ["invariant-unevaluated", "has never been evaluated"],
  stale: ["invariant-stale", "was last evaluated before the newest task started"],
  fail: ["invariant-failed", "failed"],
} as const;

export function soundnessRefusal(plan: Plan, revisions: ReadonlyMap<string, Contract>): Refused | undefined {
  const fault = recordFault(plan, revisions);
  if (fault) return refused("record-invalid", fault, "dwp verify");
  const unapproved = approvalRefusal(plan, "denied");
  return unapproved
    ? refused("approval-missing", unapproved.message, unapproved.next)
    : invariantRefusal(plan);
}

/** Each event is judged by the revision that it cites, so an amendment cannot make history invalid. */
function recordFault(
  { history, contract: live }: Plan,
  revisions: ReadonlyMap<string, Contract>,
): string | undefined {
  if (history.badLines[0]) return describeBadLine(history.badLines[0]);
  const tampering = history.head.tampering.find(({ acknowledged }) => !acknowledged);
  if (tampering) return describeTampering(tampering);
  for (const event of history.stateOf(schedulerFold).citations.values()) {
    const contract = revisions.get(event.contract_id) ?? live;
    const problems = contractProblems(event, contract, indexContract(contract));
    if (problems.length > 0) return `seq ${event.seq}: ${describeProblems("event", problems).join("; ")}`;
  }
  return undefined;
}

function invariantRefusal(plan: Plan): Refused | undefined {
  for (const standing of invariantStandings(plan)) {
    if (standing.state === "pass") continue;
    const [rule, fault] = INVARIANT_FAULTS[standing.state];
    return refused(rule, `${standing.id} ${fault}`, invariantStep(standing));
  }
  return undefined;
}
