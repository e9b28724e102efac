import { findRepositoryRoot } from "@dwp/io";
import { listPlans, locatePlan, plansDirOf } from "@dwp/ledger";
import { planFolder, selectAmong } from "@dwp/ledger/folder";
import { isRefusal, Refusal, someOf } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import { openRemote, publishedPlans } from "./git-remote.ts";

/** `locatePlan`, for a plan that may so far be only on the remote. The folder that it names need not exist. */
export async function locatePublished(
  given: string | undefined,
  { remote, cwd, env }: { remote: string; cwd: string; env: NodeJS.ProcessEnv },
): Promise<string> {
  const plansDir = plansDirOf(cwd, env);
  const selector = given ?? (env.DWP_PLAN || undefined);
  try {
    return locatePlan(given, cwd, env);
  } catch (error) {
    if (!isRefusal(error, "plan_not_found")) throw error;
  }

  const names = await publishedPlans(await openRemote(findRepositoryRoot(cwd), remote));
  const plans = names.map((name) => planFolder(plansDir, name));
  if (!plans[0]) {
    throw new Refusal({
      code: "plan_not_found",
      message: `No plan has been published to ${remote}, and ${listPlans(plansDir)[0] ? `none here matches '${selector}'` : "there is none here"}.`,
      next: `On the machine that has the plan: dwp run --remote ${shellWord(remote)}, or dwp plans push`,
    });
  }
  if (selector !== undefined) return selectAmong(plans, selector, `the remote ${remote}`).dir;
  if (plans.length === 1) return plans[0].dir;
  throw new Refusal({
    code: "plan_ambiguous",
    message: `Several plans have been published to ${remote}: ${someOf(names)}.`,
    next: "Name one with --plan, by its name, number or slug.",
  });
}
