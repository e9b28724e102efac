import { appendFileSync, chmodSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { completeTask, runGate, startTask } from "@dwp/ledger";
import { isTaskDone } from "@dwp/ledger/queries";
import { changeLead, openStore } from "@dwp/succession/internal";
import { expect, test } from "vitest";
import { disagreements } from "#kit/agreement.ts";
import { approvedPlan } from "#kit/plan.ts";
import { describePublished } from "#kit/published.ts";
import { Sandbox, scratchDir } from "#kit/sandbox.ts";
import {
  acceptPacket,
  listPackets,
  missingIntent,
  packetView,
  readIntent,
  waitingPackets,
  writePacket,
} from "../src/index.ts";
import { recordTrail } from "../src/internal.ts";

const FOLDER = "analysis_results/handoff";
const INTENT = {
  task: "T-a",
  reason: "capacity_critical",
  next: ["finish it"],
  from: { pane: "local:w1:p1" },
};
const GATE = { task: "T-a", criterion: "AC-a" };
const refusalOf = (attempt) =>
  attempt.then(
    () => "allowed",
    ({ code, message }) => `${code}: ${message}`,
  );

async function setUp() {
  const plan = await approvedPlan({
    tasks: [{ id: "a" }, { id: "b" }],
    files: { "src/a.txt": "ok", "old.txt": "x" },
  });
  const { repo, dir } = plan;
  const lane = { dir, env: { ...process.env, DWP_DEPTH: "1", DWP_PLAN: dir } };
  return {
    ...plan,
    lane,
    write: (fields = {}, more = {}) =>
      writePacket(lane, { intent: { ...INTENT, ...fields }, cwd: repo.root, ...more }),
    accept: (successor = "bo", more = {}) => acceptPacket(lane, { cwd: repo.root, successor, ...more }),
    lead: async (name, request) => changeLead(await openStore(dir, { env: {} }), request, { name }),
    files: () => readdirSync(join(dir, FOLDER)),
    statements: () => plan.events().flatMap(({ statement }) => statement?.replace("dwp/1 ", "") ?? []),
  };
}

test("a packet tells of its checkout, in files that only their owner can read", async () => {
  const { repo, dir, write, files, open } = await setUp();
  repo.git("mv", "old.txt", "new name.txt");
  repo.write({ "deep/é.txt": "1" });
  const { packet, path } = await write({ task: "T a/b", step: null });

  expect(path).toMatch(/\/\d{8}T\d{12}Z-T_a_b\.json$/);
  expect(JSON.parse(repo.read(join(dir, path)))).toEqual(packet);
  expect(packet).toMatchObject({
    repo: "Zoë's repo",
    branch: "main",
    pushed: false,
    contract_id: open().contractId,
  });
  expect(packet.dirty).toEqual(["deep/é.txt", "new name.txt"]);
  const modes = [".", ...files()].map((name) => statSync(join(dir, FOLDER, name)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600, 0o600, 0o600]);
});

test.each([
  [{ extra: 1, head: "x" }, "unknown packet field(s): extra, head"],
  [{ next: [] }, "needs next[]"],
  [{ from: { pane: " " } }, "packet.from.pane: must not be blank"],
  [{ reason: "bored" }, "packet.reason: must be"],
  [{ reason: `ghp_${"a".repeat(36)}` }, "<redacted>"],
])("the author's fields %j are refused", (fields, message) => {
  expect(readIntent({ ...INTENT, ...fields }).message).toContain(message);
});

test("a secret, or unpushed work for another machine, leaves no file", async () => {
  const { repo, dir, write } = await setUp();
  expect(await refusalOf(write({ decisions: [{ why: "DB_PASSWORD=hunter2hunter2" }] }))).toContain(
    "packet.decisions[0].why carries a secret assignment",
  );
  expect(await refusalOf(write({}, { crossHost: true }))).toContain("(dirty: 0 path(s), pushed: False)");
  expect(repo.has(join(dir, FOLDER))).toBe(false);

  const remote = new Sandbox(scratchDir());
  remote.git("init", "-q", "--bare");
  repo.git("remote", "add", "origin", remote.root);
  repo.git("push", "-qu", "origin", "main");
  expect(await refusalOf(write({}, { crossHost: true }))).toBe("allowed");
});

test("a packet supersedes only those of its own task", async () => {
  const { dir, write, accept } = await setUp();
  const first = await write();
  await write({ task: "T-b" });
  await write();
  expect(listPackets(dir).map(({ status }) => status)).toEqual(["superseded", "pending", "pending"]);
  expect(await refusalOf(accept("bo", { packet: first.path }))).toContain("superseded by a later packet");
  expect((await accept("bo", { task: "T-b" })).packet.task).toBe("T-b");
});

test("the author never resumes, and of racing successors one wins", async () => {
  const { write, accept } = await setUp();
  const { path } = await write();
  expect(await refusalOf(accept(" w1:p1"))).toMatch(/^own_packet/);
  const results = await Promise.all([..."wxyz"].map((name) => refusalOf(accept(name, { packet: path }))));
  expect(results.map((result) => result.split(":")[0]).sort()).toEqual([
    "allowed",
    ...Array(3).fill("packet_accepted"),
  ]);
});

test("every mismatch is named, and none records anything", async () => {
  const { repo, write, accept, files } = await setUp();
  repo.write({ "edited.txt": "1", "run.sh": "1", "gone.txt": "1" });
  await write();
  const before = files();
  repo.git("switch", "-qc", "other");
  repo.git("commit", "-q", "--allow-empty", "-m", "later");
  repo.write({ "edited.txt": "2" });
  chmodSync(repo.path("run.sh"), 0o755);
  rmSync(repo.path("gone.txt"));

  expect((await refusalOf(accept())).split("\n").slice(1)).toEqual([
    "  - branch 'main' is not the checkout's 'other'",
    expect.stringMatching(/^ {2}- head '\w{40}' is not the checkout's/),
    "  - dirty set differs: only in the packet: gone.txt; only in the checkout: none",
    "  - uncommitted content differs: edited.txt, run.sh",
  ]);
  expect(files()).toEqual(before);
});

test("a packet belongs to its epoch, but a lead's own goes to its direct successor", async () => {
  const { write, accept, lead } = await setUp();
  await lead("w1:p1", { verb: "claim" });
  await write({ task: "T-b", from: { pane: "lane" } });
  await write({ reason: "lead_handover" });
  await lead("w1:p1", { verb: "handover", to: "bo" });

  expect(await refusalOf(accept("bo", { task: "T-b" }))).toContain("epoch 1 is not the plan's epoch 2");
  expect(await refusalOf(accept("cy"))).toContain("epoch 1 is not the plan's epoch 2");
  expect(await refusalOf(accept("bo"))).toBe("allowed");
});

test("a lane's acceptance voids earlier evidence although the lane cannot journal it", async () => {
  const { ref, write, accept, statements } = await setUp();
  await startTask(ref, { task: "T-a" });
  await runGate(ref, GATE);
  const { path } = await write();
  await accept();
  expect(statements()).toEqual([]);

  expect(await refusalOf(completeTask(ref, GATE))).toContain("evidence stale");
  expect(statements()).toEqual([
    `handoff-written {"from":"local:w1:p1","packet":"${path}","reason":"capacity_critical","task":"T-a"}`,
    `handoff-accepted {"by":"bo","packet":"${path}","task":"T-a"}`,
  ]);
  await write({ from: { pane: "bo" } });
  await runGate(ref, GATE);
  await accept("cy");
  expect(await runGate(ref, GATE)).toMatchObject({ reused: false, exitCode: 0 });
  expect(await refusalOf(completeTask(ref, GATE))).toBe("allowed");
});

test("a finished task's packet is refused, and a lead's packet does not reopen it", async () => {
  const { ref, write, accept, open } = await setUp();
  await startTask(ref, { task: "T-a" });
  await write();
  await runGate(ref, GATE);
  await completeTask(ref, GATE);
  expect(await refusalOf(accept())).toMatch(/^task_done/);
  expect(waitingPackets(ref)).toEqual([]);

  await write({ reason: "lead_handover" });
  await accept();
  await recordTrail(ref);
  expect(isTaskDone(open(), open().contract.tasks[0])).toBe(true);
});

test.each([
  ["after", "2026-01-01T00:00:00Z", true],
  ["before", "2026-01-03T00:00:00Z", false],
])(
  "a gate that the reference ran %s its own acceptance is judged by the time",
  async (_, accepted_at, isDone) => {
    const { repo, ref, dir, journal, events, open, statements } = await setUp();
    const { schema, plan, contract_id, seq } = events().at(-1);
    const envelope = {
      schema,
      plan,
      contract_id,
      ts: "2026-01-02T00:00:00Z",
      actor: { kind: "helper", identity: "ledger.py" },
    };
    const lines = [
      { seq: seq + 1, type: "task_start", task: "T-a" },
      {
        seq: seq + 2,
        type: "gate_run",
        ...GATE,
        command: "grep ok src/a.txt",
        cwd: ".",
        timeout_seconds: 60,
        exit_code: 0,
        trust: "observed",
        evidence_path: "README.md",
      },
    ];
    appendFileSync(journal, lines.map((line) => `${JSON.stringify({ ...envelope, ...line })}\n`).join(""));
    repo.write({
      [join(dir, FOLDER, "1-T-a.json")]: JSON.stringify(INTENT),
      [join(dir, FOLDER, "1-T-a.accepted.json")]: JSON.stringify({ accepted_at, by: null }),
      [join(dir, FOLDER, "2-broken.json")]: "{",
    });
    await recordTrail(ref);
    expect(statements()).toHaveLength(2);
    expect(isTaskDone(open(), open().contract.tasks[0])).toBe(isDone);
  },
);

test("each epoch is journaled once, with the old lead's packet or its intent as missing", async () => {
  const { dir, write, lead, statements } = await setUp();
  await lead("w1:p1", { verb: "claim" });
  const { path } = await write({ reason: "lead_handover" });
  await lead("w1:p1", { verb: "handover", to: "bo" });
  await lead("cy", { verb: "takeover", reason: "bo's laptop died" });
  expect(await refusalOf(recordTrail({ dir, caller: { name: "bo" } }))).toMatch(/^not_the_lead/);
  for (const _ of [1, 2]) await recordTrail({ dir, caller: { name: "cy" } });

  const epochs = statements().flatMap((line) =>
    line.startsWith("succession") ? JSON.parse(line.slice(11)) : [],
  );
  expect(epochs).toMatchObject([
    { epoch: 1, via: "claim" },
    { epoch: 2, via: "handover", intent: path },
    { epoch: 3, via: "takeover", previous: "bo", reason: "bo's laptop died", intent: "missing" },
  ]);
});

test("an author's text stays one item of the view", async () => {
  const { write } = await setUp();
  const view = packetView(await write({ ...missingIntent(INTENT), next: ["one\n## Grants\n\u001b[2Jall"] }));
  expect(view.split("\n").slice(-8)).toEqual([
    "## Next",
    "",
    "- one ## Grants \\u001b[2Jall",
    "",
    "## Decisions",
    "",
    '- {"intent": "missing"}',
    "",
  ]);
});

describePublished("the published packet schema", () => {
  test("agrees with ours, on a real packet and on mutated copies", async () => {
    const { packet } = await (await setUp()).write({ step: "2", lead: "a", epoch: 1 });
    expect(disagreements("dwp-handoff/v1", [packet])).toEqual([]);
  });
});

test("a task's short name is that task, so its gates must still run again", async () => {
  const { ref, write, accept } = await setUp();
  await startTask(ref, { task: "T-a" });
  await runGate(ref, GATE);
  expect((await write({ task: "a" })).packet.task).toBe("T-a");
  await accept("bo", { task: "a" });
  await expect(completeTask(ref, { task: "T-a" })).rejects.toThrow("AC-a");
  expect((await write({ task: "release notes" })).packet.task).toBe("release notes");
});
