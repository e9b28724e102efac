import { readdirSync, readFileSync } from "node:fs";
import { openEscalations } from "@dwp/ledger";
import { Refusal } from "@dwp/wire";
import { describe, expect, test } from "vitest";
import { progressOf } from "../src/rules/progress.ts";
import { captured, TIP, transcript, turnEnd } from "./transcript.ts";

const account = { name: "ada" };
const fresh = { isFresh: true, conflicts: [] };

/** A task that has started, and whose agent has finished with this capture. */
async function finished(capture = {}, sketch = {}) {
  const lead = await transcript(sketch);
  await lead.perform([{ kind: "start", task: "T-a", commit: TIP }]);
  const finish = () => lead.after(turnEnd("finished", { captured: captured(capture) }));
  await finish();
  const [task, turn] = [lead.task(), progressOf(lead.plan(), "T-a").finished];
  return {
    ...lead,
    finish,
    candidate: { task, turn, onto: TIP, commit: "m1", files: ["src/a.txt"] },
    integrate: () => lead.after({ kind: "step_begun", step: { kind: "integrate", task } }),
    retries: () => lead.events().filter(({ type }) => type === "adaptation").length,
    questions: () => openEscalations(lead.plan()).map(({ question }) => question),
  };
}

test("one task, from its lane to the plan's branch", async () => {
  const lead = await transcript();
  const task = lead.task();
  const step = { kind: "work", task, place: "lane", account };
  const run = { id: "T-a.1", task: "T-a", account: "ada" };
  const candidate = { task, turn: { id: "T-a.1" }, onto: TIP, commit: "m1", files: ["src/a.txt"] };
  const script = [
    [{ kind: "step_begun", step: { kind: "try", task } }, ["try_checks"]],
    [{ kind: "step_begun", step }, ["open_lane"]],
    [{ kind: "lane_opened", step, lane: fresh }, ["start: T-a", "launch_writer"]],
    [{ kind: "launched", step, run }, ["say: ada works in a lane", "attend"]],
    [{ kind: "agent_stopped", step, run }, ["collect_turn"]],
    [turnEnd("finished"), ["record: turn-ended finished", "say: ada has finished", "publish"]],
    [{ kind: "step_begun", step: { kind: "integrate", task } }, ["merge"]],
    [{ kind: "merged", candidate }, ["gate"]],
    [{ kind: "gate_ended", candidate, failures: [] }, ["land"]],
    [{ kind: "landed", candidate }, ["publish", "say: done", "close_mailbox", "clear_tasks"]],
  ];
  for (const [happening, effects] of script)
    expect(await lead.after(happening), happening.kind).toEqual(effects);
});

describe("after a turn", () => {
  test.for([
    [
      "fails in a lane",
      turnEnd("failed", { reason: "exit 1" }),
      [
        "record: turn-ended failed",
        "say: ada has failed (exit 1)",
        "record: moved-in-place",
        "say: will run in the serial lane: its lane failed: exit 1",
      ],
    ],
    [
      "fails in the serial lane",
      turnEnd("failed", { reason: "exit 1", mode: "in_place" }),
      ["record: turn-ended failed", "say: ada has failed (exit 1)", "send_back: The turn failed: exit 1."],
    ],
    [
      "is stopped",
      turnEnd("stopped"),
      ["record: turn-ended stopped", "say: ada is stopped, and its edits are saved"],
    ],
    [
      "has mail",
      turnEnd("finished", { hasUnreadMail: true }),
      ["record: turn-ended mail", "say: ada has mail, and gets another turn"],
    ],
    [
      "tells of a limit in its packet",
      turnEnd("finished", { handoff: "usage_limit" }),
      ["rest_account", "record: turn-ended handoff", "say: ada hands off (usage_limit)"],
    ],
  ])("that %s", async ([, happening, effects]) => {
    const lead = await transcript();
    await lead.perform([{ kind: "start", task: "T-a", commit: TIP }]);
    expect(await lead.after(happening)).toEqual([...effects, "publish"]);
  });

  test("the ninth handoff in a row counts as a failure", async () => {
    const lead = await transcript();
    await lead.perform([{ kind: "start", task: "T-a", commit: TIP }]);
    const sentBack = [];
    for (let turn = 1; turn <= 9; turn++)
      sentBack.push((await lead.after(turnEnd("finished", { handoff: "context_pressure" }))).at(-2));
    expect(sentBack.filter((line) => line.startsWith("send_back"))).toEqual([
      "send_back: The task was handed off 9 times in a row.",
    ]);
  });

  test("a lane whose launch is refused moves to the serial lane, and spends no retry", async () => {
    const lead = await transcript({ tasks: [{ id: "a", parallel: true }] });
    const refusal = new Refusal({
      code: "surface_in_use",
      message: "delegation refused: it overlaps",
      next: "",
    });
    expect(await lead.after({ kind: "launch_refused", step: { task: lead.task() }, refusal })).toEqual([
      "record: moved-in-place",
      "say: will run in the serial lane: delegation refused: it overlaps",
    ]);
    expect(progressOf(lead.plan(), "T-a").isInPlace).toBe(true);
  });
});

