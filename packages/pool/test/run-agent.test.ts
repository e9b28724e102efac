import { expect, test } from "vitest";
import { readCapacity, runAgent } from "../src/index.ts";
import { invocation } from "../src/run/invocation.ts";
import { machine, shell } from "./support.ts";

const agent = (script: string, fields = {}) => ({
  name: "mine",
  kind: "command",
  command: shell(script),
  ...fields,
});

test("a command agent gets the brief, its checkout, its name and its variables", async () => {
  const here = machine({ WORK_KEY: "k" });
  const account = agent('cat; pwd; echo "$DWP_ACCOUNT $DIR $API_KEY"', {
    env: { DIR: "~/a" },
    env_from: { API_KEY: "WORK_KEY" },
  });

  expect(await runAgent(account, { ...here, brief: "$(do it)\n" })).toMatchObject({
    status: "finished",
    text: `$(do it)\n${here.cwd}\nmine ${here.cwd}/a k`,
  });
});

test("a run that ends in a limit rests its account", async () => {
  const here = machine();
  const run = await runAgent(agent("exit 75"), { ...here, brief: "" });

  expect(run).toMatchObject({ status: "usage_limit", resetsAt: "2026-03-01T13:00:00Z" });
  expect(await readCapacity(agent("exit 75"), here)).toMatchObject({ verdict: "critical", source: "limit" });
});

test.each([
  [{ name: "a", kind: "command", command: ["no-such-agent"] }, "no-such-agent is not on PATH"],
  [{ name: "a", kind: "command", command: ["./agent.sh"] }, "./agent.sh is missing or not executable"],
  [agent("true", { env_from: { API_KEY: "WORK_KEY" } }), "the variable WORK_KEY is not set"],
])("an agent that cannot start is unavailable, with the cause", async (account, reason) => {
  expect(await runAgent(account, { ...machine(), brief: "" })).toMatchObject({
    status: "unavailable",
    reason,
  });
});

test("an agent that overruns has failed", async () => {
  const run = await runAgent(agent("sleep 60"), { ...machine(), brief: "", timeoutSeconds: 0.05 });

  expect(run).toMatchObject({ status: "failed", timedOut: true, reason: "the agent timed out after 0.05 s" });
});

test("a reason never holds the account's key, whatever its variable is called", async () => {
  const account = agent('echo "rejected $LOGIN" >&2; exit 1', { env_from: { LOGIN: "WORK" } });
  const run = await runAgent(account, { ...machine({ WORK: "correct-horse" }), brief: "" });

  expect(run.reason).toBe("the agent exited 1: rejected <redacted>");
});

test.each([
  ["where the reason is cut short", 'printf "%0275d$LOGIN"  0'],
  ["where only the end of stderr is kept", 'printf "$LOGIN %04090d" 0'],
  ["behind a colour code", 'printf "correct-\\033[1mhorse"'],
])("a reason holds no part of a key %s", async (_, print) => {
  const account = agent(`${print} >&2; exit 1`, { env_from: { LOGIN: "WORK" } });
  const { reason } = await runAgent(account, { ...machine({ WORK: "correct-horse" }), brief: "" });

  expect(reason).toMatch(/^the agent exited 1: /);
  expect(reason).not.toMatch(/corr|horse/);
});

test("a command agent's message is the end of its output", async () => {
  const { text } = await runAgent(agent("seq 100000"), { ...machine(), brief: "" });

  expect(text.length).toBeLessThanOrEqual(65_536);
  expect(text).toMatch(/^\d{5}\n[\s\S]*\n100000$/);
});

test.each(["claude", "codex", "gemini", "opencode"])(
  "%s gets no bypass or trust flag, and no wildcard for a command",
  (kind) => {
    for (const readOnly of [true, false]) {
      const request = {
        brief: "Go",
        scratch: "/scratch",
        cwd: "/repo",
        env: { HOME: "/home" },
        readOnly,
        commandClasses: ["node", "*", "x),Bash(*"],
      };
      const {
        argv,
        env: { DWP_GRANT: _exact, ...env },
      } = invocation({ name: "a", kind, args: ["--model", "m"] }, request);

      expect(JSON.stringify([argv, env])).not.toMatch(/danger|bypass|yolo|trust|--auto|\(\*|\* \*/i);
      expect(argv.slice(-2)).toEqual(["--model", "m"]);
    }
  },
);
