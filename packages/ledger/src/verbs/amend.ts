import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type AmendmentChanges, type Contract, contractId, planAmendment } from "@dwp/contract";
import { reinstructedTasks } from "@dwp/contract/internal";
import { isFile, redactSecrets, writeAtomic } from "@dwp/io";
import type { Payload } from "@dwp/journal";
import { cut, isBlank, type JsonDocument, orThrow, prettyJson, Refusal } from "@dwp/wire";
import { pendingPath, revisionPath, storedContract } from "../plans/contracts.ts";
import { CONTRACT_FILE } from "../plans/folder.ts";
import type { Plan, PlanRef } from "../plans/open.ts";
import { confirmationMark } from "../records/marks.ts";
import { instructionsAmended } from "../records/statements.ts";
import { amendmentTag } from "../records/vocabulary.ts";
import { approvalRefusal, hasLostApproval } from "../rules/preconditions.ts";
import { assertRecordable, landRevision, type Transaction, transact } from "../write/transaction.ts";
import { type Person, personActor, planDigest } from "./person.ts";

export interface AmendRequest extends Person {
  readonly draft: JsonDocument;
  readonly reason: string;
  /** The standard's human authority marker, which ends both notes. */
  readonly marker?: string;
  /** Default: the live contract's. */
  readonly mechanism?: Payload<"approval">["mechanism"];
  /** Hears of doubts about the draft that do not stop it. Default: the `warn` of the `PlanRef`. */
  readonly onDraftWarning?: (message: string) => void;
}

export interface Amended {
  /** False if the live contract already was the draft. */
  readonly changed: boolean;
  readonly revision: number;
  readonly contractId: string;
  /** The criteria whose evidence no longer counts. */
  readonly invalidated: readonly string[];
}

/**
 * Stages the revision, records the amendment and its approval, then lands the file. Calling it again resumes.
 * With the live revision as the draft, it replaces an approval that the journal has lost.
 */
export function amend(ref: PlanRef, request: AmendRequest): Promise<Amended> {
  return transact(ref, { access: "person" }, (transaction) => {
    const { plan } = transaction;
    const amendment = planAmendment(plan.contract, request.draft);
    const isLive = !(amendment instanceof Refusal) && amendment.kind === "unchanged";
    if (isLive && hasLostApproval(plan)) return record(transaction, request, plan.contract, undefined);

    orThrow(approvalRefusal(plan, "error"));
    const decided = orThrow(amendment);
    if (decided.kind === "unchanged")
      return {
        changed: false,
        revision: plan.contract.revision,
        contractId: plan.contractId,
        invalidated: [],
      };
    const amended = record(transaction, request, decided.contract, decided.changes);
    for (const warning of decided.warnings) (request.onDraftWarning ?? ref.warn)?.(warning);
    return amended;
  });
}

/** Without `changes`, the contract is already live and lacks only its approval. */
function record(
  { plan, append }: Transaction,
  request: AmendRequest,
  contract: Contract,
  changes: AmendmentChanges | undefined,
): Amended {
  const { reason, marker, mechanism = plan.contract.authorization.mechanism } = request;
  const id = contractId(contract);
  const actor = personActor(request);
  const plan_digest = planDigest(plan.dir);
  const signed = { actor, authority: actor.identity, mark: confirmationMark(request.confirmed) };
  const noted = (text: string): string => (marker ? `${text} | ${marker}` : text);
  if (isBlank(reason))
    throw new Refusal({
      code: "no_reason",
      message: "An amendment needs a reason.",
      next: "Give one with --note.",
    });
  assertRecordable({ actor, reason, marker });

  if (changes) stage(plan, contract);
  if (changes && !plan.records.amendments.some(({ announces }) => announces === id)) {
    append({
      type: "amendment",
      affected_tasks: [...changes.affected_tasks],
      evidence_invalidated: [...changes.evidence_invalidated],
      evidence_preserved: [],
      original_criterion: redactSecrets(changes.original_criterion),
      revised_criterion: redactSecrets(changes.revised_criterion),
      observed_finding: reason,
      reason,
      disposition: "revised",
      note: noted(amendmentTag(contract.revision, id)),
      ...signed,
    });
  }
  for (const task of reinstructedTasks(plan.contract, contract))
    if (plan.records.attempts.has(task)) append(instructionsAmended.draft({ task }));
  const note = noted(`approves revision ${contract.revision} (${cut(reason, 150)})`);
  append({ type: "approval", mechanism, plan_digest, note, ...signed }, id);
  landRevision(plan.dir, contract.revision);
  return {
    changed: true,
    revision: contract.revision,
    contractId: id,
    invalidated: changes?.evidence_invalidated ?? [],
  };
}

function stage({ dir, contract: live }: Plan, contract: Contract): void {
  const staged = pendingPath(dir, contract.revision);
  if (isFile(staged) && contractId(storedContract(staged)) !== contractId(contract)) {
    throw new Refusal({
      code: "amendment_pending",
      message: `An amendment was interrupted, and a different revision ${contract.revision} is pending.`,
      next: `Run that amendment again to finish it, or delete ${staged} to drop it.`,
    });
  }
  if (live.revision === 1 && !isFile(revisionPath(dir, 1)))
    writeAtomic(revisionPath(dir, 1), readFileSync(join(dir, CONTRACT_FILE)));
  writeAtomic(staged, prettyJson(contract));
}