describe("finished work", () => {
  test("with a change that was withheld is never merged, and at the cap the person hears where that is", async () => {
    const withheld = [{ path: "src/a.txt", cause: "secret", detail: "holds a GitHub token" }];
    const lead = await finished({ withheld }, { contract: { scheduling: { max_retries_per_gate: 1 } } });
    const refused = ["send_back: The work was refused: src/a.txt holds a GitHub token"];
    expect([await lead.integrate(), lead.retries(), lead.questions()]).toEqual([refused, 1, []]);
    await lead.finish();
    expect([await lead.integrate(), lead.retries(), lead.questions()]).toEqual([
      refused,
      1,
      [expect.stringContaining("still in /lane.")],
    ]);
  });

  test("is captured again, with no turn, if an amendment has since allowed what was withheld", async () => {
    const lead = await finished({ withheld: [{ path: "src/a.txt", cause: "scope", detail: "" }] });
    expect(await lead.integrate()).toEqual(["capture_again"]);
    await lead.after({
      kind: "captured_again",
      turn: lead.candidate.turn,
      captured: captured({ commit: "c2" }),
    });
    expect([await lead.integrate(), lead.retries()]).toEqual([["merge"], 0]);
  });

  test("with source that git ignores goes back once, for no retry", async () => {
    const lead = await finished({ hidden: ["src/lib/x.py"], hiddenSource: ["src/lib/x.py"] });
    expect(await lead.integrate()).toEqual([
      "record: sent-back",
      expect.stringMatching(/Git ignores .* src\/lib\/x.py/),
    ]);
    await lead.finish();
    expect([await lead.integrate(), lead.retries()]).toEqual([["merge"], 0]);
  });

  test("is not gated if its merge leaves the scope", async () => {
    const { after, candidate } = await finished();
    expect(await after({ kind: "merged", candidate: { ...candidate, files: ["stray.txt"] } })).toEqual([
      "send_back: The work was refused: files outside the surface of T-a were changed: stray.txt",
    ]);
  });
});

describe("after a gate", () => {
  const failed = {
    kind: "gate",
    task: "T-a",
    criterion: "AC-a",
    exitCode: 1,
    tail: "key 9f8e7d6c5b4a3928",
    log: "x.log",
  };

  test("that fails, the agent hears of its ignored files, and the journal of no secret", async () => {
    const { after, candidate, events, retries } = await finished({ hidden: ["src/build/x"] });
    expect(await after({ kind: "gate_ended", candidate, failed, failures: [] })).toEqual([
      expect.stringMatching(/^send_back: AC-a fails with exit 1\. Git ignores .*src\/build\/x/),
    ]);
    expect([retries(), JSON.stringify(events()).includes("9f8e7d6c5b4a3928")]).toEqual([1, false]);
  });

  test.for([
    ["a plan that 0.1 approved", {}, [false], "send_back"],
    ["such a plan, in company", {}, [true], "gate"],
    ["such a plan, then alone", {}, [true, false], "send_back"],
    ["one repeat", { retries: 1 }, [false], "gate"],
    ["one repeat, which is spent", { retries: 1 }, [false, false], "send_back"],
    ["a check with none", { retries: 1, checks: { "AC-a": { retries: 0 } } }, [false], "send_back"],
  ])("that fails under %s", async ([, policy, company, next]) => {
    const { after, candidate } = await finished({}, { policy });
    const failures = company.slice(0, -1).map((hadCompany) => ({ check: { id: "AC-a" }, hadCompany }));
    const [effect] = await after({
      kind: "gate_ended",
      candidate,
      failed,
      failures,
      hadCompany: company.at(-1),
    });
    expect(effect.split(":")[0]).toBe(next);
  });

  test.for([
    ["criteria_open", { tasks: [{ id: "a", evidence: ["asserted"] }] }, "AC-a needs a sign-off"],
    ["tree_changed_during_run", {}, "No agent can fix that."],
  ])("the refusal %s is the person's, and spends no retry", async ([code, sketch, words]) => {
    const { after, candidate, retries, questions } = await finished({}, sketch);
    await after({
      kind: "work_refused",
      work: candidate,
      refusal: new Refusal({ code, message: "No.", next: "" }),
    });
    expect([retries(), questions()]).toEqual([0, [expect.stringContaining(words)]]);
  });
});

