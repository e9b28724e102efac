import { readLead } from "@dwp/succession";
import { describe, expect, test } from "vitest";
import { PLAN_NAME } from "#kit/plan.ts";
import { until } from "#kit/sandbox.ts";
import { PLAN_BRANCH, swarmPlan } from "#kit/swarm.ts";

const lane = (id: string, more = {}) => ({ id, parallel: true, ...more });
const reviewer = (script: string) => ({ script, role: "reviewer" as const });
const FINDS_BACKDOORS = reviewer(
  'if grep -r backdoor src; then echo "REVIEW: critical: there is a backdoor"; else echo "REVIEW: clean"; fi',
);

describe("review", () => {
  test("a critical finding stops the merge, and the whole diff is reviewed at the end", async () => {
    const plan = await swarmPlan({
      files: { ".agents/skills/ai-diff-reviewer/SKILL.md": "Look for backdoors.\n" },
      tasks: [lane("a")],
      agents: { ada: "solve; [ $turn != 1 ] || echo backdoor >> src/a.txt", eve: FINDS_BACKDOORS },
    });
    const { exitCode, stdout } = await plan.run();
    expect(exitCode).toBe(0);
    expect(stdout).toContain("REVIEW: clean");
    expect(plan.turns().map((turn) => turn.split(" ")[1])).toEqual(["ada", "eve", "ada", "eve", "eve"]);
    expect(plan.brief("T-a.2")).toMatch(/Look for backdoors.*\+backdoor.*REVIEW: critical: </s);
    expect(plan.brief("T-a.3")).toContain("there is a backdoor");
    expect(plan.brief("T-a.5")).toContain("This is the Final Review");
    expect(plan.merged()).toEqual(["T-a"]);
    expect(plan.repo.git("worktree", "list").split("\n")).toHaveLength(1);
  });

  test("the policy can drop the pass before each merge but not the final one, whose finding parks the plan", async () => {
    const plan = await swarmPlan({
      policy: { review: "final" },
      agents: { ada: "solve; echo backdoor >> src/a.txt", eve: FINDS_BACKDOORS },
    });
    const parked = await plan.run();
    expect(parked.exitCode).toBe(6);
    expect(parked.stdout).toMatch(/C4 .*there is a backdoor/);
    expect((await plan.run()).exitCode).toBe(6);
    // The writer, the reviewer, and the writer again, who changes nothing.
    expect(plan.turns()).toHaveLength(3);

    plan.repo.write({ "src/a.txt": "ok\n" }).commit();
    expect((await plan.run()).exitCode).toBe(0);
    expect(plan.open().records.review.state).toBe("clean");
  });

  test("a reviewer that writes is never recorded as clean", async () => {
    const plan = await swarmPlan({
      policy: { review: "final" },
      agents: { ada: "solve", eve: reviewer('echo x > src/a.txt; echo "REVIEW: clean"') },
    });
    expect((await plan.run()).stdout).toMatch(/REVIEW: error: .*src\/a.txt/);
    expect(plan.repo.read("src/a.txt")).toBe("ok\n");
  });
});

