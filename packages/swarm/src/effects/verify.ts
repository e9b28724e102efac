/* The end of a run: every check once more, on the result. */
import { type GateResult, runGate } from "@dwp/ledger";
import { rerunGroups, verifyWith } from "@dwp/outcomes/internal";
import { type CommitRun, type Lead, readPlan } from "../context.ts";
import type { EffectOf, Happening } from "../rules/effects.ts";
import { refIn, WHOLE_PLAN } from "./check-workspaces.ts";
import { runOnCommit, runUntilSettled } from "./commit-checks.ts";
import { checkOutFor } from "./lanes.ts";

export async function rerun(lead: Lead, { commit }: EffectOf<"rerun">): Promise<Happening> {
  const plan = readPlan(lead.ref);
  const ended = await Promise.allSettled(
    rerunGroups(plan).map((checks) => runUntilSettled(lead, plan, { commit, checks })),
  );
  const flaked = ended.flatMap((one) => {
    if (one.status === "rejected") throw one.reason;
    return one.value.flaked;
  });
  lead.rerunAt = { commit, contractId: plan.contractId };
  return { kind: "checks_settled", flaked };
}

/** The checks have run by now, so this only gathers their results. */
export async function verify(lead: Lead): Promise<Happening> {
  const verification = await verifyWith(
    lead.ref,
    { complete: true, rerun: true, signal: lead.signal },
    async (plan, check) =>
      (await runOnCommit(lead, plan, { commit: lead.tip, checks: [check] }))[0] as CommitRun,
  );
  return { kind: "verified", verification };
}

export async function recheck(lead: Lead, { checks, verification }: EffectOf<"recheck">): Promise<Happening> {
  const wanted = { owner: WHOLE_PLAN, commit: lead.tip };
  const { workspace } = await checkOutFor(lead, readPlan(lead.ref), "check", wanted);
  const results: GateResult[] = [];
  for (const check of checks)
    results.push(await runGate(refIn(lead, workspace), { ...check, reuse: false, signal: lead.signal }));
  return { kind: "rechecked", results, verification };
}
