import { newDelegationId } from "@dwp/delegation/internal";
import { startTask } from "@dwp/ledger";
import { checkOut, openRepository, shelfOf, workspaceOn } from "@dwp/workspace";
import { scripted } from "#kit/delegation.ts";
import { collectRun, createWorktree, executeRun, launchAgent, planWorktree } from "../src/internal.ts";

/** Starts a task and launches on it, in a new worktree unless a place is given. */
export async function launch(
  plan,
  { task = "T-a", account = scripted("true"), place = undefined, ...more } = {},
) {
  await startTask(plan.ref, { task });
  const id = newDelegationId();
  const worktree = place ? undefined : await planWorktree(plan.open(), id, plan.env);
  const where = place ?? { mode: "worktree", worktree };
  const run = await launchAgent(plan.ref, { id, task, account, place: where, brief: "# Do it\n", ...more });
  if (worktree) await createWorktree(plan.ref, plan.open(), run);
  return run;
}

/** One whole run, of a script or an account, collected. */
export async function delegate(plan, agent, options = {}) {
  const account = typeof agent === "string" ? scripted(agent) : agent;
  const run = await launch(plan, { account, ...options });
  await executeRun(plan.open(), run, account, { env: plan.env });
  return collectRun(plan.ref, run);
}

/** A workspace as a lead would have checked it out. */
export async function workspaceFor(plan, name) {
  const base = plan.repo.git("rev-parse", "HEAD");
  const workspace = workspaceOn(shelfOf(await openRepository(plan.repo.root), "plan", plan.env), name);
  await checkOut(workspace, { owner: name, commit: base, branch: name });
  return { path: workspace.path, cwd: workspace.cwd, base };
}
