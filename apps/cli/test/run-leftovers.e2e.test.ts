import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { daemon, gone, pidIn } from "#kit/daemons.ts";
import { until } from "#kit/sandbox.ts";
import { swarmPlan } from "#kit/swarm.ts";
import { isProcessAlive } from "../../../packages/io/src/entries/process.ts";
import { liveProcesses } from "../../../packages/io/src/process/table.ts";

const FIRST_TURN_HANGS = `if [ "$turn" = 1 ]; then ${daemon("$DESK/daemon")}; mark working; await never; fi; solve`;

test("what an agent detached ends with its turn", async () => {
  const plan = await swarmPlan({ agents: { ada: `${daemon("$DESK/daemon")}; solve` } });
  expect((await plan.run()).exitCode).toBe(0);
  expect(isProcessAlive(await pidIn(plan.desk, "daemon"))).toBe(false);
});

test("what an agent detached ends with a lead that is killed outright", async () => {
  const plan = await swarmPlan({ agents: { ada: FIRST_TURN_HANGS } });
  const lead = plan.run();
  const pid = await pidIn(plan.desk, "daemon");
  lead.kill("SIGKILL");
  await gone(pid);
});

test("the next lead ends it if the agent and the lifeline died too", async () => {
  const plan = await swarmPlan({ agents: { ada: FIRST_TURN_HANGS } });
  const lead = plan.run();
  const pid = await pidIn(plan.desk, "daemon");
  await plan.marked("working");
  await until(() => existsSync(join(plan.dir, "analysis_results/delegations/T-a.1/agent.json")));
  lead.kill("SIGSTOP");
  for (const child of liveProcesses().filter(({ parent }) => parent === lead.pid))
    process.kill(child.pid, "SIGKILL");
  lead.kill("SIGKILL");
  await lead;
  expect(isProcessAlive(pid)).toBe(true);

  expect((await plan.run()).exitCode).toBe(0);
  expect(isProcessAlive(pid)).toBe(false);
});
