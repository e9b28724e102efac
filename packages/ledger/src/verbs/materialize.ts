import { basename, join, resolve } from "node:path";
import { type Contract, contractId, manifestFor, readDraft } from "@dwp/contract";
import { stamped } from "@dwp/contract/internal";
import { isFile, readJsonFile, writeAtomic } from "@dwp/io";
import type { Payload } from "@dwp/journal";
import { canonicalJson, type JsonDocument, orThrow, prettyJson, Refusal } from "@dwp/wire";
import { storedContract } from "../plans/contracts.ts";
import { CONTRACT_FILE, chainFiles, MANIFEST_FILE, unusableFolderRefusal } from "../plans/folder.ts";
import type { PlanRef } from "../plans/open.ts";
import { confirmationMark } from "../records/marks.ts";
import { AMEND_HINT, liveApproval } from "../rules/preconditions.ts";
import { assertRecordable, transact } from "../write/transaction.ts";
import { type Person, personActor, planDigest } from "./person.ts";

export interface MaterializeRequest extends Person {
  readonly draft: JsonDocument;
  /** Default: `plan_authorship`. */
  readonly mechanism?: Payload<"approval">["mechanism"];
  readonly note?: string;
  /** Hears of doubts about the draft that do not stop it. Default: the `warn` of the `PlanRef`. */
  readonly onDraftWarning?: (message: string) => void;
}

export interface Materialized {
  readonly plan: string;
  readonly contractId: string;
  readonly approvalSeq: number;
  /** An earlier call had already written some of it. */
  readonly resumed: boolean;
}

/** Writes the manifest, the contract and the approval, in that order. Calling it again finishes what is missing. */
export async function materialize(ref: PlanRef, request: MaterializeRequest): Promise<Materialized> {
  const dir = resolve(ref.dir);
  orThrow(unusableFolderRefusal(dir));
  const { contract, warnings } = orThrow(readDraft(request.draft));
  assertBelongsIn(dir, contract);
  const actor = personActor(request);
  const plan_digest = planDigest(dir);
  const { mechanism = "plan_authorship", note, confirmed } = request;
  assertRecordable({ actor, note });

  let resumed = false;
  const prepare = (): void => {
    resumed = writeContractFiles(dir, contract);
  };
  return transact(ref, { access: "person", prepare }, ({ plan, append }) => {
    for (const warning of warnings) (request.onDraftWarning ?? ref.warn)?.(warning);
    const earlier = liveApproval(plan);
    const { seq } =
      earlier && (earlier.confirmed || !confirmed)
        ? earlier
        : append({
            type: "approval",
            authority: actor.identity,
            mechanism,
            plan_digest,
            actor,
            note,
            mark: confirmationMark(confirmed),
          });
    return { plan: contract.plan, contractId: plan.contractId, approvalSeq: seq, resumed };
  });
}

function assertBelongsIn(dir: string, contract: Contract): void {
  if (contract.plan !== basename(dir)) {
    throw new Refusal({
      code: "plan_name_mismatch",
      message: `The draft is for ${contract.plan}, but the plan folder is ${basename(dir)}.`,
      next: `Set the draft's "plan" to "${basename(dir)}", or pass the other folder with --plan.`,
    });
  }
  if (contract.revision !== 1) {
    throw new Refusal({
      code: "invalid_contract",
      message: `A plan begins at revision 1, and this draft is revision ${contract.revision}.`,
      next: "Materialize revision 1, then bring in this one with `dwp ledger amend`.",
    });
  }
}

/** True if some of it was there already. */
function writeContractFiles(dir: string, contract: Contract): boolean {
  const [manifestPath, contractPath] = [join(dir, MANIFEST_FILE), join(dir, CONTRACT_FILE)];
  const [hasManifest, hasContract] = [isFile(manifestPath), isFile(contractPath)];
  const manifest = manifestFor(contract);
  const differs =
    (hasContract && contractId(storedContract(contractPath)) !== contractId(contract)) ||
    (hasManifest && canonicalJson(readJsonFile(manifestPath).value) !== canonicalJson(manifest));
  if (differs || chainFiles(dir).length > 0) {
    throw new Refusal({
      code: "already_materialized",
      message: `${contract.plan} already has ${differs ? "a different contract" : "a contracts/ revision chain"}, which is never rewritten.`,
      next: `To change it, ${AMEND_HINT}.`,
    });
  }
  if (!hasManifest) writeAtomic(manifestPath, prettyJson(manifest));
  if (!hasContract) writeAtomic(contractPath, prettyJson(stamped(contract)));
  return hasManifest;
}
