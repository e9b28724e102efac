import { basename } from "node:path";
import type { PlanRef } from "@dwp/ledger";
import { activePlans, hasContract } from "@dwp/ledger/folder";
import { isRefusal, Refusal } from "@dwp/wire";
import { unreadable, type Verification, type VerifyOptions, verifyPlan } from "./verify.ts";

/** Verifies each plan in a folder. A draft or a plan from before contracts is only named, but something has to be verified. */
export async function verifyAll(
  plansDir: string,
  refTo: (dir: string) => PlanRef,
  options: VerifyOptions,
): Promise<Verification[]> {
  const verified: Verification[] = [];
  for (const ref of activePlans(plansDir).map(({ dir }) => refTo(dir))) {
    try {
      verified.push(await verifyPlan(ref, options));
    } catch (error) {
      if (!isRefusal(error, "not_materialized", "other_generation")) throw error;
      if (hasContract(ref.dir)) verified.push(unreadable(basename(ref.dir), error));
      else ref.warn?.(error.message);
    }
  }
  if (verified.length > 0) return verified;
  throw new Refusal({
    code: "plan_not_found",
    message: `There is no plan to verify in ${plansDir}.`,
    next: "Plans are git-ignored, so a fresh clone has none. Commit one with `dwp ledger export --dest DIR`, then: dwp verify --plan DIR --repo .",
  });
}
