/* One run of a check on another commit than the one that is checked out. */

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { git } from "@dwp/io/git";
import { commitSnapshot } from "@dwp/io/internal";
import type { Plan } from "@dwp/ledger";
import {
  type CheckResult,
  type CheckSettings,
  interrupted,
  preparationOf,
  runCheck,
  variablesInWorkspace,
} from "@dwp/ledger/internal";
import { isRealFailure } from "@dwp/ledger/queries";
import { Refusal } from "@dwp/wire";
import { partsOf } from "@dwp/wire/internal";
import { openRepository, type Recipe } from "@dwp/workspace";
import { branchOf, type WorkspacePool, withScratchPool, workspaceEnv } from "@dwp/workspace/internal";
import { withScratchDir } from "../scratch.ts";

/** A lead's workspaces, and how it prepares them. */
export interface SharedWorkspaces {
  readonly pool: WorkspacePool;
  readonly recipe: Recipe;
}

export interface Trial {
  readonly plan: Plan;
  readonly settings: CheckSettings;
  readonly signal: AbortSignal | undefined;
  /** Without them, each leg gets a workspace of its own, with only the policy's `copy` and `setup`. */
  readonly shared?: SharedWorkspaces;
}

export type Leg =
  | { readonly outcome: "PASS" | "FAIL"; readonly tail: string }
  | { readonly outcome: "unavailable"; readonly why: string; readonly tail: string };

/** Runs the check on a commit, in a workspace. Only a failure of the check itself is FAIL. */
export async function runLeg(trial: Trial, commit: string, logPath?: string): Promise<Leg> {
  const result = await runAtCommit(trial, commit, logPath);
  if (!(result instanceof Refusal)) return legOf(result);
  const { summary, detail } = partsOf(result);
  return { outcome: "unavailable", why: summary, tail: detail };
}

/** `runCheckAt`, in the trial's shared workspaces or else in one of its own. */
export async function runAtCommit(
  trial: Trial,
  commit: string,
  logPath?: string,
): Promise<CheckResult | Refusal> {
  const { plan, settings, shared } = trial;
  if (shared) return runCheckAt(shared, trial, commit, logPath);
  const recipe = recipeFor(plan, settings.env);
  return withScratchPool(await openRepository(plan.root), plan.contract.plan, (pool) =>
    runCheckAt({ pool, recipe }, trial, commit, logPath),
  );
}

export function recipeFor(plan: Plan, env: NodeJS.ProcessEnv): Recipe {
  return { ...preparationOf(plan), env };
}

/** Gives the failure of `setup`, if that fails. */
export function runCheckAt(
  workspaces: SharedWorkspaces,
  trial: Trial,
  commit: string,
  logPath?: string,
): Promise<CheckResult | Refusal> {
  return withScratchDir("dwp-leg-", (scratch) =>
    runIn(workspaces, trial, commit, logPath ?? join(scratch, "check.log")),
  );
}

/** A commit of the files as they are on disk. No ref keeps it, so git collects it in time. */
export async function commitPresentTree(root: string): Promise<string> {
  const ref = `refs/dwp/trials/${randomUUID()}`;
  const revision = await commitSnapshot(root, { ref, message: "The present tree" });
  await git(root, ["update-ref", "-d", ref]);
  return revision;
}

async function runIn(
  { pool, recipe }: SharedWorkspaces,
  { plan, settings, signal }: Trial,
  commit: string,
  logPath: string,
): Promise<CheckResult | Refusal> {
  const owner = randomUUID();
  try {
    const order = { owner, commit, branch: branchOf(plan, "trial"), recipe, signal };
    const { workspace, setupFailure } = await pool.checkOut("check", order);
    if (setupFailure) return setupFailure;
    const { cwd, path } = workspace;
    const result = await runCheck({
      ...settings,
      // This run is evidence only if it fails, so silence must not be turned into a failure.
      silent: true,
      cwd,
      env: {
        ...workspaceEnv({ top: pool.repository.top, path }, recipe.env),
        DWP_BASE: settings.env.DWP_BASE,
      },
      variables: variablesInWorkspace(settings.variables),
      heading: `$ ${settings.command} (cwd ${cwd})`,
      logPath,
      signal,
    });
    if (result.aborted) throw interrupted();
    return result;
  } finally {
    pool.release(owner);
  }
}

function legOf({ exitCode, objection, timedOut, tail }: CheckResult): Leg {
  if (exitCode === 0) return { outcome: "PASS", tail };
  if (objection === "unexpected" || isRealFailure(exitCode)) return { outcome: "FAIL", tail };
  if (timedOut) return { outcome: "unavailable", why: "the check timed out", tail };
  const why = objection ? "the check ran no test" : `the check could not run (exit ${exitCode})`;
  return { outcome: "unavailable", why, tail };
}
