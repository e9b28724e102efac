import { expect, test } from "vitest";
import { agentHome, type Login } from "#kit/agent-clis.ts";
import { modelServer, type Script, type Turn } from "#kit/model-server.ts";
import { approvedPlan } from "#kit/plan.ts";
import { PLAN_BRANCH } from "#kit/swarm.ts";

const CHECK = "grep ok src/a.txt && grep ok src/b.txt";
const isReview = (body: string) => body.includes("Your verdict");
const at = (turns: Turn[], step: number) => turns[Math.min(step, turns.length - 1)];

/** A plan of one task in two files, whose accounts are real CLIs that talk to this script. */
async function planFor(kinds: string[], script: Script, login?: Login) {
  const server = await modelServer(script);
  const { env } = agentHome(server, login);
  const plan = await approvedPlan({
    tasks: [{ id: "a", parallel: true, check: CHECK, touches: ["src/"] }],
    files: { "src/README.md": "" },
  });
  const dwp = (...args: string[]) => plan.repo.dwp(args, { env, extendEnv: false });
  for (const kind of kinds) await dwp("pool", "add", kind, "--kind", kind, "--enable");
  await plan.repo.commit();
  const launches = () =>
    plan
      .events()
      .filter(({ type, state }) => type === "delegation" && state === "launched")
      .map(({ kind, worktree }) => `${kind} ${worktree === null ? "reads" : "writes"}`);
  return { ...plan, server, dwp, launches };
}

test("Claude Code hits its limit in mid-task, and Codex finishes from its edits", async () => {
  const { repo, server, dwp, launches, open } = await planFor(
    ["claude", "codex"],
    ({ api, body, step }) => {
      if (isReview(body)) return { text: "REVIEW: clean" };
      if (api === "anthropic")
        return at(
          [
            { write: "src/a.txt", content: "ok, by Claude\n" },
            { status: 429, quota: { usedPct: 100, resetsAt: Math.floor(Date.now() / 1000) + 7200 } },
          ],
          step,
        );
      return at([{ write: "src/b.txt", content: "ok, by Codex\n" }, { text: "Finished." }], step);
    },
    "subscription",
  );
  const { exitCode, stdout, stderr } = await dwp("run");

  expect(exitCode, `${stderr}\n${stdout}`).toBe(0);
  expect(launches()).toEqual(["claude writes", "codex writes", "codex reads", "codex reads"]);
  expect(repo.git("show", `${PLAN_BRANCH}:src/a.txt`, `${PLAN_BRANCH}:src/b.txt`)).toBe(
    "ok, by Claude\nok, by Codex",
  );
  expect(server.requests.find(({ api }) => api === "openai").body).toMatch(
    /for usage_limit.*dirty: src\/a.txt/,
  );
  expect([...open().records.packets.values()]).toEqual(["accepted"]);
  expect(stdout).toMatch(/tokens.*REVIEW: clean/s);
});

test("the other vendor reviews", async () => {
  const work = [
    { write: "src/a.txt", content: "ok\n" },
    { write: "src/b.txt", content: "ok\n" },
    { text: "Done." },
  ];
  const { dwp, launches } = await planFor(["claude", "codex"], ({ body, step }) =>
    isReview(body) ? { text: "Nothing to add.\n\n**REVIEW: clean**" } : at(work, step),
  );
  expect((await dwp("run")).stdout).toContain("REVIEW: clean");
  expect(launches()).toEqual(["claude writes", "codex reads", "codex reads"]);
});

test.each(["claude", "codex"])("%s can escalate from inside its own permissions", async (kind) => {
  const asks = [{ run: "dwp escalate --class C3 --question 'Which of the two?'" }, { text: "I have asked." }];
  const { dwp } = await planFor([kind], ({ step }) => at(asks, step));
  const { exitCode, stdout } = await dwp("run");
  expect(exitCode).toBe(6);
  expect(stdout).toMatch(/C3 T-a .*Which of the two\?/);
});

test("a logged-out CLI parks the plan as C2, and nothing answers its prompt", async () => {
  const { dwp, launches } = await planFor(["claude"], [{ text: "Unreachable." }], "none");
  const { exitCode, stdout } = await dwp("run");
  expect(exitCode).toBe(6);
  expect(stdout).toMatch(/C2 .*log in/s);
  expect(launches()).toEqual(["claude writes"]);
});

test.each(["claude", "codex"])("status shows what %s is doing in mid-turn", async (kind) => {
  const { dwp } = await planFor([kind], ({ step }) => at([{ run: "ls src" }, { fault: "silence" }], step));
  const run = dwp("run");
  const laneOf = async () => JSON.parse((await dwp("status", "--format", "json")).stdout).run?.lanes[0];
  await expect
    .poll(laneOf, { timeout: 60_000, interval: 500 })
    .toMatchObject({ task: "T-a", account: kind, activity: [expect.stringMatching(/^> .*ls src/)] });
  // Codex reports its usage only when its turn ends.
  if (kind === "claude") expect((await laneOf()).tokens).toBeGreaterThan(0);
  await dwp("stop", "--now");
  expect((await run).exitCode).toBe(6);
});
