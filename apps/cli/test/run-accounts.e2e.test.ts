import { expect, test } from "vitest";
import { declareAccount } from "#kit/pool.ts";
import { swarmPlan } from "#kit/swarm.ts";

const GRANTS = [
  "gate_command_exec",
  "fs_write_plan_scope",
  "fs_write_repo_scope",
  "git_operations",
  "agent_delegation",
];

async function tiered(policy: object, granted: string[]) {
  const plan = await swarmPlan({
    agents: { small: "true", usual: "true", big: "solve" },
    policy,
    contract: { permissions: { granted, not_granted: [] } },
  });
  for (const [name, tier] of [
    ["small", "light"],
    ["big", "strong"],
  ] as const)
    await declareAccount(plan.ref, {
      name,
      kind: "command",
      command: ["sh", plan.desk.path(`${name}.sh`)],
      tier,
    });
  await plan.run();
  return plan.turns().map((turn) => turn.split(" ")[1]);
}

test("a task gets the tier that it asks for, on every retry", async () => {
  expect(await tiered({ tasks: { "T-a": { tier: "light" } } }, GRANTS)).toEqual(["small", "small", "small"]);
});

test("with model_routing, the last retry moves up one tier", async () => {
  expect(await tiered({}, [...GRANTS, "model_routing"])).toEqual(["usual", "usual", "big"]);
});

test("an account that fails alike on different tasks is taken out, with one question", async () => {
  const plan = await swarmPlan({
    tasks: ["a", "b", "c"].map((id) => ({ id })),
    agents: { ada: "echo unknown flag >&2; exit 1" },
  });
  const { stdout } = await plan.run();

  expect(plan.turns()).toHaveLength(4);
  expect(stdout.match(/^ +C\d .*/gm)).toEqual([
    expect.stringMatching(/C2 .*same way on T-a, T-b.*unknown flag/),
  ]);
});

test("with idle set, a silent program is stopped, and each agent knows its role", async () => {
  const plan = await swarmPlan({
    policy: { idle: 3 },
    agents: {
      ada: "mark $DWP_ROLE; [ $turn = 1 ] && await never; solve",
      bo: { role: "reviewer", script: "mark $DWP_ROLE; echo REVIEW: clean" },
    },
  });
  const { exitCode, stderr } = await plan.run();

  expect(exitCode).toBe(0);
  expect(stderr).toContain("the agent was silent for 3 s");
  expect(["writer", "reviewer"].map((role) => plan.desk.has(role))).toEqual([true, true]);
});
