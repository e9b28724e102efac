import type { Criterion } from "@dwp/contract";
import { hashFile } from "@dwp/io";
import { orThrow, Refusal, someOf } from "@dwp/wire";
import type { Plan, PlanRef } from "../plans/open.ts";
import { confirmationMark } from "../records/marks.ts";
import { criterionSignedOff } from "../records/statements.ts";
import { SIGNOFF_COMMAND } from "../records/vocabulary.ts";
import { planCriterionStep } from "../rules/plan-criteria.ts";
import { approvalRefusal, findIntent, gateCommand, type Intent } from "../rules/preconditions.ts";
import { type Transaction, transact } from "../write/transaction.ts";
import { requireEvidence } from "./append.ts";
import { type Person, personActor } from "./person.ts";

export interface SignoffRequest extends Person {
  readonly criterion: string;
  readonly evidencePath: string;
  /** Default: the first task that lists the criterion. */
  readonly task?: string;
}

export interface SignedOff {
  /** The plan's name, for a criterion of no task. */
  readonly task: string;
  readonly criterion: string;
  readonly authority: string;
  readonly seq: number;
}

/** Records a person's word that a criterion holds. Only a criterion that accepts asserted evidence takes it. */
export function signOff(ref: PlanRef, request: SignoffRequest): Promise<SignedOff> {
  return transact(ref, { access: "person" }, ({ plan, append }) => {
    const unowned = unownedCriterion(plan, request);
    if (unowned) return signOffForPlan({ plan, append }, unowned, request);
    const { task, criterion } = orThrow(signableIntent(plan, request));
    const actor = personActor(request);
    const digest = hashFile(requireEvidence(plan, request.evidencePath));
    const { seq } = append({
      type: "gate_run",
      task: task.id,
      criterion,
      command: SIGNOFF_COMMAND,
      cwd: ".",
      timeout_seconds: 1,
      exit_code: 0,
      trust: "asserted",
      evidence_path: request.evidencePath,
      actor,
      note: `human sign-off: asserted, never executed; evidence sha256:${digest.slice(0, 16)}`,
      mark: confirmationMark(request.confirmed),
    });
    return { task: task.id, criterion, authority: actor.identity, seq };
  });
}

function unownedCriterion({ index }: Plan, { criterion: name, task }: SignoffRequest): Criterion | undefined {
  const criterion = index.criteria.get(name) ?? index.criteria.get(`AC-${name}`);
  return task === undefined && criterion && !index.owners.has(criterion.id) ? criterion : undefined;
}

function signOffForPlan(
  { plan, append }: Pick<Transaction, "plan" | "append">,
  criterion: Criterion,
  request: SignoffRequest,
): SignedOff {
  orThrow(unsignableRefusal(criterion, planCriterionStep(criterion)) ?? approvalRefusal(plan, "error"));
  const { evidencePath: evidence, confirmed } = request;
  const actor = personActor(request);
  const digest = hashFile(requireEvidence(plan, evidence));
  const statement = criterionSignedOff.draft({ criterion: criterion.id, evidence, digest });
  const { seq } = append({ ...statement, actor, mark: confirmationMark(confirmed) });
  return { task: plan.contract.plan, criterion: criterion.id, authority: actor.identity, seq };
}

function unsignableRefusal({ id, accepted_evidence }: Criterion, next: string): Refusal | undefined {
  if (accepted_evidence.includes("asserted")) return undefined;
  return new Refusal({
    code: "signoff_not_accepted",
    message: `${id} accepts only ${accepted_evidence.join(" or ")} evidence, and a sign-off is asserted.`,
    next,
  });
}

function signableIntent(plan: Plan, request: SignoffRequest): Intent | Refusal {
  const { criteria, owners } = plan.index;
  const criterion = criteria.get(request.criterion) ?? criteria.get(`AC-${request.criterion}`);
  const task = request.task ?? owners.get(criterion?.id ?? "")?.[0]?.id;
  if (!criterion || task === undefined) {
    return new Refusal({
      code: "unknown_criterion",
      message: `No task has a criterion '${request.criterion}'.`,
      next: `Pass one of ${someOf([...criteria.keys()])}.`,
    });
  }
  return (
    unsignableRefusal(criterion, gateCommand(task, criterion.id)) ??
    approvalRefusal(plan, "error") ??
    findIntent(plan, task, criterion.id)
  );
}
