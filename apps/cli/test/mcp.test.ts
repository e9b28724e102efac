import { isProcessAlive } from "@dwp/io/process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { CLI, gitRepo, until } from "#kit/sandbox.ts";

/** The official client. It reports any line on stdout that is not protocol, which fails the test. */
async function connect(repo, env = {}) {
  const client = new Client({ name: "test", version: "0" });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, "mcp"],
      cwd: repo.root,
      env: { ...process.env, ...env },
    }),
  );
  onTestFinished(async () => {
    await client.close();
    expect(errors).toEqual([]);
  });
  const call = async (name, input = {}, options = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input }, undefined, options);
    return `${isError ? "FAILED" : "OK"} ${content[0].text}`;
  };
  return { client, call };
}

test("the official client finishes a task through the server", async () => {
  const { repo } = await approvedPlan({
    tasks: [{ id: "a", check: "sh check.sh" }],
    files: { "check.sh": "echo looking; grep ok src/a.txt" },
  });
  const { call } = await connect(repo);
  expect(await call("next")).toMatch(/^OK T-a: Do part a[\s\S]*Next: dwp start T-a$/);
  expect(await call("start", { task: "a" })).toMatch(/^OK Started T-a/);
  expect(await call("done", { task: "a" })).toMatch(/^FAILED looking\n.*No such file[\s\S]*T-a is not done/);
  expect(await call("context")).toMatch(/^OK # Context manifest[\s\S]*## Dead ends/);
  repo.write({ "src/a.txt": "ok\n" });
  expect(await call("done", { task: "a" })).toMatch(/^OK [\s\S]*T-a is done/);
  expect(await call("status")).toMatch(/^OK .*PLAN_001/);
  expect(await repo.json(["status"])).toMatchObject({ complete: true });
});

test("there is no tool for a person's verb, and no argument reaches a flag", async () => {
  const { repo, events } = await approvedPlan();
  const { client, call } = await connect(repo);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    "status",
    "next",
    "context",
    "start",
    "done",
    "handoff",
    "message",
    "escalate",
    "decide",
    "plan",
  ]);
  expect(tools[4].inputSchema).toMatchObject({
    additionalProperties: false,
    properties: { task: { description: expect.stringContaining("id") } },
  });

  const before = events();
  expect(await call("start", { task: "a", force: true })).toMatch(/^FAILED .*force/s);
  expect(await call("start", { task: "a", pane: "the-lead" })).toMatch(/^FAILED .*pane/s);
  expect(await call("start", { task: "--force" })).toMatch(/^FAILED .*--force/);
  expect(await call("approve", { by: "me" })).toMatch(/^FAILED /);
  expect(events()).toEqual(before);
});

test("an agent decides, hands off and escalates, and only another agent can accept its packet", async () => {
  const { repo } = await approvedPlan();
  const [first, second] = await Promise.all([connect(repo), connect(repo)]);
  await first.call("start", { task: "a" });
  const decision = {
    task: "a",
    options: ["tabs", "spaces"],
    choice: "tabs",
    reason: "shorter",
    undo: "reformat",
  };
  expect(await first.call("decide", decision)).toMatch(/^OK Recorded at seq \d+: tabs/);
  expect(await first.call("handoff", { task: "a", reason: "capacity_low" })).toMatch(
    /^FAILED .*needs next\[\]/,
  );
  expect(await first.call("handoff", { task: "a", reason: "capacity_low", next: ["write it"] })).toMatch(
    /^OK /,
  );
  expect(await first.call("handoff", { action: "accept", task: "a" })).toMatch(/^FAILED REFUSED/);
  expect(await second.call("handoff", { action: "accept", task: "a" })).toMatch(
    /^OK accepted [\s\S]*- write it/,
  );
  expect(await second.call("escalate", { task: "a", class: "C3", question: "Which?" })).toMatch(
    /^OK Escalated C3/,
  );
  expect((await repo.json(["status"])).tasks[0].state).toBe("blocked");
});

test("a lane's server cannot write the plan that sent it, but can write to its lead", async () => {
  const { repo, dir } = await approvedPlan();
  await repo.dwp(["lead", "claim", "--pane", "ada"]);
  const [lane, lead] = await Promise.all([
    connect(repo, { DWP_DEPTH: "1", DWP_PLAN: dir, DWP_TASK: "T-a", DWP_PANE: "lane" }),
    connect(repo, { DWP_PANE: "ada" }),
  ]);
  expect(await lane.call("start", { task: "a" })).toMatch(/^FAILED REFUSED: A delegate/);
  expect(await lane.call("message", { action: "ask" })).toContain('"text" is needed');
  expect(await lane.call("message", { action: "ask", text: "Which port?" })).toMatch(/^OK /);
  expect(await lead.call("message", { action: "inbox" })).toContain("Which port?");
});

test("the server starts without a plan, and finds one made later", async () => {
  const repo = gitRepo();
  const { call } = await connect(repo);
  expect(await call("status")).toMatch(/^FAILED ERROR: There is no plan.*\nNext: /);
  await approvedPlan({}, repo);
  expect(await call("status")).toMatch(/^OK /);
});

test.each(["cancels the call", "leaves"])("a running check ends when the client %s", async (how) => {
  const files = { "check.sh": "echo $$ > .dwp/pid.new; mv .dwp/pid.new .dwp/pid; exec sleep 600" };
  const { repo } = await approvedPlan({ tasks: [{ id: "a", check: "sh check.sh" }], files });
  const { client, call } = await connect(repo);
  await call("start", { task: "a" });
  const cancel = new AbortController();
  const running = call("done", { task: "a" }, { signal: cancel.signal }).catch(() => "ended");
  const pid = await until(() => Number(repo.read(".dwp/pid")));
  await (how === "leaves" ? client.close() : cancel.abort());
  expect(await running).toBe("ended");
  await until(() => !isProcessAlive(pid));
});

test("an agent drafts a plan through the server, and is told its mistakes", async () => {
  const repo = gitRepo({ "go.mod": "module a" });
  const { call } = await connect(repo);
  expect(await call("plan")).toMatch(/^OK # Write a plan.*```yaml.*test: go test/s);
  const yaml =
    "name: one file\ngoal: It says ok\nsuite: go test\ntasks: [{id: a, title: Write it, chek: grep ok a.txt}]\n";
  expect(await call("plan", { yaml })).toMatch(/^FAILED .*plan.yaml:4:\d+: tasks\[0\].chek/s);
  expect(repo.has("plan.yaml")).toBe(false);
  expect(await call("plan", { yaml: yaml.replace("chek", "check") })).toMatch(
    /^OK Wrote plan.yaml.*Next: dwp approve$/s,
  );
  expect(await call("plan")).toMatch(/The current plan.*name: one file/s);
});
