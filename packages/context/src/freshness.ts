import type { Plan } from "@dwp/ledger";
import { isJsonObject, Refusal } from "@dwp/wire";
import { taskOf } from "./manifest.ts";
import { inputsFingerprint, surfaceFiles } from "./surface.ts";

export interface Freshness {
  readonly verdict: "fresh" | "stale";
  readonly stored: string;
  readonly current: string;
  readonly reason: string;
}

/** Whether a saved summary was made from the contract and the touched files as they are now. */
export function freshnessOf(plan: Plan, taskName: string, summary: unknown): Freshness {
  const task = taskOf(plan, taskName);
  const stored = isJsonObject(summary) ? summary.inputs_fingerprint : undefined;
  if (typeof stored !== "string" || stored === "") {
    throw new Refusal({
      code: "no_fingerprint",
      message: "The summary has no top-level inputs_fingerprint, so it is stale by construction.",
      next: `Write it again, with the freshness.inputs_fingerprint of: dwp context manifest --task ${task.id}`,
    });
  }
  const current = inputsFingerprint(plan.contractId, surfaceFiles(plan, task));
  if (stored === current) return { verdict: "fresh", stored, current, reason: "" };
  const reason =
    "the contract or a touched file has changed, and a stale summary is never silently inherited";
  return { verdict: "stale", stored, current, reason };
}
