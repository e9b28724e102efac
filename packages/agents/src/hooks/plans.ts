/* No flag tells a hook its plan, and a repository may have several. */
import { isPlanComplete, openPlan, type Plan, type PlanRef, plansDirOf, taskStates } from "@dwp/ledger";
import { activePlans, locatePlanAndRoot } from "@dwp/ledger/folder";
import { callerName } from "@dwp/succession";
import { isRefusal, unlessRefused } from "@dwp/wire";
import type { HookSession } from "./request.ts";

const LOCK_WAIT_SECONDS = 1;

/** The default plan, or else the only one with a task under way. Throws if there is neither. */
export function planInHand(session: HookSession): PlanRef {
  try {
    return refOf(undefined, session);
  } catch (error) {
    const [busy, another] = isAmbiguous(error) ? unfinishedPlans(session).filter(hasTaskUnderWay) : [];
    if (!busy || another) throw error;
    return refOf(busy.dir, session);
  }
}

export function isAmbiguous(error: unknown): boolean {
  return isRefusal(error, "plan_ambiguous");
}

/** Leaves out those that cannot be opened. */
export function unfinishedPlans({ cwd, env }: HookSession): Plan[] {
  return activePlans(plansDirOf(cwd, env)).flatMap((folder) => {
    const plan = unlessRefused(() => openPlan(folder));
    return plan && !isPlanComplete(plan) ? [plan] : [];
  });
}

function refOf(selector: string | undefined, session: HookSession): PlanRef {
  const { env, warn } = session;
  const caller = { name: callerName(undefined, env) };
  return { ...locatePlanAndRoot(selector, session), env, caller, waitSeconds: LOCK_WAIT_SECONDS, warn };
}

function hasTaskUnderWay(plan: Plan): boolean {
  return [...taskStates(plan).values()].includes("in_progress");
}
