import { randomUUID } from "node:crypto";
import { shellWord } from "@dwp/wire/shell";
import { execa } from "execa";
import { expect, test } from "vitest";
import { agentHome } from "#kit/agent-clis.ts";
import { modelServer } from "#kit/model-server.ts";
import { approvedPlan } from "#kit/plan.ts";
import { CLI } from "#kit/sandbox.ts";

test("in Claude Code's shell, dwp capacity knows the context use of that session", async () => {
  const { repo } = await approvedPlan();
  const server = await modelServer([{ run: `node ${shellWord(CLI)} capacity` }, { text: "Stopping." }]);
  const options = { cwd: repo.root, env: agentHome(server).env, extendEnv: false };
  const session = randomUUID();
  // Under -p Claude Code calls no status line.
  const input = JSON.stringify({ session_id: session, context_window: { used_percentage: 71 } });
  await repo.dwp(["hook", "status-line"], { ...options, input });

  const flags = ["--session-id", session, "--allowedTools", "Bash", "--permission-mode", "dontAsk"];
  await execa("claude", [...flags, "-p", "Check your capacity."], { ...options, stdin: "ignore" });
  expect(server.requests.at(-1).body).toContain("handoff: context_pressure: 71% of context used");
});
