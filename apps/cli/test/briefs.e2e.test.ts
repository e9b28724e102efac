import { expect, test } from "vitest";
import { swarmPlan } from "#kit/swarm.ts";

const bytesOf = (text: string) => Buffer.byteLength(text);

test("a brief tells what was built, decided and said, and a retry what went wrong", async () => {
  const plan = await swarmPlan({
    tasks: [
      { id: "a" },
      { id: "b", after: ["a"], check: "grep ok src/b.txt || ! echo wanted-ok" },
      { id: "c", after: ["b"] },
    ],
    agents: {
      ada: `case $DWP_PANE in
        T-a.1) solve; dwp decide --choice 'Use tabs' --option Spaces --reason 'The rest does' --undo Reformat; echo "Added parse().";;
        T-b.1) echo no > src/b.txt; echo "I tried a no.";;
        *) solve;; esac`,
    },
  });
  expect((await plan.run()).exitCode).toBe(0);

  const first = plan.brief("T-a.1");
  expect(first).toMatch(/^# T-a: Do part a\n.*comes later.*- T-b: Do part b\n- T-c: Do part c/s);
  expect(first).not.toMatch(/[0-9a-f]{32}|gate_command_exec|\$DWP|--json/);
  // All but the plan's own words, and the path of the checkout.
  expect(bytesOf(first.replace(/inside .*|^(# |- T-|AC-|grep|Its goal|- Forbidden).*/gm, ""))).toBeLessThan(
    1500,
  );

  expect(plan.brief("T-b.1")).toMatch(
    /earlier tasks built.*- T-a: Do part a\n {2}Files: src\/a.txt\n.*Added parse\(\)\..*decided so far.*T-a: Use tabs. Why: The rest does/s,
  );
  expect(plan.brief("T-b.2")).toMatch(
    /The last turn.*I tried a no\..*came back.*AC-b.*wanted-ok.*## The plan/s,
  );
});

test("in a plan of 300 tasks, with talkative agents, a brief stays under 20 kB", async () => {
  const long = (at: number) => `a-task-with-a-rather-long-name-${at}`;
  const tasks = Array.from({ length: 300 }, (_, at) => ({
    id: long(at),
    after: at === 0 ? [] : [long(Math.min(at - 1, 7))],
    parallel: at >= 7,
  }));
  const plan = await swarmPlan({
    tasks,
    agents: {
      ada: `if [ $name = ${long(7)} ]; then dwp escalate --class C3 --question Stop; exit; fi
        solve; dwp decide --choice "$(seq 200 | xargs)" --reason "$(seq 200 | xargs)" --undo No; seq 5000 | xargs`,
    },
  });
  expect((await plan.run()).exitCode).toBe(6);
  const brief = plan.brief(`T-${long(7)}.1`);
  expect(brief).toMatch(
    /built[^#]*- T-a-task-with-a-rather-long-name-6: .*comes later[^#]*\(and 2\d\d more\)/s,
  );
  expect(bytesOf(brief)).toBeLessThan(20_000);
});
