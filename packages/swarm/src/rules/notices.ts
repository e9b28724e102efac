import { isRunnable, type Task } from "@dwp/contract";
import { openEscalations, type Plan } from "@dwp/ledger";
import { isCircumstance } from "@dwp/ledger/queries";
import { tierOf } from "@dwp/pool/internal";
import { needsOfContract } from "./needs.ts";
import { hasReviewer, type Staff } from "./staffing.ts";

/** What the person should hear before a run: where it will need them, and what they may not expect. */
export function noticesOf(plan: Plan, open: readonly Task[], staff: Staff): string[] {
  const { contract, index, policy } = plan;
  const needsSignoff = (criterion: string): boolean => !isRunnable(index.criteria.get(criterion));
  return [
    ...openEscalations(plan).flatMap(({ task, topic, class: name }) =>
      isCircumstance(topic)
        ? []
        : `${task ?? "the plan"} waits for your answer to a ${name} escalation: dwp answer`,
    ),
    ...open.flatMap(({ id, gate_intent }) =>
      gate_intent.flatMap(({ criterion }) =>
        needsSignoff(criterion) ? `${id} will need your sign-off of ${criterion}` : [],
      ),
    ),
    ...contract.invariants.flatMap(({ id }) =>
      policy.invariants?.[id]?.check || open.length === 0
        ? []
        : `${id} has no check, so each task will wait for your word on it`,
    ),
    ...needsOfContract(plan).map(({ question }) => question.replace("\n", " ")),
    ...contract.authorization.consent_checkpoints.map(
      (checkpoint) => `agents must stop for your consent: ${checkpoint}`,
    ),
    ...staff.accounts.flatMap(({ account, unavailable }) =>
      unavailable ? `${account.name} cannot start: ${unavailable}` : [],
    ),
    ...tierNotices(plan, open, staff),
    ...(hasReviewer(plan, staff) ? [] : ["there is no reviewer, so the review will be recorded as missing"]),
  ];
}

function tierNotices({ policy }: Plan, open: readonly Task[], { accounts }: Staff): string[] {
  const usable = accounts.flatMap(({ account, unavailable }) => (unavailable ? [] : tierOf(account)));
  const asked = new Set(open.flatMap(({ id }) => policy.tasks?.[id]?.tier ?? []));
  return [...asked].flatMap((tier) =>
    usable.includes(tier) ? [] : `no account has the tier ${tier}, so the nearest tier will do its tasks`,
  );
}
