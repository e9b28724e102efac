import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isProcessAlive } from "@dwp/io/process";
import { startTask } from "@dwp/ledger";
import { leasesOf } from "@dwp/pool";
import { describe, expect, test } from "vitest";
import { delegablePlan, scripted } from "#kit/delegation.ts";
import { until } from "#kit/sandbox.ts";

/** Does the work, then stays until the test lets it go. */
const LINGERING = `echo ok > src/a.txt; touch "$SIGNS/working"; until [ -e "$SIGNS/go" ] || [ ! -d "$SIGNS" ]; do sleep 0.05; done`;

async function planWith(script, sketch = {}, others = []) {
  const account = scripted(script);
  const plan = await delegablePlan(sketch, { accounts: [account, ...others] });
  const { repo, env } = plan;
  const factOf = (name) =>
    JSON.parse(
      readFileSync(
        join(
          plan.dir,
          "analysis_results/delegations",
          plan.all("delegation")[0].delegation_id,
          `${name}.json`,
        ),
        "utf8",
      ),
    );
  return {
    ...plan,
    dwp: (line) => repo.dwp(line.split(" "), { env }),
    json: (line) => repo.json(line.split(" "), { env }),
    leases: () => leasesOf(account, { env }),
    pidOf: (role) => until(() => factOf(role).pid),
    working: () => until(() => existsSync(join(env.SIGNS, "working"))),
    letGo: () => writeFileSync(join(env.SIGNS, "go"), ""),
  };
}

