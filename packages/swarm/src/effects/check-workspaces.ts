import { resolve } from "node:path";
import type { Plan, PlanRef } from "@dwp/ledger";
import type { SharedWorkspaces } from "@dwp/outcomes/internal";
import { recipeOf } from "@dwp/runner/internal";
import type { Workspace } from "@dwp/workspace";
import { workspaceEnv } from "@dwp/workspace/internal";
import type { Lead } from "../context.ts";

/** Holds a workspace for the plan as a whole. No task can have this name. */
export const WHOLE_PLAN = "plan";

/** The plan as a command in that workspace sees it. */
export function refIn({ ref }: Lead, { repository, path, cwd }: Workspace): PlanRef {
  const origin = resolve(repository.top, repository.prefix);
  return { ...ref, root: cwd, origin, env: workspaceEnv({ top: repository.top, path }, ref.env) };
}

/** The lead's workspaces, for the controls and other extra runs that `@dwp/outcomes` makes. */
export function workspacesToShare({ workspaces, ref }: Lead, plan: Plan): SharedWorkspaces {
  return { pool: workspaces, recipe: recipeOf(plan, ref.env) };
}
