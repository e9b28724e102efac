import { resolve } from "node:path";
import type { PlanRef } from "@dwp/ledger";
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