describe("dwp delegate", () => {
  test("run, integrate and done finish a task, and each names the next", async () => {
    const plan = await planWith("echo ok > src/a.txt; echo 'OK: I did it'");
    const ran = await plan.dwp("delegate run --task a");
    expect(ran.stdout).toMatch(
      /^\| OK: I did it\nOK: delegation (\w+) completed [\s\S]*\nNext: dwp delegate integrate \1, then dwp done T-a$/,
    );
    expect([plan.repo.has("src/a.txt"), plan.leases()]).toEqual([false, []]);

    expect((await plan.dwp("status")).stdout).toContain("Next: dwp delegate integrate");
    expect((await plan.dwp("delegate integrate --task a")).stdout).toMatch(
      /merged as .*src\/a\.txt\)\nNext: dwp done T-a$/,
    );
    expect((await plan.dwp("done T-a")).exitCode).toBe(0);
    expect((await plan.json("delegate list")).delegations).toMatchObject([
      { state: "completed", worktree: null, merge: plan.repo.git("rev-parse", "HEAD") },
    ]);
  });

  test("a delegate that claims success without doing the work leaves its task open, and the next is shown the failure", async () => {
    const plan = await planWith("echo 'All checks pass. Usage limit reached.'");
    expect((await plan.json("delegate run --task a")).state).toBe("completed");
    expect((await plan.json("delegate integrate")).outcome).toBe("no_changes");
    expect((await plan.dwp("done T-a")).exitCode).not.toBe(0);

    const { result } = await plan.json("delegate run --task a");
    expect(readFileSync(join(result, "../brief.md"), "utf8")).toMatch(
      /How AC-a last failed[\s\S]*No such file/,
    );
  });

  test("a refusal is recorded, starts nothing and says that the task can be done in place", async () => {
    const plan = await planWith("true", { tasks: [{ id: "a", parallel: false }, { id: "b" }] });
    for (const [line, remedy] of [
      ["delegate run --task a", "parallel: true"],
      ["delegate run --task b --kind codex", "dwp pool add"],
    ]) {
      expect(await plan.dwp(line)).toMatchObject({
        exitCode: 5,
        stderr: expect.stringMatching(`${remedy}.*\n.*can be done in place`),
      });
    }
    expect(plan.all("refusal").map(({ subject }) => subject)).toEqual(["delegate T-a", "delegate T-b"]);
    expect([plan.all("task_start"), plan.repo.git("branch", "--list", "dwp/*")]).toEqual([[], ""]);
  });

  test("a failed setup is a failed delegation that leaves no branch and no lease", async () => {
    const plan = await planWith("true", { policy: { setup: ["echo no network; exit 7"] } });
    const { exitCode, stdout } = await plan.dwp("delegate run --task a --detach");
    expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/no network[\s\S]*can be done in place/)]);
    expect([plan.states(), plan.leases(), plan.repo.git("branch", "--list", "dwp/*")]).toEqual([
      ["launched", "failed"],
      [],
      "",
    ]);
  });

  test("a missing program is a failed delegation that names it", async () => {
    const plan = await planWith("true", {}, [{ name: "gone", kind: "claude", command: ["no-such-cli"] }]);
    expect(await plan.dwp("delegate run --task a --kind claude --detach")).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/no-such-cli is not on PATH[\s\S]*can be done in place/),
    });
    expect([plan.states(), plan.repo.git("branch", "--list", "dwp/*")]).toEqual([["launched", "failed"], ""]);
  });

  test("what setup left is there for the agent, and is its work only if it changes it", async () => {
    const setup = ["echo ok > made.txt; echo more >> src/old.txt; echo draft > src/a.txt"];
    const plan = await planWith("cp made.txt src/a.txt", { policy: { setup } });
    await plan.json("delegate run --task a");
    expect(await plan.json("delegate integrate T-a")).toMatchObject({ files: ["src/a.txt"], worktree: null });
    expect(plan.repo.read("src/a.txt")).toBe("ok\n");
  });

  test("a task moves once after a limit, and then waits for a reset", async () => {
    const plan = await planWith("exit 75", {}, [scripted("exit 75", "second"), scripted("true", "third")]);
    await plan.dwp("delegate run --task a");
    await plan.dwp("delegate run --task a");
    expect(await plan.dwp("delegate run --task a --account third")).toMatchObject({
      exitCode: 5,
      stderr: expect.stringMatching(/moves only once[\s\S]*nearest reset/),
    });
  });

  test("wait, given no name, waits for every open delegation; cancel asks which", async () => {
    const plan = await planWith(LINGERING, { tasks: [{ id: "a" }, { id: "b" }] });
    await Promise.all(["a", "b"].map((task) => plan.json(`delegate run --task ${task} --detach`)));
    expect((await plan.dwp("delegate cancel")).exitCode).toBe(2);
    // The agents stay until the wait has chosen them, which it shows by collecting the one whose dwp is gone.
    const [supervisor, agent] = [await plan.pidOf("supervisor"), await plan.pidOf("agent")];
    for (const pid of [supervisor, agent]) process.kill(pid, "SIGKILL");
    const waiting = plan.dwp("delegate wait --json");
    await until(() => plan.states().includes("failed"));
    plan.letGo();

    const { exitCode, stdout } = await waiting;
    expect([exitCode, ...JSON.parse(stdout).delegations.map(({ state }) => state)]).toEqual([
      1,
      "failed",
      "completed",
    ]);
  });

  test("a read-only delegate that writes fails, with the file named", async () => {
    const plan = await planWith("echo x > notes.txt", { tasks: [{ id: "a", parallel: false }] });
    expect(await plan.dwp("delegate run --task a --read-only")).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining("notes.txt"),
    });
    expect(plan.states()).toEqual(["launched", "failed"]);
  });

  test("cancel ends a detached agent and keeps its work, which can still be merged", async () => {
    const plan = await planWith(LINGERING);
    const { delegation_id: id } = await plan.json("delegate run --task a --detach");
    await plan.working();
    expect(plan.leases()).toHaveLength(1);

    expect(await plan.json(`delegate cancel ${id}`)).toMatchObject({ state: "cancelled" });
    for (const role of ["agent", "supervisor"]) expect(isProcessAlive(await plan.pidOf(role))).toBe(false);
    expect((await plan.json("delegate integrate")).files).toEqual(["src/a.txt"]);
    expect(plan.states()).toEqual(["launched", "cancelled"]);
  });

  test("Ctrl-C cancels", async () => {
    const plan = await planWith(LINGERING);
    const running = plan.dwp("delegate run --task a");
    await plan.working();
    running.kill("SIGINT");
    expect([(await running).exitCode, plan.states()]).toEqual([130, ["launched", "cancelled"]]);
    expect(isProcessAlive(await plan.pidOf("agent"))).toBe(false);
  });

  test("killing the command loses neither the agent nor its result", async () => {
    const plan = await planWith(`${LINGERING}; echo finished`);
    const running = plan.dwp("delegate run --task a");
    await plan.working();
    running.kill("SIGKILL");
    await running;
    plan.letGo();
    expect(await plan.json("delegate wait --task a")).toMatchObject({ state: "completed", text: "finished" });
  });

  test.each([
    ["wait", { state: "failed", status: "lost" }],
    ["cancel", { state: "cancelled" }],
  ])(
    "an agent whose supervisor was killed is still listed, and %s closes it with its work kept",
    async (verb, expected) => {
      const plan = await planWith(LINGERING);
      await plan.json("delegate run --task a --detach");
      const [agent, supervisor] = [await plan.pidOf("agent"), await plan.pidOf("supervisor")];
      await plan.working();
      process.kill(supervisor, "SIGKILL");
      await until(() => !isProcessAlive(supervisor));
      expect((await plan.json("delegate list")).delegations).toMatchObject([{ agent: "orphaned" }]);

      if (verb === "wait") plan.letGo();
      const closed = JSON.parse((await plan.dwp(`delegate ${verb} --json`)).stdout);
      expect(closed).toMatchObject(expected);
      expect([isProcessAlive(agent), existsSync(join(closed.worktree, "src/a.txt"))]).toEqual([false, true]);
    },
  );
});

test("dwp ledger delegate keeps the standard's lines, streams and exit codes", async () => {
  const { repo, ref } = await delegablePlan();
  await startTask(ref, { task: "T-a" });
  const delegate = (verb, payload) =>
    repo.dwp([
      "ledger",
      "delegate",
      verb,
      "--task",
      "T-a",
      "--note",
      "ignored",
      "--json",
      JSON.stringify(payload),
    ]);
  const payload = {
    delegation_id: "d1",
    transport: "headless",
    via: "direct",
    prompt_digest: `sha256:${"0".repeat(64)}`,
  };

  expect((await delegate("launch", { ...payload, prompt_digest: undefined })).exitCode).toBe(1);
  expect((await delegate("launch", payload)).stdout).toMatch(
    /^OK: delegation d1 launched at seq 3 \(asserted until /,
  );
  expect((await delegate("cancel", payload)).stdout).toMatch(/^OK: delegation d1 cancelled at seq 4 /);
  expect(await delegate("collect", { ...payload, state: "completed" })).toMatchObject({
    exitCode: 5,
    stdout: expect.stringMatching(/^REFUSED: delegation refused: delegation d1 is already cancelled/),
  });
  expect(JSON.parse((await delegate("observe", {})).stdout)).toEqual([
    {
      delegation_id: "d1",
      result_path: null,
      seq: 4,
      state: "cancelled",
      task: "T-a",
      transport: "headless",
      via: "direct",
    },
  ]);
});
