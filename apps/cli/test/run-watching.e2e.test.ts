import { expect, test } from "vitest";
import { until } from "#kit/sandbox.ts";
import { swarmPlan } from "#kit/swarm.ts";

const lane = (id: string, more = {}) => ({ id, parallel: true, ...more });
const meet = (name: string) => `touch "$DESK/${name}"; until [ -e "$DESK/${name}.go" ]; do sleep 0.05; done`;

test("status, show and the report follow a run from its setup to its result", async () => {
  const plan = await swarmPlan({
    tasks: [lane("a"), lane("b", { after: ["a"], check: `grep ok src/b.txt && { ${meet("gate")}; }` })],
    policy: { setup: [meet("setup")] },
    agents: {
      ada: `[ $name = a ] || { echo "Reading the parser"; await work; }; solve; echo "Made $name."`,
      rex: { role: "reviewer", script: "echo 'Minor: a long line.'; echo 'REVIEW: clean'" },
    },
  });
  const run = plan.run(["--stay"]);
  const statusWith = async (words: string) => {
    for (;;) {
      const { stdout } = await plan.dwp(["status"]);
      if (stdout.includes(words)) return stdout;
    }
  };

  await plan.marked("setup");
  expect((await plan.dwp(["status"])).stdout).toMatch(
    /the plan +\d+:\d\d +setup: touch.*^Next: Leave the work to/ms,
  );
  expect((await plan.dwp(["next"])).stdout).not.toContain("dwp start");
  plan.desk.write({ "setup.go": "" });

  expect(await statusWith("Reading the parser")).toMatch(
    /Do part a \(fair proof\).*T-b +\d+:\d\d +works in a lane +ada.*^Left +\w/ms,
  );
  expect((await plan.dwp(["show", "b"])).stdout).toMatch(/^Now\n.*│ Reading the parser/ms);
  const follower = plan.dwp(["show", "b", "--follow"]);
  let followed = "";
  follower.stdout.on("data", (chunk) => {
    followed += chunk;
  });
  await until(() => followed.includes("│ Reading the parser"));
  plan.desk.write({ work: "" });

  await statusWith("T-b (being gated)");
  expect((await plan.dwp(["show", "b"])).stdout).toMatch(/Not merged.*\n +src\/b.txt +\+1 -0/);
  plan.desk.write({ "gate.go": "" });
  expect((await follower).stdout).toMatch(
    /│ Made b\..*Review by rex: clean.*Minor: a long line.*AC-b passed.*Done$/s,
  );

  const report = `${plan.dir}/report.html`;
  expect((await run).stdout).toContain(`Proof: fair for T-a, T-b.\nReport: ${report}\n`);
  expect(plan.repo.read(report)).toMatch(/Made a\..*Minor: a long line.*src\/a.txt.*>\+ok</s);
  expect((await plan.dwp(["show", "a", "--diff"])).stdout).toMatch(
    /^diff --git a\/src\/a.txt(?!.*b\.txt).*^\+ok$/ms,
  );
  expect(await plan.repo.json(["status"])).toMatchObject({ run: null, next: "dwp report" });
  expect(await plan.repo.json(["report"])).toMatchObject({ next: "dwp land", attention: [] });
});

test("the user's notify command hears of a question, a parking and the end, and a repository's is never run", async () => {
  const script = `case $DWP_PANE in T-a.1) dwp escalate --class C3 --question 'Euros, or $(dollars)?';; T-b.1) await heard; solve;; *) solve;; esac`;
  const plan = await swarmPlan({ tasks: [lane("a"), lane("b")], agents: { ada: script, bob: script } });
  const notifyWith = (notify: string) => plan.desk.write({ ".dwp/config.json": JSON.stringify({ notify }) });
  const config = { ...JSON.parse(plan.repo.read(".dwp/config.json")), notify: 'touch "$DESK/repository"' };
  plan.repo.write({ ".dwp/config.json": JSON.stringify(config) }).commit("notify");
  const run = () => plan.run(["--stay"], { HOME: plan.desk.root });
  const heard = () =>
    plan.desk
      .read("heard")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));

  notifyWith('cat >> "$DESK/heard"');
  expect((await run()).exitCode).toBe(6);
  const questions = [{ seq: expect.any(Number), task: "T-a", question: "Euros, or $(dollars)?" }];
  expect(heard()).toMatchObject([
    { schema: "dwp/notification/v1", event: "asked", questions },
    { event: "parked", questions, message: expect.stringContaining("1 of 2 tasks done") },
  ]);

  await plan.dwp(["answer", "a", "Euros"]);
  expect(await plan.repo.json(["status"])).toMatchObject({ next: "dwp run" });
  notifyWith('cat >> "$DESK/heard"; echo no such channel >&2; exit 3');
  expect(await run()).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("The notify command exited 3. no such channel"),
  });
  expect(heard().slice(2)).toMatchObject([{ event: "done", questions: [] }]);
  plan.desk.write({ ".dwp/config.json": "{}" });
  await run();
  expect(plan.desk.has("repository")).toBe(false);
});
