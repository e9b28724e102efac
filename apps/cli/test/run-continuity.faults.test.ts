import { chmodSync } from "node:fs";
import { isProcessAlive } from "@dwp/io/process";
import { describe, expect, test } from "vitest";
import { PLAN_NAME } from "#kit/plan.ts";
import { findProgram } from "#kit/programs.ts";
import { until } from "#kit/sandbox.ts";
import { PLAN_BRANCH, swarmPlan } from "#kit/swarm.ts";

const lane = (id: string, more = {}) => ({ id, parallel: true, ...more });
const HALF = "mkdir -p src; echo half > src/$name.txt";
const FROM_HALF = "grep half src/$name.txt && solve";
/** The first agent does half of the work and hangs; the next one finishes from there. */
const HANGS_ONCE = `if [ $turn = 1 ]; then ${HALF}; mark busy-$name; await never; else ${FROM_HALF}; fi`;

type Swarm = Awaited<ReturnType<typeof swarmPlan>>;

const epochs = (plan: Swarm) => plan.statements("succession").map(({ via, lead }) => `${via} ${lead}`);
const joined = (plan: Swarm, name: string) =>
  until(() => JSON.parse(plan.repo.read(`${plan.dir}/.lead/record.json`)).record.succession.includes(name));

describe("a lane's handoff", () => {
  test.each(["lane", "in_place"])(
    "after a usage limit (%s) the lead writes the packet, and accepts it for the successor",
    async (place) => {
      const plan = await swarmPlan({
        tasks: [{ id: "a", parallel: place === "lane" }],
        agents: { ada: `${HALF}; exit 75`, bob: `test -f "$DWP_PACKET" && ${FROM_HALF}` },
      });
      expect((await plan.run()).exitCode).toBe(0);
      expect(plan.turns()).toEqual([`T-a.1 ada ${place}`, `T-a.2 bob ${place}`]);
      expect(plan.packets()).toMatchObject([
        { reason: "usage_limit", decisions: [{ intent: "missing" }], dirty: ["src/a.txt"], accepted: true },
      ]);
      expect(plan.open().records.delegations.get("T-a.1")?.state).toBe(
        place === "lane" ? "cancelled" : undefined,
      );
    },
  );

  test("an agent's own packet reaches its successor, who may accept it again", async () => {
    const packet = '{"reason": "context_pressure", "next": ["mind the gap"], "from": {"pane": "T-a.1"}}';
    const plan = await swarmPlan({
      tasks: [lane("a")],
      agents: {
        ada: `if [ $turn = 1 ]; then ${HALF}; echo '${packet}' | dwp handoff write --task T-a --json -
          else dwp handoff accept && ${FROM_HALF}; fi`,
      },
    });
    expect((await plan.run()).exitCode).toBe(0);
    expect(plan.turns()).toEqual(["T-a.1 ada lane", "T-a.2 ada lane"]);
    expect(plan.brief("T-a.2")).toContain("mind the gap");
    expect(plan.packets()).toMatchObject([{ accepted: true }]);
  });

  test("a task moves once after a limit, then parks as C7 with the reset, and calls no agent until then", async () => {
    const plan = await swarmPlan({
      tasks: [lane("a")],
      agents: {
        ada: `[ $turn = 1 ] || { ${FROM_HALF}; exit; }; ${HALF}; exit 75`,
        bob: "exit 75",
        cyd: "solve",
      },
    });
    const parked = await plan.run();
    expect(parked.exitCode).toBe(6);
    expect(parked.stdout).toMatch(/C7 .*nearest reset, at \d{4}-/s);
    expect(plan.repo.git("show", `dwp/${PLAN_NAME}/T-a:src/a.txt`)).toBe("half");
    expect((await plan.run()).exitCode).toBe(6);
    expect(plan.turns()).toHaveLength(2);

    await plan.dwp(["pool", "wake", "ada"]);
    expect((await plan.run()).exitCode).toBe(0);
    expect([...plan.open().records.escalations.values()]).toMatchObject([
      { class: "C7", answer: { by: { kind: "helper" } } },
    ]);
  });

  test("within the horizon, a single account is waited for and succeeds itself", async () => {
    const quota = `node -e 'const hit = require("fs").statSync(process.env.DESK + "/hit", { throwIfNoEntry: false });
      const reset = hit && Math.ceil(hit.mtimeMs / 1000) * 1000 + 3000;
      console.log(JSON.stringify(reset > Date.now() ? { headroom_pct: 0, resets_at: new Date(reset) } : { headroom_pct: 90 }))'`;
    const plan = await swarmPlan({
      tasks: [lane("a")],
      agents: {
        ada: { script: `[ $turn = 2 ] || { ${HALF}; mark hit; exit 75; }; ${FROM_HALF}`, capacity: quota },
      },
    });
    const { exitCode, stderr } = await plan.run(["--horizon", "1m"]);
    expect({ exitCode, stderr }).toMatchObject({ exitCode: 0 });
    expect(plan.turns()).toEqual(["T-a.1 ada lane", "T-a.2 ada lane"]);
  });
});

