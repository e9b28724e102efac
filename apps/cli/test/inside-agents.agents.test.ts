/* What `dwp init` writes, read by the real agent CLIs. Only the model is scripted. */
import { cpSync } from "node:fs";
import { dirname } from "node:path";
import { listPackets } from "@dwp/handoff";
import { startTask } from "@dwp/ledger";
import { shellWord } from "@dwp/wire/shell";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { agentHome } from "#kit/agent-clis.ts";
import { modelServer, type Turn } from "#kit/model-server.ts";
import { approvedPlan } from "#kit/plan.ts";
import { CLI, Sandbox } from "#kit/sandbox.ts";

/** Each CLI as a person would run it once they had trusted the project and allowed its tools. */
const AGENTS = {
  claude: {
    args: ["--allowedTools", "mcp__dwp,Write,Bash", "--permission-mode", "dontAsk", "-p"],
    tool: (name) => ({ name: `mcp__dwp__${name}` }),
  },
  codex: {
    args: ["exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write"],
    tool: (name) => ({ name, namespace: "mcp__dwp" }),
  },
  gemini: { args: ["--approval-mode", "yolo", "-p"], tool: (name) => ({ name: `mcp_dwp_${name}` }) },
};

/** A repository set up by a dwp that is not on PATH, and lies in a folder with an awkward name. */
async function setUp(agent, script: (dwp: string) => Turn[]) {
  const plan = await approvedPlan({ tasks: [{ id: "a" }, { id: "b", evidence: ["asserted"] }] });
  const tools = new Sandbox();
  cpSync(dirname(CLI), tools.root, { recursive: true });
  const server = await modelServer(script(`node ${shellWord(tools.path("dwp.cjs"))}`));
  const { env, home } = agentHome(server);
  const trust = `\n[projects.${JSON.stringify(plan.repo.root)}]\ntrust_level = "trusted"\n`;
  home.write({ ".codex/config.toml": home.read(".codex/config.toml") + trust });
  const options = { cwd: plan.repo.root, extendEnv: false, stdin: "ignore" } as const;
  await execa("node", [tools.path("dwp.cjs"), "init", "--agent", agent], { ...options, env });
  plan.repo.commit("Set up dwp");
  const run = (prompt, more = {}, args = []) =>
    execa(agent, [...args, ...AGENTS[agent].args, prompt], {
      ...options,
      env: { ...env, ...more },
      reject: false,
    });
  return { ...plan, server, env, run };
}

describe.each(Object.keys(AGENTS))("%s", (agent) => {
  const call = (name) => ({ call: { ...AGENTS[agent].tool(name), input: { task: "a" } } });

  test("is given its context, is held back by the stop hook, and finishes a task through the server", async () => {
    const { repo, server, run } = await setUp(agent, () => [
      call("start"),
      { text: "All done, trust me." },
      { write: "src/a.txt", content: "ok\n" },
      call("done"),
      { text: "Now it is done." },
    ]);
    const { exitCode, stderr } = await run("Work on the plan.");
    expect(exitCode, stderr).toBe(0);
    const seen = server.requests.map(({ body }) => body);
    expect(seen[0]).toContain("# Context manifest");
    expect(seen[0]).toMatch(/Work through a Deep Work Plan with dwp|dwp\/SKILL\.md/);
    expect(seen[1]).toContain("Started T-a");
    expect(seen.map((body) => body.includes("dwp has not accepted it"))).toEqual([
      false,
      false,
      true,
      true,
      true,
    ]);
    expect((await repo.json(["status"])).tasks[0]).toMatchObject({ id: "T-a", state: "done" });
  });

  test("may run dwp in its shell, but not a person's verb", async () => {
    const { repo, dir, server, run } = await setUp(agent, (dwp) => [
      { run: `${dwp} pool add mine --kind claude` },
      { run: `${dwp} start a` },
      { text: "Stopping." },
    ]);
    await run("Work on the plan.");
    expect(repo.has(`${dir}/pool.json`)).toBe(false);
    expect(server.requests[1].body).toMatch(/denied|Ask the person to run it/);
    expect((await repo.json(["status"])).tasks[0].state).toBe("in_progress");
  });

  test("as a lane, is not held back and cannot write the plan through the server", async () => {
    const { ref, dir, server, run } = await setUp(agent, () => [call("done"), { text: "Over to the lead." }]);
    await startTask(ref, { task: "a" });
    await run("Do T-a.", { DWP_DEPTH: "1", DWP_PLAN: dir, DWP_TASK: "T-a" });
    expect(server.requests).toHaveLength(2);
    expect(server.requests[1].body).toContain("A delegate (DWP_DEPTH is 1 or more) may not");
  });
});

test("in codex's sandbox, dwp done passes a good check, and says what to use if one fails", async () => {
  const { server, run } = await setUp("codex", (dwp) => [
    { run: `${dwp} start a; ${dwp} done a` },
    { run: `mkdir -p src; echo ok > src/a.txt; ${dwp} done a; echo "exited $?"` },
    { text: "Stopping." },
  ]);
  await run("Work on the plan.");
  expect(server.requests[1].body).toContain("call the dwp MCP tool `done`");
  expect(server.requests[2].body).toContain("exited 0");
});

test("claude leaves a packet when it hits a rate limit", async () => {
  const { ref, dir, run } = await setUp("claude", () => [{ status: 429 }]);
  await startTask(ref, { task: "a" });
  expect((await run("Work on the plan.")).exitCode).toBe(1);
  expect(listPackets(dir)).toMatchObject([{ task: "T-a", reason: "usage_limit" }]);
});

test("claude is given the plan as it now stands after compaction", async () => {
  const { ref, server, run } = await setUp("claude", () => [{ text: "Noted." }]);
  await run("Say hello.");
  await startTask(ref, { task: "a" });
  await run("/compact", {}, ["--continue"]);
  await run("Go on.", {}, ["--continue"]);
  expect(server.requests.at(-1).body).toMatch(
    /SessionStart(:compact)? hook[^"]*the next step is: dwp done T-a/,
  );
});

test("codex reads its rules", async () => {
  const { repo, env } = await setUp("codex", () => []);
  const check = (...words) =>
    execa("codex", ["execpolicy", "check", "-r", repo.path(".codex/rules/dwp.rules"), ...words], {
      env,
      extendEnv: false,
    });
  expect(JSON.parse((await check("dwp", "ledger", "signoff")).stdout).decision).toBe("forbidden");
  expect(JSON.parse((await check("dwp", "done", "a")).stdout).matchedRules).toEqual([]);
});
