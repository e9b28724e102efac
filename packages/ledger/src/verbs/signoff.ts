import { hashFile } from "@dwp/io";
import { orThrow, Refusal, someOf } from "@dwp/wire";
import type { Plan, PlanRef } from "../plans/open.ts";
import { confirmationMark } from "../records/marks.ts";
import { SIGNOFF_COMMAND } from "../records/vocabulary.ts";
import { approvalRefusal, findIntent, gateCommand, type Intent } from "../rules/preconditions.ts";
import { transact } from "../write/transaction.ts";
import { requireEvidence } from "./append.ts";
import { type Person, personActor } from "./person.ts";

export interface SignoffRequest extends Person {
  readonly criterion: string;
  readonly evidencePath: string;
  /** Default: the first task that lists the criterion. */
  readonly task?: string;
}

export interface SignedOff {
  readonly task: string;
  readonly criterion: string;
  readonly authority: string;
  readonly seq: number;
}

/** Records a person's word that a criterion holds. Only a criterion that accepts asserted evidence takes it. */
export function signOff(ref: PlanRef, request: SignoffRequest): Promise<SignedOff> {
  return transact(ref, { access: "person" }, ({ plan, append }) => {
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
  if (!criterion.accepted_evidence.includes("asserted")) {
    return new Refusal({
      code: "signoff_not_accepted",
      message: `${criterion.id} accepts only ${criterion.accepted_evidence.join(" or ")} evidence, and a sign-off is asserted.`,
      next: gateCommand(task, criterion.id),
    });
  }
  return approvalRefusal(plan, "error") ?? findIntent(plan, task, criterion.id);
}
