import { truncateSync } from "node:fs";
import { listDir } from "@dwp/io";
import { isProcessAlive } from "@dwp/io/process";
import { amend, runGate, startTask } from "@dwp/ledger";
import { describe, expect, test } from "vitest";
import { approvedPlan, draftContract, draftDocument, type PlanSketch } from "#kit/plan.ts";
import { until } from "#kit/sandbox.ts";
import { complete, expectVerified, gate } from "./durability.ts";

const FILES = {
  // Says that it runs, and passes once the file that it is given appears.
  "meet.sh": 'touch ".dwp/$1"; until [ -e ".dwp/$2" ] || [ ! -d .dwp ]; do sleep 0.02; done; echo met',
  "stubborn.sh": `echo begun; sh -c 'trap "" TERM INT; echo $$ > .dwp/pid; exec sleep 300' & wait`,
};

async function startedPlan(checks: Record<string, string>) {
  const sketch: PlanSketch = {
    tasks: Object.entries(checks).map(([id, check]) => ({ id, check })),
    files: FILES,
  };
  const plan = await approvedPlan(sketch);
  for (const id of Object.keys(checks)) await startTask(plan.ref, { task: `T-${id}` });
  return { ...plan, sketch, runs: () => plan.events().filter(({ type }) => type === "gate_run") };
}

test("two gates of one plan run side by side, and both count", async () => {
  const { repo, runs } = await startedPlan({ a: "sh meet.sh a b", b: "sh meet.sh b a" });
  await Promise.all(["a", "b"].map((id) => repo.json(gate(id))));
  expect(new Set(runs().map(({ evidence_path }) => evidence_path)).size).toBe(2);
  await Promise.all(["a", "b"].map((id) => repo.json(complete(id))));
  await expectVerified(repo);
});

test("a line of the gate index that a crash cut short makes no later run look forged", async () => {
  const { tasks, acceptance } = draftContract({ tasks: [{ id: "a" }, { id: "b" }] });
  const gate_intent = tasks.flatMap((task) => task.gate_intent);
  const { repo, ref, dir } = await approvedPlan({
    contract: { acceptance, tasks: [{ ...tasks[0], gate_intent }] },
    files: { "src/a.txt": "ok", "src/b.txt": "ok" },
  });
  await startTask(ref, { task: "T-a" });
  await runGate(ref, { task: "T-a", criterion: "AC-a" });
  truncateSync(`${dir}/evidence.jsonl`, 60);
  await runGate(ref, { task: "T-a", criterion: "AC-b" });
  expect(await repo.dwp(complete())).toMatchObject({ exitCode: 0 });
});

test.each(["restarted", "amended"])("a run does not count if its task was %s meanwhile", async (change) => {
  const { repo, ref, sketch, runs } = await startedPlan({ a: "sh meet.sh running go" });
  const running = repo.dwp(gate());
  await until(() => repo.has(".dwp/running"));
  if (change === "restarted") await startTask(ref, { task: "T-a", restart: true });
  else
    await amend(ref, {
      draft: draftDocument({ ...sketch, tasks: [{ id: "a", check: "sh stricter.sh" }] }),
      authority: "tester",
      reason: "stricter",
    });
  repo.write({ ".dwp/go": "" });

  expect(await running).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(`was ${change}.* does not count`),
  });
  expect([runs(), (await repo.dwp(complete())).exitCode]).toEqual([[], 4]);
  await expectVerified(repo);
});

describe("a check's grandchild that ignores SIGTERM and holds stdout is gone", () => {
  async function stubbornGate(...flags: string[]) {
    const plan = await startedPlan({ a: "sh stubborn.sh" });
    const running = plan.repo.dwp([...gate(), ...flags]);
    const pid = await until(() => Number(plan.repo.read(".dwp/pid")));
    return { ...plan, running, pid };
  }

  test("after a timeout, which is recorded with the output so far", async () => {
    const { repo, dir, running, pid, runs } = await stubbornGate("--timeout", "2");
    expect(await running).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("RAN: exit 124") });
    expect(isProcessAlive(pid)).toBe(false);
    expect(repo.read(`${dir}/${runs()[0].evidence_path}`)).toContain("begun");
  });

  test("after Ctrl-C, which records nothing and leaves no log", async () => {
    const { dir, running, pid, runs } = await stubbornGate();
    running.kill("SIGINT");
    expect((await running).exitCode).toBe(130);
    expect([isProcessAlive(pid), runs(), listDir(`${dir}/gates/T-a`)]).toEqual([false, [], []]);
  });

  test("after dwp itself is killed outright", async () => {
    const { repo, running, pid } = await stubbornGate();
    running.kill("SIGKILL");
    await until(() => !isProcessAlive(pid));
    await expectVerified(repo);
  });
});
