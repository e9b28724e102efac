import { expect, test } from "vitest";
import { until } from "#kit/sandbox.ts";
import { swarmPlan } from "#kit/swarm.ts";

const AGENT = `mark $DWP_PANE
case $DWP_PANE in
T-a.1|T-b.1) await never;;
T-c.1) dwp escalate --class C3 --question 'Which colour?'; exit;;
T-d.1) await last;;
esac
solve
grep -o 'Use tabs\\|Say it twice\\|Blue' "$DESK/$DWP_PANE.brief" | sort -u >> src/$name.txt`;

test("a running plan goes through tell, stop, redo and an answer, and lands on a main that has moved", async () => {
  const plan = await swarmPlan({
    tasks: ["a", "b", "c", "d"].map((id) => ({ id, parallel: true })),
    agents: { ada: AGENT, bob: AGENT, cy: AGENT, di: AGENT },
  });
  const { repo } = plan;
  const say = async (...args: string[]) => {
    const { exitCode, stdout, stderr } = await plan.dwp(args);
    expect(exitCode, `${stderr}\n${stdout}`).toBe(0);
  };
  const run = plan.run();
  await Promise.all([plan.marked("T-a.1"), plan.marked("T-b.1")]);
  const moved = repo.write({ "NEWS.md": "Meanwhile\n" }).commit("Tell the news").git("rev-parse", "main");

  await say("tell", "a", "Use tabs", "--now");
  await say("stop", "b", "--now");
  await until(() => plan.statements("done").some(({ task }) => task === "T-a"));
  await say("redo", "a", "Say it twice");
  await say("redo", "b");
  await until(() => plan.events().some(({ question }) => question?.includes("Which colour?")));
  await say("answer", "c", "Blue");
  plan.desk.write({ last: "" });
  expect(await run).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/dwp land[^\n]*$/) });

  await say("land");
  const subjects = repo.git("log", "--format=%s", `${moved}..main`).toLowerCase().split("\n");
  expect(subjects.sort()).toEqual(["do part a", "do part b", "do part c", "do part d"]);
  expect(["src/a.txt", "src/c.txt", "NEWS.md"].map((file) => repo.read(file))).toEqual([
    "ok\nSay it twice\nUse tabs\n",
    "ok\nBlue\n",
    "Meanwhile\n",
  ]);
  expect(repo.git("status", "--porcelain", "-b")).toBe("## main");
  await say("verify", "--complete", "--rerun");
});