test.for([
  ["finished", "completed", "REVIEW: clean", "clean", "merge"],
  ["finished", "completed", "REVIEW: critical: a backdoor", "critical: a backdoor", "send_back"],
  ["finished", "failed", "REVIEW: clean", "error: it wrote", "merge"],
  ["failed", "failed", "REVIEW: critical: a backdoor", "critical: a backdoor", "send_back"],
  ["stopped", "cancelled", "REVIEW: clean", undefined, "merge"],
])("after a review that %s as %s with %j", async ([status, state, text, recorded, next]) => {
  const lead = await finished();
  const step = { kind: "review", task: lead.task(), isFinal: false, commit: "c1", account: { name: "eve" } };
  const effects = await lead.after({
    kind: "review_ended",
    step,
    collected: { state, reason: "it wrote", outcome: { status, text } },
  });
  expect(effects.at(-1)).toBe(recorded && `say: review by eve: ${recorded}`);
  expect((await lead.integrate())[0].split(":")[0]).toBe(next);
});

test("a done task that the plan's branch has lost is gated again, with no turn", async () => {
  const lead = await finished();
  expect(
    await lead.after({ kind: "branches_opened", unmerged: [{ task: "T-a", run: "T-a.1", work: "c1" }] }),
  ).toEqual([
    "restore_branch",
    "start: T-a again",
    "record: turn-ended finished",
    expect.stringContaining("no longer on dwp/PLAN_001_sample_plan/main"),
    "clear_tasks",
  ]);
  expect(await lead.integrate()).toEqual(["merge"]);
});

test("at the end, a check that later work broke goes back, and any other finding parks the plan", async () => {
  const lead = await finished();
  expect(await lead.after({ kind: "all_done" })).toEqual([
    "record: REVIEW: missing: no reviewer was available",
    "say: REVIEW: missing: no reviewer was available",
    "verify",
  ]);
  const check = { task: "T-a", criterion: "AC-a", tail: "", log: "x.log" };
  const verification = {
    ok: false,
    findings: [{ message: "It fails.", next: "" }],
    reruns: [{ exitCode: 1, subjects: [{ id: "AC-a", task: "T-a" }] }],
  };
  expect(await lead.after({ kind: "verified", verification })).toEqual(["recheck"]);
  expect(await lead.after({ kind: "rechecked", verification, results: [{ ...check, exitCode: 0 }] })).toEqual(
    ["park: C5 It fails."],
  );
  expect(await lead.after({ kind: "rechecked", verification, results: [{ ...check, exitCode: 1 }] })).toEqual(
    ["send_back: Later work broke AC-a, which now fails with exit 1."],
  );
});

test("the rules wait for nothing and read no clock, and only the executor asks whether it still leads", () => {
  const src = new URL("../src/", import.meta.url);
  const filesWith = (pattern) =>
    readdirSync(src, { recursive: true }).filter(
      (file) => file.endsWith(".ts") && pattern.test(readFileSync(new URL(file, src), "utf8")),
    );
  expect(
    filesWith(/\bawait |"node:|Date\.now|process\./).filter((file) => file.startsWith("rules/")),
  ).toEqual([]);
  expect(filesWith(/assertHeld/)).toEqual(["effects/executor.ts"]);
});
