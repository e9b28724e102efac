import { join } from "node:path";
import { hashFile, isFile } from "@dwp/io";
import { JOURNAL_FILE } from "@dwp/journal";
import type { Plan } from "@dwp/ledger";
import { SNAPSHOT_FILE } from "@dwp/ledger/folder";
import { writeReport } from "@dwp/ledger/internal";
import { prettyJson, sha256 } from "@dwp/wire";
import { schemaUrl } from "@dwp/wire/schema";
import { blockedCountOf, type ClosureReport, closureReport } from "./closure-report.ts";

export type Evaluator = "local" | "fresh";

export interface Receipt {
  readonly schema: string;
  readonly plan: string;
  readonly contract_id: string;
  readonly closure: ClosureReport;
  readonly rendered_from: { journal_sha256: string | null; last_seq: number; snapshot: string | null };
  readonly evaluator: { requested: Evaluator; used: Evaluator; fallback: string | null; caveat: string };
  readonly totals: { criteria: number; satisfied: number; blocked: number; open: number };
  /** Of the pretty document without this key and its last line feed. */
  readonly receipt_sha256: string;
}

/** The standard's verification receipt. The same records always give the same bytes. */
export function receiptOf(plan: Plan, requested: Evaluator, env: NodeJS.ProcessEnv): Receipt {
  const closure = closureReport(plan);
  const criteria = closure.criteria.length;
  const satisfied = closure.criteria.filter((entry) => entry.satisfied).length;
  const blocked = blockedCountOf(plan);
  const digestOf = (file: string): string | null =>
    isFile(join(plan.dir, file)) ? hashFile(join(plan.dir, file)) : null;
  const body = {
    schema: schemaUrl("verification-receipt/v6"),
    plan: plan.contract.plan,
    contract_id: plan.contractId,
    closure,
    rendered_from: {
      journal_sha256: digestOf(JOURNAL_FILE),
      last_seq: plan.history.head.lastSeq,
      snapshot: digestOf(SNAPSHOT_FILE),
    },
    evaluator: evaluatorOf(requested, env),
    totals: { criteria, satisfied, blocked, open: criteria - satisfied - blocked },
  };
  return { ...body, receipt_sha256: sha256(prettyJson(body).trimEnd()) };
}

/** Inside the plan it replaces an earlier receipt and nothing else. */
export function saveReceipt(plan: Plan, path: string, receipt: Receipt): void {
  writeReport(plan, path, prettyJson(receipt), (text) => /^ {2}"receipt_sha256": /m.test(text));
}

function evaluatorOf(requested: Evaluator, env: NodeJS.ProcessEnv): Receipt["evaluator"] {
  const fallsBack = requested === "fresh" && /^(|0|no|false)$/i.test(env.DWP_FRESH_EVALUATOR ?? "");
  return {
    requested,
    used: fallsBack ? "local" : requested,
    fallback: fallsBack
      ? "DWP_FRESH_EVALUATOR does not declare a fresh evaluator, so the local one was used"
      : null,
    caveat: "A fresh context does not prove that the evaluator is independent.",
  };
}
