import { blockTask } from "@dwp/ledger";
import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { personsVerbIn, runHook } from "../src/index.ts";

test.each([
  ["dwp approve --by me", "approve"],
  ["cd x && A=1 npx -y dwp --format json answer yes", "answer"],
  ["node '/my tools/dwp.cjs' ledger --plan 1 signoff", "ledger signoff"],
  ["cat > a.md <<'END'\ntext\nEND\ndwp pool add x", "pool add"],
  ["cat > a.md <<'END'\ndwp approve --by NAME\nEND", undefined],
  ["dwp escalate --question 'Will you run; dwp approve?'", undefined],
  ["dwp --plan 1 approve --by me", "approve"],
  ["dwp help approve", undefined],
  ["echo dwp approve", undefined],
  ["dwp approve --help", undefined],
  ["dwp start approve", undefined],
])("the guard reads %j as %s", (line, verb) => {
  expect(personsVerbIn(line)).toBe(verb);
});

test.each([
  "timeout 60 dwp approve",
  "sh -c 'dwp approve'",
  "env -u HOME A=1 nice -n 5 /usr/local/bin/dwp approve",
  `bash -lc "cd x && timeout -s KILL 1m sh -c 'dwp approve'"`,
  'echo "$(dwp approve --by me)"',
  "echo `dwp approve`",
  "if dwp approve; then echo yes; fi",
  "npx -y @dwp/cli@0.1.0 approve",
  "2>/dev/null dwp approve>log",
  "# don't wait\ndwp approve # it's fine, see --help",
  "dwp approve -- --help",
])("the guard finds the approval in %j", (line) => {
  expect(personsVerbIn(line)).toBe("approve");
});

test.each([
  "timeout 60 echo dwp approve",
  "sh -c 'dwp approve --help'",
  "echo '$(dwp approve)'",
  "dwp next # then; dwp approve",
  `git commit -m "$(cat <<'END'\nDon't run (yet):\ndwp approve\nEND\n)"`,
])("the guard lets %j through", (line) => {
  expect(personsVerbIn(line)).toBeUndefined();
});

test("the guard hook blocks a person's verb, and says nothing to any other input", async () => {
  const guard = (tool_input) =>
    runHook("guard", { agent: "codex", input: { tool_input }, cwd: "/", env: {}, warn: expect.unreachable });
  expect(JSON.parse(await guard({ command: "timeout 60 dwp approve" }))).toEqual({
    decision: "block",
    reason: "dwp approve records a person's authority. Ask the person to run it.",
  });
  for (const other of [{ command: "dwp next" }, { command: 1 }, null])
    expect(await guard(other)).toBeUndefined();
});

test.each([
  ["human", expect.stringContaining('"block"')],
  ["lead", undefined],
])("an agent's unblock of a blocker for the %s", async (resolver, output) => {
  const { ref, repo } = await approvedPlan({
    contract: { schema: "https://deepworkplan.com/schema/plan-contract/v8.json" },
  });
  await blockTask(ref, { task: "a", fields: { reason: "r", needs: "n", class: "C3", resolver } });
  const input = { tool_input: { command: "dwp ledger unblock --task T-a" } };
  expect(
    await runHook("guard", { agent: "codex", input, cwd: repo.root, env: {}, warn: expect.unreachable }),
  ).toEqual(output);
});
