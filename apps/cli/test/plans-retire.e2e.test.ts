import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { approvedPlan, PLAN_NAME } from "#kit/plan.ts";
import { PLAN_BRANCH, swarmPlan } from "#kit/swarm.ts";

describe("plans close", () => {
  test("keeps commands and hooks from picking a plan, is recorded, and can be undone", async () => {
    const { repo, events } = await approvedPlan();
    await approvedPlan({ contract: { plan: "PLAN_002_other_plan" } }, repo);
    expect((await repo.dwp(["status"])).stderr).toContain("several unfinished plans");
    expect((await repo.dwp(["plans", "close", "1"], { env: { DWP_DEPTH: "1" } })).exitCode).toBe(1);

    expect((await repo.dwp(["plans", "close", "1", "--by", "Robin"])).exitCode).toBe(0);
    expect(events().at(-1)).toMatchObject({ actor: { kind: "human", identity: "Robin" } });
    expect((await repo.dwp(["status"])).stdout).toContain("PLAN_002_other_plan");
    expect((await repo.dwp(["run", "--plan", "1"])).stderr).toContain(`${PLAN_NAME} is closed`);
    await repo.dwp(["plans", "close"]);
    const hook = await repo.dwp(["hook", "start"], { input: "{}" });
    expect([hook.exitCode, hook.stdout]).toEqual([0, expect.not.stringContaining("PLAN_")]);

    await repo.dwp(["plans", "close", "1", "--undo"]);
    expect((await repo.dwp(["status"])).stdout).toContain(PLAN_NAME);
  });
});

describe("plans clean", () => {
  const cleaner =
    (plan) =>
    async (...flags: string[]) => {
      const { leftovers } = JSON.parse(
        (await plan.dwp(["plans", "clean", "--format", "json", ...flags])).stdout,
      );
      return Object.fromEntries(leftovers.map(({ name, kept_for }) => [name, kept_for]));
    };

  test("keeps a result until it is merged, by a squash too, and never what was set aside", async () => {
    const plan = await swarmPlan({ agents: { ada: "solve; echo my-notes > NOTES.md" } });
    const [clean, result] = [cleaner(plan), `refs/heads/${PLAN_BRANCH}`];
    await plan.run();
    expect((await clean())[result]).toBe("checked_out");
    plan.repo.git("switch", "-q", "main");
    expect((await clean())[result]).toBe("unmerged");
    plan.repo.git("merge", "--squash", PLAN_BRANCH);
    plan.repo.write({ "later.txt": "x" }).commit();
    expect((await clean("--dry-run"))[result]).toBe(null);
    expect((await clean())[result]).toBe(null);
    expect([plan.repo.git("branch", "--list", "dwp/*"), plan.everywhere("my-notes").length]).toEqual(["", 1]);
    expect((await plan.dwp(["verify", "--complete"])).exitCode).toBe(0);
  });

  test("removes the workspace of an agent that left nothing, keeps one with work, and doctor names both", async () => {
    const plan = await swarmPlan({
      tasks: ["a", "b"].map((id) => ({ id, parallel: true })),
      agents: { ada: 'pwd > "$DESK/$name.cwd"; if [ $name = a ]; then echo draft > notes.md; fi' },
    });
    for (const task of ["a", "b"]) await plan.dwp(["delegate", "run", "--task", task]);
    expect((await plan.dwp(["doctor"])).stdout).toMatch(
      /left over .*2 workspaces of \d+ KiB.*\n.*dwp plans clean/,
    );
    expect((await plan.dwp(["plans", "clean"], { DWP_DEPTH: "1" })).exitCode).toBe(1);
    expect(Object.values(await cleaner(plan)()).sort()).toEqual(["needed", "needed", null, "unmerged"]);
    expect(["a", "b"].map((name) => existsSync(plan.desk.read(`${name}.cwd`).trim()))).toEqual([true, false]);
  });

  test("touches nothing of a plan that is running, and closing that plan parks its run", async () => {
    const plan = await swarmPlan({ agents: { ada: "mark began; await go; solve" } });
    const run = plan.run();
    await plan.marked("began");
    expect(new Set(Object.values(await cleaner(plan)()))).toEqual(new Set(["in_use"]));
    await plan.dwp(["plans", "close"]);
    plan.desk.write({ go: "" });
    expect([(await run).exitCode, plan.merged()]).toEqual([6, []]);
  });
});
