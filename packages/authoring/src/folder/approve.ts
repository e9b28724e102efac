import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { contractId } from "@dwp/contract";
import { amend, materialize, type Person, type PlanRef } from "@dwp/ledger";
import { personActor, TERMINAL_MARKER } from "@dwp/ledger/internal";
import { assertAccess } from "@dwp/ledger/rules";
import { asDocument, DRAFT_FILE, updateReadme, writeDraft } from "./files.ts";
import { readLink, writeLink } from "./link.ts";
import type { Proposal } from "./propose.ts";

export interface ApprovalRequest extends Person {
  /** Why. An amendment without one names the plan file. */
  readonly note?: string;
}

/** Records what was proposed. If the plan has been amended since, the ledger refuses. */
export async function approve(ref: PlanRef, proposal: Proposal, request: ApprovalRequest): Promise<void> {
  personActor(request);
  await assertAccess(ref, "person");
  if (proposal.kind !== "unchanged") {
    // The approval holds the digest of the README, so that is written first.
    const restoreReadme = updateReadme(ref.dir, proposal.contract);
    await record(ref, proposal, request).catch((error: unknown) => {
      restoreReadme();
      throw error;
    });
  }
  const link = { file: proposal.file, contractId: contractId(proposal.contract) };
  const before = readLink(ref.dir);
  if (before?.file !== link.file || before.contractId !== link.contractId) writeLink(ref.dir, link);
}

async function record(ref: PlanRef, { contract, file }: Proposal, request: ApprovalRequest): Promise<void> {
  const draft = asDocument(contract, `revision ${contract.revision}`);
  // The proposal has already given the draft's warnings, by their lines in the plan file.
  const onDraftWarning = (): void => {};
  if (contract.revision > 1) {
    const marker = request.confirmed ? TERMINAL_MARKER : undefined;
    await amend(ref, {
      ...request,
      draft,
      onDraftWarning,
      marker,
      reason: request.note ?? `${basename(file)} was edited`,
    });
    return;
  }
  writeDraft(ref.dir, contract);
  await materialize(ref, { ...request, draft, onDraftWarning });
  rmSync(join(ref.dir, DRAFT_FILE), { force: true });
}
