import type { Task } from "@dwp/contract";
import { openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import { approvalsOf, findTask, invariantStandings } from "@dwp/ledger/queries";
import { byCodePoint, countOf, Refusal } from "@dwp/wire";
import { acceptanceOf, evidenceOf } from "./acceptance.ts";
import { DIGEST_SIZE, deadEndsOf } from "./dead-ends.ts";
import { contextFold } from "./fold.ts";
import { nextActionOf } from "./ladder.ts";
import { inputsFingerprint, type SurfaceFiles, surfaceFiles } from "./surface.ts";
import { historyTriggers } from "./triggers.ts";
import type { ContextManifest } from "./types.ts";

const MANDATORY = ["authorization", "repository_rules", "acceptance"];

/** All that an agent needs for one task. The same records and files give the same manifest. */
export async function contextManifest(ref: PlanRef, taskName: string): Promise<ContextManifest> {
  return deriveManifest(openPlan(ref, { folds: [contextFold] }), taskName);
}

/** `contextManifest`, for a plan that is already open with `contextFold`. */
export async function deriveManifest(plan: Plan, taskName: string): Promise<ContextManifest> {
  const task = taskOf(plan, taskName);
  const { contract, contractId } = plan;
  const { lastSeq, latestTs } = plan.history.stateOf(contextFold);
  const files = surfaceFiles(plan, task);
  const evidence = evidenceOf(plan, task);
  const { entries, omitted } = deadEndsOf(plan);
  return {
    schema: "https://deepworkplan.com/schema/context-manifest/v6.json",
    derived_by: "dwp context_manifest.py",
    plan: contract.plan,
    contract_id: contractId,
    contract_revision: contract.revision,
    task: task.id,
    as_of: { last_seq: lastSeq, event_ts: latestTs },
    authorization: authorizationOf(plan),
    repository_rules: rulesOf(plan),
    acceptance: acceptanceOf(plan, task),
    touched_surface: touchedSurface(files, evidence.length > 0),
    evidence,
    next_action: await nextActionOf(plan, task),
    dead_ends: entries,
    freshness: { inputs_fingerprint: inputsFingerprint(contractId, files), rule: freshnessRule(omitted) },
    history_triggers: historyTriggers(plan, task),
  };
}

/** Keeps the named sections, and those that the schema requires: in effect, only the triggers can go. */
export function pruneManifest(
  manifest: ContextManifest,
  sections: readonly string[],
): ContextManifest | Refusal {
  const hidden = MANDATORY.filter((name) => !sections.includes(name));
  if (hidden.length > 0) {
    return new Refusal({
      code: "mandatory_section",
      message: `Pruning cannot hide the acceptance or the authorization boundary; missing: ${hidden.join(", ")}.`,
      next: `List at least ${MANDATORY.join(",")}.`,
    });
  }
  return sections.includes("history_triggers") ? manifest : { ...manifest, history_triggers: undefined };
}

export function taskOf(plan: Plan, name: string): Task {
  const task = findTask(plan, name);
  if (!(task instanceof Refusal)) return task;
  throw new Refusal({
    code: task.code,
    message: `${task.message} A manifest never guesses.`,
    next: task.next,
  });
}

function authorizationOf(plan: Plan): ContextManifest["authorization"] {
  const { contract, contractId } = plan;
  return {
    approvals: approvalsOf(plan)
      .filter((approval) => approval.contractId === contractId)
      .map(({ authority, mechanism, ts, seq }) => ({ authority, mechanism, ts, seq })),
    contract_authorization: contract.authorization,
    permissions: contract.permissions,
  };
}

function rulesOf(plan: Plan): ContextManifest["repository_rules"] {
  return {
    scope: plan.contract.scope,
    invariants: invariantStandings(plan).map(({ id, statement, state, result }) => ({
      id,
      statement,
      state,
      seq: result?.seq ?? null,
      detail: state === "stale" ? undefined : result?.statement,
    })),
    dependencies: plan.contract.dependencies,
  };
}

function touchedSurface(files: SurfaceFiles, hasEvidence: boolean): ContextManifest["touched_surface"] {
  const missing = Object.keys(files).filter((path) => files[path] === null);
  const reasons = [
    ...(missing.length > 0 ? [`not files in the repository: ${missing.sort(byCodePoint).join(", ")}`] : []),
    ...(hasEvidence ? [] : ["no passing run covers this task yet"]),
  ];
  return { files, widen_discovery: reasons.length > 0, widen_reasons: reasons };
}

/** The schema is closed and has no field for the digest's cap, so it is stated here. */
function freshnessRule(omitted: number): string {
  const cut = omitted > 0 ? `, and leaves out ${countOf(omitted, "older one")}` : "";
  return `A summary holds only while its inputs_fingerprint equals this one. The manifest lists at most the newest ${DIGEST_SIZE} dead ends${cut}.`;
}
