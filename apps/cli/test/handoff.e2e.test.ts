import { expect, test } from "vitest";
import { herdrDouble } from "#kit/herdr.ts";
import { approvedPlan, PLAN_NAME } from "#kit/plan.ts";

const PACKET = { task: "T-a", reason: "lead_handover", next: ["rerun the gate"], from: { pane: "ada" } };

async function setUp(env = {}) {
  const plan = await approvedPlan({ files: { "src/a.txt": "todo" } });
  const as = (name, line, options = {}) =>
    plan.repo.dwp(line.split(" "), { env: { DWP_PANE: name, ...env }, ...options });
  const exits = async (name, line) => (await as(name, line)).exitCode;
  return { ...plan, as, exits };
}

test("a task goes packet, acceptance, gate, done under two leads", async () => {
  const { repo, as, exits, events } = await setUp();
  const gate = "ledger gate --task T-a --criterion AC-a";
  expect(await as("", "lead claim --pane ada --succession bo")).toMatchObject({
    stdout: `claimed: plan ${PLAN_NAME}, lead ada, epoch 1; lead notice sent to 1, failed 0`,
    stderr: "Next: export DWP_PANE=ada; dwp next",
  });
  await as("ada", "ledger start --task T-a");
  repo.write({ "src/a.txt": "ok" });
  expect(await exits("ada", gate)).toBe(0);

  const { stdout: path } = await as("ada", "handoff write --json -", {
    input: `\ufeff${JSON.stringify(PACKET)}\r\n`,
  });
  expect(repo.has(path)).toBe(true);
  expect((await as("ada", "capacity --json")).stdout).toMatch(
    /^\{"decision": "handoff", "reason": "hysteresis: your .*", "verdict": null\}$/,
  );
  expect(await exits("ada", "handoff accept")).toBe(3);
  expect((await as("ada", "lead handover bo")).stdout).toMatch(/^handed over: .* lead bo, epoch 2;/);
  expect([
    await exits("ada", gate),
    await exits("ada", "lead verify"),
    await exits("bo", "lead verify"),
  ]).toEqual([1, 4, 0]);

  expect((await as("bo", "handoff accept")).stdout).toMatch(/^accepted .*\n {2}- rerun the gate$/);
  const complete = "ledger complete --task T-a";
  expect([await exits("bo", complete), await exits("bo", gate), await exits("bo", complete)]).toEqual([
    4, 0, 0,
  ]);
  expect(events().flatMap(({ statement }) => statement?.split(" ")[1] ?? [])).toEqual([
    "succession",
    "handoff-written",
    "succession",
    "handoff-accepted",
    "done",
  ]);
});

test("the verbs keep the standard's exit codes", async () => {
  const { as, exits } = await setUp();
  const lines = [
    "handoff show",
    "handoff show --pending",
    "handoff accept",
    "handoff write --json none.json",
    "lead show --json",
    "lead release",
  ];
  expect(await Promise.all(lines.map((line) => exits("ada", line)))).toEqual([0, 1, 1, 2, 7, 4]);
  expect([await exits("", "lead claim"), await exits("ada", "lead claim --succession ada")]).toEqual([6, 2]);

  await as("ada", "lead claim");
  const takeovers = ["lead takeover", "lead takeover --reason gone --epoch 7"];
  expect(await Promise.all(takeovers.map((line) => exits("me", line)))).toEqual([4, 4]);
  expect(
    (await as("me", "lead takeover --reason gone", { env: { DWP_PANE: "me", DWP_DEPTH: "1" } })).exitCode,
  ).toBe(4);
  expect(await exits("me", "lead takeover --reason gone --epoch 1")).toBe(0);
  expect(JSON.parse((await as("me", "lead show --json")).stdout)).toMatchObject({
    schema: "herdr-peers/lead-v1",
    lead: "me",
    epoch: 2,
  });
});

test("capacity uses the context that the status line recorded for the calling session alone", async () => {
  const { as } = await setUp();
  const input = JSON.stringify({ session_id: "full", context_window: { used_percentage: 71 } });
  await as("", "hook status-line", { input });
  const [own, other] = await Promise.all(
    ["full", "fresh"].map((id) => as("", "capacity", { env: { CLAUDE_CODE_SESSION_ID: id } })),
  );
  expect(own.stdout).toBe("handoff: context_pressure: 71% of context used (handoff at 60%)");
  expect(other.stdout).toMatch(/^continue: /);
});

test("inside Herdr, with its addon enabled, the record is that of herdr-peers", async () => {
  const herdr = herdrDouble({ "local:w1:p1": { state: "working" } });
  const { repo, as } = await setUp({ ...herdr.env, HERDR_PANE_ID: "w1:p1" });
  repo.write({ ".dwp/config.json": JSON.stringify({ addons: { herdr: { enabled: true } } }) });
  await as("", "lead claim");
  expect((await as("", "lead show")).stdout).toMatch(
    /lead=local:w1:p1 {2}epoch=1 {2}via=claim.*store: herdr; the lead is alive$/s,
  );
});
