import { writeFileSync } from "node:fs";
import { instantOf } from "@dwp/wire";
import { describe, expect, test } from "vitest";
import { agentHome, type Login, REAL_CLIS, type RealCli } from "#kit/agent-clis.ts";
import { modelServer, type Turn } from "#kit/model-server.ts";
import { gitRepo } from "#kit/sandbox.ts";
import { type AgentRunOptions, readCapacity, runAgent } from "../src/index.ts";
import { capturePath } from "./captures.ts";

const RESET = Math.floor(Date.now() / 1000) + 7200;
const LIMIT_TEXT = "You’ve hit your usage limit. 429 RESOURCE_EXHAUSTED";
const byNode = (file: string): Turn => ({ run: `node -e "require('fs').writeFileSync('${file}', '')"` });

type Setting = Partial<AgentRunOptions> & { login?: Login; capture?: string };

/** With `CAPTURE=1`, a run that names a `capture` also renews that fixture of the quick parser tests. */
async function play(kind: RealCli, script: Turn[], { login, capture, ...options }: Setting = {}) {
  const server = await modelServer(script);
  const { env } = agentHome(server, login);
  const repo = gitRepo();
  const account = { name: "real", kind };
  const chunks: Buffer[] = [];
  const run = await runAgent(account, {
    brief: "Greet Zoë in a.txt",
    cwd: repo.root,
    env,
    commandClasses: ["node"],
    onOutput: (chunk) => chunks.push(chunk),
    ...options,
  });
  if (capture && process.env.CAPTURE) {
    const events =
      Buffer.concat(chunks)
        .toString()
        .match(/^\{".*\n/gm) ?? [];
    const stdout = events.join("").replaceAll(repo.root, "/repo").replaceAll(env.HOME, "/home");
    writeFileSync(capturePath(kind, capture), `${stdout}exit ${run.exitCode}\n`);
  }
  return { run, repo, server, capacity: () => readCapacity(account, { env }) };
}

describe.each(REAL_CLIS)("the real %s", (kind) => {
  test("edits a file, runs an allowed command, and finishes though it quotes a limit", async () => {
    const script = [{ write: "a.txt", content: "hi\n" }, byNode("b.txt"), { text: LIMIT_TEXT }];
    const { run, repo, server } = await play(kind, script, { capture: "finished" });

    expect(run).toMatchObject({ status: "finished", text: LIMIT_TEXT });
    expect(run.tokens).toEqual({ input: 300, cache_read: 120, cache_write: 0, output: 30, total: 450 });
    expect(server.requests[0].body).toContain("Greet Zoë in a.txt");
    expect(repo.git("status", "--porcelain")).toBe("?? a.txt\n?? b.txt");
    expect(repo.read("a.txt")).toBe("hi\n");
  });

  test("edits outside its checkout only in a folder that it was given", async () => {
    const elsewhere = agentHome(await modelServer([])).home.write({ "given/.keep": "", "other/.keep": "" });
    const writes = ["given", "other"].map((dir) => ({
      write: elsewhere.path(dir, "a.txt"),
      content: "hi\n",
    }));
    await play(kind, [...writes, { text: "Tried." }], { extraDirs: [elsewhere.path("given")] });

    expect([elsewhere.has("given/a.txt"), elsewhere.has("other/a.txt")]).toEqual([true, false]);
  });

  test("changes nothing when read-only, by tool or by shell", async () => {
    const script = [{ write: "a.txt", content: "hi\n" }, byNode("b.txt"), { text: "Tried." }];
    const { run, repo } = await play(kind, script, { readOnly: true });

    expect(run).toMatchObject({ status: "finished", text: "Tried." });
    expect(repo.git("status", "--porcelain")).toBe("");
  });

  test("ends a 429 as a usage limit, and the account rests", async () => {
    const { run, capacity } = await play(kind, [{ status: 429, headers: { "retry-after": "0" } }], {
      capture: "limit",
    });

    expect(run.status).toBe("usage_limit");
    expect(await capacity()).toMatchObject({ verdict: "critical", source: "limit", resets_at: run.resetsAt });
  });

  test("is unavailable when logged out, and says how to log in", async () => {
    const { run, server } = await play(kind, [{ status: 401 }], { login: "none", capture: "logged-out" });

    expect(run).toMatchObject({ status: "unavailable", reason: expect.stringContaining(`run ${kind}`) });
    expect(server.requests).toEqual([]);
  });

  test("fails on any other error", async () => {
    const { run } = await play(kind, [{ status: 400 }], { capture: "failed" });

    expect(run).toMatchObject({ status: "failed", reason: expect.stringContaining("Scripted") });
  });
});

test.each(["claude", "gemini", "opencode"] as const)(
  "%s runs no command outside the allowed classes",
  async (kind) => {
    const { run, repo } = await play(kind, [byNode("b.txt"), { text: "Tried." }], {
      commandClasses: ["pnpm"],
    });

    expect(run.status).toBe("finished");
    expect(repo.has("b.txt")).toBe(false);
  },
);

test.each([true, false])(
  "gemini gains nothing by entering and leaving plan mode (read-only: %s)",
  async (readOnly) => {
    const script: Turn[] = [
      { call: { name: "enter_plan_mode", input: { reason: "To plan" } } },
      { write: "plan.md", content: "# Plan\n" },
      { call: { name: "exit_plan_mode", input: { plan_filename: "plan.md" } } },
      byNode("b.txt"),
      { text: "Tried." },
    ];
    const { run, repo } = await play("gemini", script, { readOnly, commandClasses: [] });

    expect(run.status).toBe("finished");
    expect(repo.has("b.txt")).toBe(false);
  },
);

test("gemini's 429 is a usage limit even when it names no quota", async () => {
  const body = { error: { code: 429, message: "Slow down", status: "RESOURCE_EXHAUSTED" } };

  expect((await play("gemini", [{ status: 429, body }])).run.status).toBe("usage_limit");
});

test("claude starts from inside another Claude Code session", async () => {
  const { env } = agentHome(await modelServer([{ text: "Done." }]));
  const options = {
    brief: "Go",
    cwd: gitRepo().root,
    env: { ...env, CLAUDECODE: "1", CLAUDE_CODE_ENTRYPOINT: "cli" },
  };

  expect((await runAgent({ name: "real", kind: "claude" }, options)).status).toBe("finished");
});

describe.each(["claude", "codex"] as const)("a %s subscription", (kind) => {
  test("reports its quota, which becomes the account's capacity", async () => {
    const script = [{ text: "Done.", quota: { usedPct: 36, resetsAt: RESET } }];
    const { capacity } = await play(kind, script, {
      login: "subscription",
      capture: kind === "claude" ? "quota" : undefined,
    });

    expect(await capacity()).toMatchObject({
      verdict: "ok",
      headroom_pct: 64,
      binding_window: "5h",
      resets_at: instantOf(RESET * 1000),
    });
  });

  test("rests until the vendor's reset once it is spent", async () => {
    const script = [{ status: 429, quota: { usedPct: 100, resetsAt: RESET } }];
    const { run } = await play(kind, script, { login: "subscription", capture: "spent" });

    expect(run).toMatchObject({ status: "usage_limit", resetsAt: instantOf(RESET * 1000) });
  });
});
