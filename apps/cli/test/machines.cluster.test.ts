import { renameSync } from "node:fs";
import { isProcessAlive } from "@dwp/io/process";
import { expect, test } from "vitest";
import { describeEtcd, etcdLink } from "#kit/etcd.ts";
import { fleet, PLAN_PATH } from "#kit/machines.ts";
import { until } from "#kit/sandbox.ts";
import { PLAN_BRANCH } from "#kit/swarm.ts";
import { authorsIn, expectFinished, stalling, statementsIn, tasks, useEtcd } from "./machines.ts";

describeEtcd("a plan on several machines", () => {
  const { etcd, storeAt } = useEtcd();

  /** A lead that has reported `a` and has two lanes open, and a standby on a fresh clone. */
  async function midway(store = storeAt(), standbyArgs = []) {
    const plan = await fleet({ tasks, agents: { ada: stalling } });
    const lead = plan.first.run("--store", store);
    await lead.says("T-a: done");
    const acknowledged = plan.published();
    const second = plan.machine("second");
    const standby = second.run("--standby", ...standbyArgs);
    await standby.says("has joined the succession");
    await Promise.all([plan.marked("b-began"), plan.marked("c-began")]);
    return { ...plan, lead, second, standby, acknowledged, go: () => plan.desk.write({ go: "" }) };
  }

  test("a standby finishes after the lead is killed and its clone deleted", async () => {
    const plan = await midway();
    expect(statementsIn(plan.acknowledged, "done")).toMatchObject([{ task: "T-a" }]);
    plan.lead.kill("SIGKILL");
    await plan.lead;
    plan.first.destroy();

    expect(await plan.standby).toMatchObject({ exitCode: 0 });
    const repo = await expectFinished(plan, ["first", "second"], plan.acknowledged);
    expect(authorsIn(repo)).toEqual(["first", "second", "second", "second"]);
    const lost = JSON.parse(repo.read(`${PLAN_PATH}/analysis_results/delegations/T-b.1/outcome.json`));
    expect(lost).toMatchObject({ status: "lost", started: true });
  });

  test("a lead that was suspended past its lease changes nothing when it resumes, and can stand by again", async () => {
    const plan = await midway();
    plan.lead.kill("SIGSTOP");
    plan.go();
    await plan.standby.says("T-b: done");
    const [refs, journal] = [plan.first.repo.git("rev-parse", PLAN_BRANCH), plan.events()];
    plan.lead.kill("SIGCONT");

    const deposed = await plan.lead;
    expect(deposed.stderr).not.toContain("T-b: done");
    expect([plan.first.repo.git("rev-parse", PLAN_BRANCH), plan.events()]).toEqual([refs, journal]);
    expect(await plan.standby).toMatchObject({ exitCode: 0 });
    const repo = await expectFinished(plan, ["first", "second"], plan.acknowledged);
    expect(authorsIn(repo)).toEqual(["first", "second", "second", "second"]);

    expect(await plan.first.run()).toMatchObject({ exitCode: 0 });
    expect(authorsIn(plan.first.repo)).toEqual(authorsIn(repo));
  });

  test("a lead that is cut off from etcd ends its agents, and a standby finishes", async () => {
    const link = await etcdLink(etcd);
    const store = storeAt(link);
    const plan = await midway(store, ["--store", store.replace(link.url, etcd.url)]);
    link.cut();

    expect(await plan.lead).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("cut off") });
    await until(() => ["T-b.1", "T-c.1"].every((id) => !isProcessAlive(plan.pidOf(id))));
    expect(plan.first.repo.has(`${PLAN_PATH}/.lead/record.json`)).toBe(false);
    expect(await plan.standby).toMatchObject({ exitCode: 0 });
    await expectFinished(plan, ["first", "second"], plan.acknowledged);
  });

  test("the lead goes on when etcd's own leader dies", async () => {
    const plan = await midway();
    const member = await etcd.raftLeader();
    await etcd.kill(member);
    plan.go();
    try {
      expect(await plan.lead).toMatchObject({ exitCode: 0 });
      expect(await plan.standby).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("4 of 4") });
      await expectFinished(plan, ["first"], plan.acknowledged);
    } finally {
      await etcd.restart(member);
    }
  });

  test("a lead that is told to stop hands its half-done work to another machine", async () => {
    const script = `if [ $turn = 1 ]; then mkdir -p src; echo half > src/a.txt; mark began; await never; fi; echo ok >> src/a.txt`;
    const plan = await fleet({ tasks: [{ id: "a" }], agents: { ada: script } });
    const lead = plan.first.run("--store", storeAt());
    await plan.marked("began");
    const standby = plan.machine("second").run("--standby");
    await standby.says("has joined the succession");
    lead.kill("SIGINT");

    expect(await lead).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("Handed over to second"),
    });
    expect(await standby).toMatchObject({ exitCode: 0 });
    expect((await expectFinished(plan, ["first", "second"])).read("src/a.txt")).toBe("half\nok\n");
  });

  test("with the remote out of reach no task is reported done, and the next run publishes it", async () => {
    const plan = await fleet({ tasks: [{ id: "a", check: 'sh -c "grep ok src/a.txt && sh $DESK/cut"' }] });
    plan.desk.write({ cut: `mv '${plan.origin.root}' '${plan.origin.root}.away'; : > "$DESK/cut"` });
    const { exitCode, stderr } = await plan.first.run("--store", storeAt());
    expect([exitCode, stderr]).toEqual([
      1,
      expect.stringContaining("The remote origin could not be reached"),
    ]);
    expect(stderr).not.toContain("T-a: done");

    renameSync(`${plan.origin.root}.away`, plan.origin.root);
    expect(await plan.first.run()).toMatchObject({ exitCode: 0 });
    await expectFinished(plan, ["first", null, "first"]);
    expect(plan.turns()).toHaveLength(1);
  });
});
