import { setAddon } from "../../packages/config/src/index.ts";
import { approvedPlan, type PlanSketch } from "./plan.ts";
import { declareAccount } from "./pool.ts";
import { scratchDir } from "./sandbox.ts";

/** A `command` account that runs a shell script. */
export const scripted = (script: string, name = "mine") => ({
  name,
  kind: "command",
  command: ["/bin/sh", "-c", script],
});

/** An approved plan whose tasks may be delegated, with its own leases and worktrees. `env` is for the CLI. */
export async function delegablePlan(
  sketch: PlanSketch = {},
  {
    accounts = [],
    addon = "direct",
    env: more = {},
  }: { accounts?: object[]; addon?: string; env?: object } = {},
) {
  const tasks = (sketch.tasks ?? [{ id: "a" }]).map((task) => ({ parallel: true, ...task }));
  const plan = await approvedPlan({ ...sketch, tasks, files: { "src/old.txt": "old\n", ...sketch.files } });
  const env = { ...process.env, XDG_STATE_HOME: scratchDir(), SIGNS: scratchDir(), ...more };
  const ref = { ...plan.ref, env };
  await setAddon(plan.repo.root, addon, { enabled: true });
  for (const account of accounts) await declareAccount(ref, account);
  return {
    ...plan,
    ref,
    env,
    /** The events of one type. */
    all: (type: string) => plan.events().filter((event) => event.type === type),
    /** Each delegation event's state, in order. */
    states: () => plan.events().flatMap((event) => (event.type === "delegation" ? [event.state] : [])),
  };
}

export const USD_LIMIT = {
  resource_envelope: {
    limits: [{ id: "spend_usd", limit: 10, unit: "USD", enforcement: "enforced", metering_source: "host" }],
  },
};

export const statementsOf = (plan, opening) =>
  plan.all("observation").flatMap(({ statement }) => (statement.startsWith(opening) ? [statement] : []));
