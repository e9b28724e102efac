import { join } from "node:path";
import { readActivity } from "@dwp/delegation/internal";
import { agentHome } from "#kit/agent-clis.ts";
import { modelServer, type Script } from "#kit/model-server.ts";
import { approvedPlan, type PlanSketch } from "#kit/plan.ts";

const REVIEWER = ["--kind", "command", "--role", "reviewer", "--", "sh", "-c", "echo 'REVIEW: clean'"];

/** A plan whose one writer is a real CLI that talks to this script. `account` is what follows `pool add NAME`. */
export async function planForWriter(account: string[], script: Script, sketch: PlanSketch) {
  const server = await modelServer(script);
  const { env, home } = agentHome(server);
  const plan = await approvedPlan(sketch);
  const dwp = (...args: string[]) =>
    plan.repo.dwp(args, { env: { ...env, PERSONS: plan.repo.root }, extendEnv: false });
  await dwp("pool", "add", "real", "--enable", ...account);
  await dwp("pool", "add", "judge", ...REVIEWER);
  await plan.repo.commit();
  const runDir = (id: string) => join(plan.dir, "analysis_results/delegations", id);
  return {
    ...plan,
    server,
    home,
    dwp,
    /** How many times the writer has been started. */
    turns: () => plan.events().filter(({ statement }) => statement?.startsWith("dwp/1 agent-started")).length,
    retries: () => plan.events().filter(({ type }) => type === "adaptation").length,
    outcome: (id: string) =>
      JSON.parse(plan.repo.read(join(runDir(id), "outcome.json").slice(plan.repo.root.length + 1))),
    activity: (id: string) => readActivity({ dir: runDir(id) }).entries,
  };
}
