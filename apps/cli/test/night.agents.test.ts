import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { EVERY_CLI } from "#kit/agent-clis.ts";
import type { Turn } from "#kit/model-server.ts";
import { PLAN_BRANCH } from "#kit/swarm.ts";
import { planForWriter } from "./real-agents.ts";

const LONG = 400_000;
const CHECK = 'cd src && MODE=strict FROM="$PWD" node check.js';
const FILES = {
  "src/check.js": 'console.log(process.env.MODE, require("fs").readFileSync("new/b.txt", "utf8"));\n',
  "src/old.txt": "ok\n",
  "src/run.sh": "#!/bin/sh\necho ran\n",
};

const ORDINARY_TURN: Turn[] = [
  { run: "ls src && git status --short && git diff --stat" },
  { run: "mkdir -p src/new && mv src/old.txt src/new/b.txt && chmod +x src/run.sh" },
  { run: "./src/run.sh" },
  { run: `(${CHECK}) 2>&1 | tail -2` },
  { run: "CI=1 node -v" },
  { run: "perl -e 'print 1'" },
  { run: "dwp message ask lead 'Which name?'" },
  { run: "dwp handoff write --reason context_pressure --done 'Moved the file' --next 'Write the settings'" },
  { text: "Handed off." },
];

describe.each(EVERY_CLI)("under dwp run, the real %s", (kind) => {
  test("does an ordinary turn, and its successor rides out an outage in one conversation", {
    timeout: LONG,
  }, async () => {
    const outage: Turn = { status: 503, headers: { "retry-after": "1" } };
    const plan = await planForWriter(
      ["--kind", kind],
      ({ step, body }): Turn => {
        const turn = plan.turns();
        if (turn === 1) return ORDINARY_TURN[step];
        const lane = /Write only inside (.+?)\.\\n/.exec(body)[1];
        if (step === 0) return { write: `${lane}/src/.npmrc`, content: "fund=false\n" };
        return turn === 2 ? outage : { text: "Finished." };
      },
      {
        tasks: [{ id: "a", check: CHECK, touches: ["src/"] }],
        files: FILES,
        policy: { suite: ["./src/run.sh"] },
      },
    );
    const { exitCode, stdout, stderr } = await plan.dwp("run");

    expect(exitCode, `${stderr}\n${stdout}`).toBe(0);
    const ends = plan.activity("T-a.1").flatMap((entry) => (entry.kind === "tool_end" ? entry.outcome : []));
    // Codex has a sandbox in place of a list.
    expect(ends).toEqual(
      Array(8)
        .fill("done")
        .with(5, kind === "codex" ? "done" : "refused"),
    );
    if (kind !== "codex") expect(stderr).toContain('add to the plan file and approve it: commands: ["perl"]');
    expect(plan.server.requests[4].body).toContain("strict ok");
    expect(stderr).toMatch(/T-a asks lead: Which name\?.*hands off.*met an outage/s);
    expect(plan.repo.git("show", `${PLAN_BRANCH}:src/.npmrc`)).toBe("fund=false");

    expect([plan.turns(), plan.retries()]).toEqual([3, 0]);
    const [second, third] = [plan.outcome("T-a.2"), plan.outcome("T-a.3")];
    expect(second).toMatchObject({ ending: "outage", tokens: { total: 150 } });
    expect(third).toMatchObject({ conversation: { id: second.conversation.id }, tokens: { total: 150 } });
  });

  test("stops within one reply of a spend limit", { timeout: LONG }, async () => {
    // Each reply costs about 40 cents, and takes a while, as a real one does.
    const usage = { input: 1000, cached: 0, output: 20_000 };
    const limits = [
      { id: "spend", limit: 1, unit: "USD", enforcement: "enforced", metering_source: "host_adapter" },
    ];
    const plan = await planForWriter(
      ["--kind", kind, ...(["claude", "opencode"].includes(kind) ? [] : ["--price", "4,20"])],
      ({ step }) => sleep(1500, { run: `echo ${step}`, usage }),
      { contract: { resource_envelope: { limits } } },
    );
    const { exitCode, stdout, stderr } = await plan.dwp("run");

    expect(exitCode, `${stderr}\n${stdout}`).toBe(6);
    expect(stdout).toMatch(/C1 .*spend/);
    expect([plan.turns(), plan.retries()]).toEqual([1, 0]);
    const { ending, cost_usd, tokens } = plan.outcome("T-a.1");
    const replies = tokens.total / 21_000;
    expect(ending).toBe("budget");
    expect(cost_usd).toBeGreaterThanOrEqual(1);
    expect((cost_usd / replies) * (replies - 2)).toBeLessThan(1);
    expect(plan.server.requests.length).toBeLessThanOrEqual(replies + 1);
  });
});

test("an agent whose context fills in mid-turn is handed off", { timeout: LONG }, async () => {
  const filling: Turn[] = [
    { run: "ls", usage: { input: 900_000, cached: 0, output: 1 } },
    { fault: "silence" },
  ];
  const finishing: Turn[] = [{ run: "mkdir -p src && echo ok > src/a.txt" }, { text: "Finished." }];
  const plan = await planForWriter(
    ["--kind", "claude"],
    ({ step }) => (plan.turns() === 1 ? filling : finishing)[step],
    {},
  );
  const { exitCode, stderr } = await plan.dwp("run");

  expect(stderr).toContain("real hands off (context_pressure)");
  expect([exitCode, plan.turns(), plan.retries()]).toEqual([0, 2, 0]);
});
