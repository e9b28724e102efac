import { chmodSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { until } from "#kit/sandbox.ts";
import { type SwarmSketch, swarmPlan } from "#kit/swarm.ts";
import { isProcessAlive, processStartMark } from "../../../packages/io/src/entries/process.ts";

const WAITS = "mkdir -p src; echo $turn >> src/$name.txt; mark $DWP_PANE; await go; echo ok >> src/$name.txt";

/** The system's own tool would keep the tester's machine awake, so a script that notes its pid stands in. */
async function detached(sketch: SwarmSketch = {}) {
  const plan = await swarmPlan({ agents: { ada: WAITS }, ...sketch });
  const { desk, repo } = plan;
  for (const tool of ["bin/systemd-inhibit", "bin/caffeinate"]) {
    desk.write({ [tool]: '#!/bin/sh\necho $$ > "$DESK/awake"; exec cat\n' });
    chmodSync(desk.path(tool), 0o755);
  }
  const env = { PATH: `${desk.path("bin")}:${process.env.PATH}` };
  const start = () => plan.run(["--detach", "--as", "ada", "--json"], env);
  const { pid, log } = JSON.parse((await start()).stdout);
  const starts = new Map();
  /** Each lead in turn, and then the waiting deputy. */
  const pids = () => {
    const all = [pid, ...Array.from(repo.read(log).matchAll(/\(pid (\d+)\)/g), ([, id]) => Number(id))];
    for (const id of all) if (!starts.has(id)) starts.set(id, processStartMark(id) ?? "gone");
    return all;
  };
  const alive = () => pids().filter((id) => isProcessAlive(id, starts.get(id)));
  onTestFinished(() => {
    for (const id of alive().reverse()) process.kill(id, "SIGKILL");
  });
  return {
    ...{ ...plan, start, pids, alive },
    log: () => repo.read(log),
    ended: () => until(() => alive().length === 0 && !isProcessAlive(Number(desk.read("awake")))),
    /** Once the lead with this number has a deputy. */
    async signal(number: number, signal: NodeJS.Signals) {
      await until(() => pids().length > number);
      process.kill(pids()[number - 1], signal);
    },
  };
}

test("a detached run finishes though its lead is killed three times", async () => {
  const plan = await detached({ tasks: [{ id: "a" }, { id: "b", after: ["a"] }] });
  expect((await plan.start()).stdout).toContain("lead_alive");
  for (const number of [1, 2, 3]) {
    await plan.marked(`T-a.${number}`);
    await plan.signal(number, "SIGKILL");
  }
  await plan.marked("T-a.4");
  plan.desk.write({ go: "" });
  await plan.ended();

  expect(plan.log()).toMatch(/ada-4 leads at epoch 4, by takeover from ada-3.*Done and verified/s);
  expect(plan.log()).not.toContain("released");
  expect([plan.merged(), plan.repo.git("branch", "--show-current")]).toEqual([["T-a", "T-b"], "main"]);
  expect((await plan.dwp(["verify", "--complete"])).exitCode).toBe(0);
});

test("a lost deputy is replaced, a hung lead is ended, and a stop that no lead heard ends it all", async () => {
  const plan = await detached();
  await plan.marked("T-a.1");
  process.kill(plan.pids()[1], "SIGKILL");
  await until(() => plan.pids().length === 3);
  await plan.signal(1, "SIGSTOP");
  await plan.dwp(["stop", "--now", "--by", "Robin"]);
  await plan.ended();
  expect(plan.log()).toMatch(/by takeover from ada.*Robin stopped the run/s);
  expect(plan.turns()).toHaveLength(1);
});

test("it stops trying after five crashes in a row, and the next run goes on at a new epoch without the store", async () => {
  const plan = await detached();
  await until(() => plan.desk.has("awake"));
  for (const number of [1, 2, 3, 4, 5]) await plan.signal(number, "SIGKILL");
  await plan.ended();
  expect((await plan.dwp(["status"])).stdout).toContain("5 times in a row");

  plan.desk.write({ go: "" });
  rmSync(`${plan.dir}/.epoch.json`);
  const log = plan.log();
  rmSync(`${plan.dir}/.lead`, { recursive: true });
  plan.repo.write({ [`${plan.dir}/.lead/run.log`]: log });
  expect(await plan.run()).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("leads at epoch 8"),
  });
});

test("it waits for a spent account's reset, and SIGTERM ends it all", async () => {
  const reset = new Date(Date.now() + 3 * 24 * 3600_000).toISOString().replace(/\.\d+/, "");
  const capacity = `echo '{"headroom_pct": 0, "resets_at": "${reset}"}'`;
  const plan = await detached({ agents: { ada: { script: "solve", capacity } } });
  await until(() => /wait/.test(plan.log()));
  await plan.signal(1, "SIGTERM");
  await plan.ended();
  expect(plan.log()).toContain("Stopped");
});
