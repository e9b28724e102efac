import { expect, test } from "vitest";
import { fleet } from "#kit/machines.ts";

test("a plan that parked on one machine is answered and finished on another, with no server", async () => {
  const script = `mkdir -p src; echo $MACHINE >> src/a.txt
if [ $turn = 1 ]; then dwp escalate --class C3 --question "Which way?"; else echo ok >> src/a.txt; fi`;
  const plan = await fleet({ agents: { ada: script } });
  expect(await plan.first.run()).toMatchObject({
    exitCode: 6,
    stdout: expect.stringContaining("then dwp run --remote origin"),
  });
  plan.first.destroy();

  const second = plan.machine("second");
  expect((await second.run("--standby")).stderr).toContain("a standby cannot see a lead in another clone");
  expect((await second.work()).stderr).toContain("a worker cannot see a lead in another clone");
  await second.dwp(["answer", "Left."]);
  expect(await second.run()).toMatchObject({ exitCode: 0 });
  expect(second.repo.read("src/a.txt")).toBe("first\nsecond\nok\n");
});
