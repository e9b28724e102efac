import { relative } from "node:path";
import { pendingAmendment } from "@dwp/authoring";
import { isFile } from "@dwp/io";
import { isPlanComplete, openPlan, type Plan, type PlanFolder } from "@dwp/ledger";
import { stepForPlan } from "@dwp/ledger/internal";
import { poolPath, whyUnavailable } from "@dwp/pool";
import { summarizePlan } from "@dwp/report";
import { declaredPool } from "@dwp/runner";
import { isRefusal } from "@dwp/wire";
import type { Installation } from "../setup/launcher.ts";
import { type Diagnosis, examine, ok, problem, warning } from "./diagnosis.ts";

/** A plan that is not approved yet, or is of another generation, is no fault of the installation. */
const HARMLESS = ["not_materialized", "other_generation"] as const;

export async function planDiagnoses(folder: PlanFolder, installation: Installation): Promise<Diagnosis[]> {
  const diagnoses = await examine(folder.name, () => diagnosesOf(folder, installation));
  return diagnoses.map((diagnosis) => ({
    ...diagnosis,
    next: diagnosis.next && stepForPlan(diagnosis.next, folder.dir, installation),
  }));
}

async function diagnosesOf({ name, dir }: PlanFolder, { cwd, env }: Installation): Promise<Diagnosis[]> {
  try {
    const plan = openPlan({ dir });
    const { tasks, blockers, next } = await summarizePlan({ dir, env });
    const progress = `${tasks.filter(({ state }) => state === "done").length} of ${tasks.length} tasks done`;
    const diagnosis = plan.history.badLines.length > 0 ? problem : warning;
    const edited = await pendingAmendment({ dir }, cwd);
    return [
      ...(blockers.length > 0 ? [diagnosis(name, blockers.join("; "), next)] : [ok(name, progress)]),
      ...(edited
        ? [warning(name, `${relative(cwd, edited.file)} has edits that nobody has approved`, "dwp approve")]
        : []),
      ...(isPlanComplete(plan) ? [] : accountDiagnoses(plan, env)),
    ];
  } catch (error) {
    if (isRefusal(error, ...HARMLESS)) return [warning(name, error.message, error.next)];
    throw error;
  }
}

function accountDiagnoses(plan: Plan, env: NodeJS.ProcessEnv): Diagnosis[] {
  if (!isFile(poolPath(plan.dir))) return [];
  return declaredPool(plan).accounts.map((account) => {
    const subject = `account ${account.name}`;
    const cause = whyUnavailable(account, env, plan.root);
    return cause
      ? problem(subject, cause, `Fix that, or: dwp pool remove ${account.name}`)
      : ok(subject, "its agent is installed");
  });
}
