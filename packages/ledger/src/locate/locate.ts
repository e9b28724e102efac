import { basename, dirname, join, resolve } from "node:path";
import { findRepositoryRoot, isDirectory, isFile } from "@dwp/io";
import { isRefusal, orRefusal, Refusal, someOf } from "@dwp/wire";
import { activePlans } from "../plans/closed.ts";
import { liveContract } from "../plans/contracts.ts";
import { folderRefusal, hasContract } from "../plans/folder.ts";
import { openPlan } from "../plans/open.ts";
import { listPlans, type PlanFolder, plansDirOf, selectPlan } from "../plans/select.ts";
import { isPlanComplete } from "../rules/task-state.ts";

/**
 * The folder that a `--plan` value names: a path, a file in a plan, a selector, or `REPO/` and a selector.
 * With no value it is `DWP_PLAN`, else the repository's only plan, else its only unfinished one.
 */
export function locatePlan(given: string | undefined, cwd: string, env: NodeJS.ProcessEnv): string {
  const wanted = given ?? (env.DWP_PLAN || undefined);
  if (wanted === undefined) return defaultPlan(plansDirOf(cwd, env));

  const path = resolve(cwd, wanted);
  if (isFile(path) && basename(dirname(path)).startsWith("PLAN_")) return dirname(path);
  // A source folder may share a plan's slug, so a bare word is a path only if it looks like a plan.
  const isPlanFolder = isDirectory(path) && (basename(path).startsWith("PLAN_") || hasContract(path));
  if (isPlanFolder) return path;
  if (!wanted.includes("/")) return selectPlan(plansDirOf(cwd, env), wanted).dir;
  const elsewhere = plansOfRepository(dirname(wanted), cwd);
  return elsewhere ? selectPlan(elsewhere, basename(wanted)).dir : path;
}

/** A repository is named by its path, or by the name of a folder beside this one. */
function plansOfRepository(named: string, cwd: string): string | undefined {
  if (named === ".") return undefined;
  const bases = [cwd, dirname(findRepositoryRoot(cwd))];
  return bases.map((base) => join(resolve(base, named), ".dwp", "plans")).find(isDirectory);
}

/** Why each plan beside this one cannot be opened, for those of another generation. */
export function foreignPlansBeside(dir: string): string[] {
  return activePlans(dirname(dir)).flatMap((folder) => {
    const refusal = folder.dir === dir ? undefined : generationRefusal(folder.dir);
    return refusal ? [refusal.message] : [];
  });
}

function generationRefusal(dir: string): Refusal | undefined {
  const found = orRefusal(() => folderRefusal(dir) ?? liveContract(dir));
  return isRefusal(found, "other_generation") ? found : undefined;
}

type Standing = "unfinished" | "unapproved" | "finished" | "foreign";

function defaultPlan(plansDir: string): string {
  const plans = activePlans(plansDir);
  if (!plans[0])
    throw new Refusal({
      code: "plan_not_found",
      message: `There is no plan in ${plansDir}${listPlans(plansDir)[0] ? " that is not closed" : ""}.`,
      next: "Make one with `dwp new`.",
    });
  if (plans.length === 1) return plans[0].dir;

  const standings = plans.map(standingOf);
  const preferred = (["unfinished", "unapproved", "finished"] as const).find((standing) =>
    standings.includes(standing),
  );
  const candidates = plans.filter((_, index) => standings[index] === (preferred ?? "foreign"));
  if (candidates.length === 1) return (candidates[0] as PlanFolder).dir;
  throw new Refusal({
    code: "plan_ambiguous",
    message: `This repository has several ${preferred ?? "other"} plans: ${someOf(candidates.map(({ name }) => name))}.`,
    next: "Name one with --plan, by its folder, number or slug, or as `latest`.",
  });
}

function standingOf(folder: PlanFolder): Standing {
  const plan = orRefusal(() => openPlan(folder));
  if (!(plan instanceof Refusal)) return isPlanComplete(plan) ? "finished" : "unfinished";
  if (plan.code === "other_generation") return "foreign";
  // A broken plan of ours is not passed over: its error is what the user needs to see.
  return plan.code === "not_materialized" ? "unapproved" : "unfinished";
}