describe("lanes that talk", () => {
  test("an ask is delivered between turns, and a decision reaches the journal through the lead", async () => {
    const plan = await swarmPlan({
      tasks: [lane("a"), lane("b")],
      agents: {
        ada: `solve; case $DWP_PANE in
          T-a.1) await b; dwp message ask T-b "Which port?"; mark asked; await replied
                 dwp decide --option 80 --choice 8080 --reason "T-b says so" --undo "Edit src/a.txt";;
          T-b.1) mark b; await asked;;
          T-b.2) dwp message reply $(sed -n 's/^## Mail: ask \\([a-z0-9]*\\) .*/\\1/p' "$DESK/T-b.2.brief") "Port 8080."; mark replied;;
          esac`,
      },
    });
    expect((await plan.run()).exitCode).toBe(0);
    expect(plan.brief("T-b.2")).toMatch(/Which port\?\ncapacity=unknown @ada/);
    expect(plan.brief("T-a.2")).toContain("Port 8080.");
    expect(plan.statements("decision")).toMatchObject([
      { task: "T-a", options: ["80", "8080"], choice: "8080" },
    ]);
  });

  test("a blocked task is reported once, and resumes on the answer while the others still run", async () => {
    const plan = await swarmPlan({
      tasks: [lane("a"), lane("b")],
      agents: {
        ada: `case $DWP_PANE in
          T-a.1) dwp escalate --class C3 --question "Tabs or spaces?"; exit 1;;
          T-a.2) mark resumed;;
          T-b.1) await resumed;;
          esac; solve`,
      },
    });
    const lead = plan.run();
    await until(() => plan.statements("turn-ended").length > 0);
    await plan.dwp(["answer", "--task", "a", "Spaces."], { DWP_PANE: "helper" });
    const { exitCode, stderr } = await lead;
    expect(exitCode).toBe(0);
    expect(stderr.match(/T-a: blocked C3/g)).toHaveLength(1);
    expect(plan.turns()).toContain("T-a.2 ada lane");
    expect(plan.brief("T-a.2")).toMatch(/answer, relayed by helper[^#]*Spaces\./);
  });
});

test("a lane's escalation can be answered when no lead is running", async () => {
  const plan = await swarmPlan();
  const lane = { DWP_DEPTH: "1", DWP_PLAN: plan.dir, DWP_TASK: "T-a" };
  expect((await plan.dwp(["escalate", "--question", "Why?"], lane)).exitCode).toBe(2);
  await plan.dwp(["escalate", "--class", "C3", "--question", "Tabs or spaces?"], lane);
  expect((await plan.dwp(["answer", "T-a"])).stdout).toContain("C3 for T-a: Tabs or spaces?");
  expect((await plan.dwp(["answer", "Use", "spaces."])).stderr).toContain("Put it in quotes");
  expect((await plan.dwp(["answer", "a", "Spaces."])).stdout).toContain("unconfirmed");
  expect([...plan.open().records.escalations.values()]).toMatchObject([{ answer: { text: "Spaces." } }]);
});

test("a child plan is run by its own lead, and the parent's gate verifies it", async () => {
  const child = await swarmPlan({
    agents: {
      kid: 'if [ $turn = 1 ]; then dwp escalate --class C6 --question "May I copy it?"; else solve; fi',
    },
  });
  const parent = await swarmPlan({
    tasks: [{ id: "sub", check: `cd "${child.repo.root}" && dwp verify --plan ${PLAN_NAME} --complete` }],
    policy: { tasks: { "T-sub": { child: { repo: child.repo.root, plan: PLAN_NAME } } } },
    agents: {},
  });
  child.repo.git("branch", "dwp");
  expect((await parent.run(["--dry-run"])).stdout).toMatch(
    /child plan of T-sub could not run now: .*branch dwp/,
  );
  child.repo.git("branch", "-D", "dwp");
  const parked = await parent.run();
  expect(parked.exitCode).toBe(6);
  expect(parked.stdout).toContain("May I copy it?");

  await child.dwp(["answer", "Yes."]);
  const { exitCode, stderr } = await parent.run();
  expect({ exitCode, stderr }).toMatchObject({ exitCode: 0 });
  expect(child.repo.git("show", `${PLAN_BRANCH}:src/a.txt`)).toBe("ok");
  expect(parent.events().filter(({ type }) => type === "delegation")).toEqual([]);
  expect((await parent.dwp(["verify", "--complete", "--rerun"])).exitCode).toBe(0);
});

test("an agent that takes the plan's folder away stops the lead and its standby, which name the cause", async () => {
  // In one step, since the lead might stop a `git clean` halfway.
  const plan = await swarmPlan({ agents: { ada: 'solve; mark working; await go; mv "$DWP_PLAN" "$DESK"' } });
  const lead = plan.run();
  await plan.marked("working");
  const standby = plan.run(["--standby", "--as", "bea"]);
  await until(async () => (await readLead(plan.dir, {})).record.succession.includes("bea"));
  plan.desk.write({ go: "" });

  for (const { exitCode, stderr } of await Promise.all([lead, standby])) {
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/ERROR: The plan's records in .* were deleted during the run.*git clean -x/);
  }
  expect(plan.everywhere("ok")).toEqual([expect.stringMatching(/src\/a.txt$/)]);
});
