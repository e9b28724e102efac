import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { agentHome, type Login } from "#kit/agent-clis.ts";
import { modelServer, type Script } from "#kit/model-server.ts";
import { gitRepo } from "#kit/sandbox.ts";
import { type Account, type AgentRunOptions, restOf, runAgent } from "../src/index.ts";

async function setUp(fields: Omit<Account, "name">, script: Script, login?: Login) {
  const server = await modelServer(script);
  const { env, home } = agentHome(server, login);
  const repo = gitRepo();
  const account = { name: "real", ...fields };
  const run = (options: Partial<AgentRunOptions> = {}) =>
    runAgent(account, { brief: "Go", cwd: repo.root, env, ...options });
  return { server, env, home, repo, account, run };
}

describe("claude", () => {
  test("that falls silent is stopped, and all that it used is counted, its context too", async () => {
    const usage = { input: 100_000, cached: 0, output: 10_000 };
    const { run } = await setUp({ kind: "claude" }, [
      { run: "ls", usage },
      { run: "pwd", usage },
      { fault: "silence" },
    ]);

    expect(await run({ idleSeconds: 20 })).toMatchObject({
      ending: "outage",
      wasIdle: true,
      tokens: { total: 220_000 },
      costUsd: expect.closeTo(1.2),
      contextPct: 10,
    });
  });

  test("rests only the model whose weekly window is spent", async () => {
    const headers = {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-representative-claim": "seven_day_opus",
      "anthropic-ratelimit-unified-reset": String(Math.floor(Date.now() / 1000) + 400_000),
    };
    const { run, account, env } = await setUp(
      { kind: "claude", model: "opus" },
      [{ status: 429, headers }],
      "subscription",
    );
    const { ending, resetsAt } = await run();

    expect(ending).toBe("limit");
    const rests = ["opus", "claude-opus-5", "sonnet"].map((model) => restOf({ ...account, model }, { env }));
    expect(rests).toEqual([resetsAt, resetsAt, undefined]);
  });

  test("at a cap of its own is not started again", async () => {
    const turn = { run: "ls", usage: { input: 100_000, cached: 0, output: 0 } };
    const { run } = await setUp({ kind: "claude", args: ["--max-budget-usd", "0.1"] }, [turn]);

    expect(await run()).toMatchObject({ ending: "budget", status: "unavailable" });
  });
});

test.each(["claude", "codex"])("%s begins anew when it has lost the conversation", async (kind) => {
  const { run } = await setUp({ kind }, [{ text: "Done." }]);
  const conversation = { id: "00001307-15c6-4e5b-9c29-37259ac64b08", costUsd: 5 };

  expect(await run({ conversation })).toMatchObject({ ending: "finished", tokens: { total: 150 } });
});

test("codex has its variables under any policy, and loopback only with the network grant", async () => {
  const service = createServer((_, response) => response.end("served"));
  await once(service.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void service.close());
  const url = `http://127.0.0.1:${(service.address() as { port: number }).port}`;
  const turns = [{ run: `echo $DWP_ROLE > seen; curl -s --noproxy '*' ${url} >> seen` }, { text: "Done." }];
  const { run, repo, home } = await setUp({ kind: "codex" }, ({ step }) => turns[step]);
  home.write({
    ".codex/config.toml": `shell_environment_policy.inherit = "core"\n${home.read(".codex/config.toml")}`,
  });

  await run();
  expect(repo.read("seen")).toBe("writer\n");
  await run({ network: true });
  expect(repo.read("seen")).toBe("writer\nserved");
});

test("gemini gets a long brief whole, with each @ as it was written", async () => {
  const { run, server } = await setUp({ kind: "gemini", model: "gemini-2.5-flash" }, [{ text: "Done." }]);
  await run({ readOnly: true, brief: `import "@scope/pkg";\n${"line\n".repeat(3000)}the end` });

  expect(server.requests[0].body).toMatch(/import \\"@scope\/pkg\\";.*the end/);
});

test("gemini's silent overflow is a full context", async () => {
  const usage = { input: 1_048_570, cached: 0, output: 1 };
  const { run } = await setUp({ kind: "gemini" }, [{ run: "ls -l /usr/bin", usage }, { text: "Done." }]);

  expect((await run()).ending).toBe("context_full");
});

test("copilot's 429, which it ends like any turn, is a throttle", async () => {
  const { run } = await setUp({ kind: "copilot" }, [{ status: 429, headers: { "retry-after": "1" } }]);

  expect((await run()).ending).toBe("throttled");
});

test("any ACP agent, here gemini, may do what is granted and no more", async () => {
  const turns = [
    { run: "node -e 'fs.mkdirSync(\"yes\")'" },
    { run: "perl -e 'mkdir \"no\"'" },
    { text: "Done." },
  ];
  const { run, repo } = await setUp({ kind: "acp", command: ["gemini", "--acp"] }, turns);

  expect(await run({ commandClasses: ["node"] })).toMatchObject({
    ending: "finished",
    text: "Done.",
    refused: [{ subject: "perl -e 'mkdir \"no\"'" }],
  });
  expect([repo.has("yes"), repo.has("no")]).toEqual([true, false]);
});