describe("the lead", () => {
  test.each([
    ["SIGINT", 130],
    ["SIGKILL", undefined],
  ] as const)(
    "after %s no agent is left, and the next run resumes from their edits",
    async (signal, code) => {
      const plan = await swarmPlan({
        tasks: [{ id: "first" }, lane("a", { after: ["first"] }), { id: "b", after: ["first"] }],
        agents: { ada: `if [ $name = first ]; then solve; else ${HANGS_ONCE}; fi` },
      });
      const lead = plan.run();
      await Promise.all([plan.marked("busy-a"), plan.marked("busy-b")]);
      expect((await plan.run()).stderr).toContain("--standby");
      lead.kill(signal);
      expect((await lead).exitCode).toBe(code);
      await until(() => !isProcessAlive(plan.pidOf("T-a.1")) && !isProcessAlive(plan.pidOf("T-b.1")));
      if (code) expect(plan.repo.git("status", "--porcelain", "--branch")).toBe(`## ${PLAN_BRANCH}`);

      const { exitCode, stderr } = await plan.run();
      expect({ exitCode, stderr }).toMatchObject({ exitCode: 0 });
      expect(plan.turns()).toHaveLength(5);
      expect(plan.merged().sort()).toEqual(["T-a", "T-b", "T-first"]);
    },
  );

  test("stopped while it first tries a check, it tries that check again", async () => {
    const check = 'grep ok src/a.txt || { mkdir "$DESK/trying" && sleep 600; exit 1; }';
    const plan = await swarmPlan({ tasks: [lane("a", { check })] });
    const lead = plan.run();
    await plan.marked("trying");
    lead.kill("SIGINT");
    expect([(await lead).exitCode, (await plan.run()).exitCode]).toEqual([130, 0]);
    expect(plan.statements("check-tried")).toMatchObject([{ failed: true }]);
  });

  test("told to stop, it hands over to the standby that it named when its account ran low", async () => {
    const plan = await swarmPlan({ tasks: [lane("a")], agents: { ada: HANGS_ONCE, own: "exit 1" } });
    const lead = plan.run(["--as", "one", "--account", "own"], { AGENTKIT_CAPACITY_CAP: "@own=20" });
    await plan.marked("busy-a");
    const standby = plan.run(["--as", "two", "--account", "own", "--standby"]);
    await until(() => plan.statements("capacity").some(({ successor }) => successor === "two"));
    lead.kill("SIGTERM");

    expect(await lead).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Handed over to two") });
    expect((await standby).exitCode).toBe(0);
    expect(epochs(plan)).toEqual(["claim one", "handover two", "release null"]);
    expect(plan.packets()).toMatchObject([{ reason: "lead_handover", accepted: true }]);
  });

  test("one that hangs is replaced, its agent is ended first, and it writes nothing when it wakes", async () => {
    const first =
      'if [ $turn = 2 ] && kill -0 $(cat "$DESK/T-a.1.pid") 2>/dev/null; then grep -q "^State:.Z" /proc/$(cat "$DESK/T-a.1.pid")/status || exit 1; fi';
    const plan = await swarmPlan({ tasks: [{ id: "a" }], agents: { ada: `${first}; ${HANGS_ONCE}` } });
    const lead = plan.run(["--as", "one"]);
    await plan.marked("busy-a");
    const standby = plan.run(["--as", "two", "--standby"]);
    await joined(plan, "two");
    lead.kill("SIGSTOP");

    expect((await standby).exitCode).toBe(0);
    expect(plan.turns()).toHaveLength(2);
    const events = plan.events();
    lead.kill("SIGCONT");
    expect((await lead).exitCode).toBe(1);
    expect(plan.events()).toEqual(events);
    expect(plan.statements("succession")[1]).toMatchObject({
      via: "takeover",
      lead: "two",
      intent: "missing",
    });
  });

  test.each([
    ["before", "", []],
    ["after", `"${findProgram("git")}" "$@";`, ["T-a"]],
  ])(
    "dying just %s the move of the branch leaves no task done that is not merged",
    async (_, move, merged) => {
      const plan = await swarmPlan({ tasks: [lane("a")] });
      plan.desk.write({
        "bin/git": `#!/bin/sh
        case "$*" in *"update-ref refs/heads/${PLAN_BRANCH} "*) [ -e "$DESK/turns" ] && { ${move} kill -9 $PPID; exit 1; };; esac
        exec "${findProgram("git")}" "$@"\n`,
      });
      chmodSync(plan.desk.path("bin/git"), 0o755);
      const PATH = `${plan.desk.path("bin")}:${process.env.PATH}`;
      expect((await plan.run([], { PATH })).signal).toBe("SIGKILL");
      expect([plan.statements("done").length, plan.merged()]).toEqual([0, merged]);

      expect((await plan.run()).exitCode).toBe(0);
      expect([plan.turns().length, plan.merged()]).toEqual([1, ["T-a"]]);
      plan.repo.git("reset", "-q", "--hard", "main");
      expect((await plan.dwp(["verify"])).stdout).toContain("T-a is recorded as done, but");
    },
  );
});
