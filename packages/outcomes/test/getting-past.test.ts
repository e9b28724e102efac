/* Each test tries one way to get a task called done that is not. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { appendRaw, completeTask, runGate, signOff, startTask } from "@dwp/ledger";
import { agentStarted, handoffAccepted, repairJournal, transact } from "@dwp/ledger/internal";
import { describe, expect, test } from "vitest";
import { approvedPlan, draftContract } from "#kit/plan.ts";
import { Sandbox } from "#kit/sandbox.ts";
import { startedPlan } from "./steps.ts";

const refusal = (code: string, words = "") => ({ code, message: expect.stringContaining(words) });
const OK = { "src/a.txt": "ok\n" };
const record = ({ ref }, draft) => transact(ref, {}, ({ append }) => append(draft));

async function passed(sketch = {}, work = {}) {
  const plan = await startedPlan(sketch);
  plan.repo.write({ ...OK, ...work });
  expect((await plan.gate()).exitCode).toBe(0);
  return plan;
}

test("a file that the check creates is not held against an agent, and one that the agent wrote is", async () => {
  const plan = await passed(
    { tasks: [{ id: "a", check: "touch made.log && grep ok src/a.txt" }] },
    { stray: "" },
  );
  await record(plan, agentStarted.draft({ task: "T-a" }));
  await expect(plan.complete()).rejects.toMatchObject({ message: expect.stringMatching(/attempt: stray$/) });
  rmSync(plan.repo.path("stray"));
  await plan.finish();
  expect(await plan.notes()).toContain("made.log");
});

describe("the check", () => {
  test.each(["grep ok src/a.txt || true", "grep -v ok src/a.txt", [["grep", "ok", "README.md"]]])(
    "%j is not the declared check, and does not run",
    async (command) => {
      const plan = await startedPlan();
      const gate = runGate(plan.ref, { task: "a", criterion: "a", command });
      await expect(gate).rejects.toMatchObject({ code: "not_the_declared_check" });
      expect(plan.events()).toHaveLength(2);
    },
  );

  test("no check runs without the grant", async () => {
    const plan = await startedPlan({ contract: { permissions: { granted: [], not_granted: [] } } });
    await expect(plan.gate()).rejects.toMatchObject({ code: "not_granted" });
  });

  test("a sign-off cannot stand in for a check", async () => {
    const { ref } = await startedPlan();
    const signing = signOff(ref, { criterion: "AC-a", authority: "me", evidencePath: "README.md" });
    await expect(signing).rejects.toMatchObject({ code: "signoff_not_accepted" });
  });

  test("a task with no check never completes", async () => {
    const [task] = draftContract().tasks;
    const bare = { ...task, id: "T-bare", touched_surface: ["src/b.txt"], gate_intent: [] };
    const { ref } = await approvedPlan({ contract: { tasks: [task, bare] } });
    await startTask(ref, { task: "bare" });
    await expect(completeTask(ref, { task: "bare" })).rejects.toMatchObject({ code: "no_check" });
  });

  test("a contract that nobody approved completes nothing", async () => {
    const plan = await passed();
    plan.edit(join(plan.dir, "contract.json"), (text) =>
      text.replace(/ "contract_id": "\w+",/, "").replace('"src/"', '"."'),
    );
    await expect(plan.complete()).rejects.toMatchObject({ code: "not_approved" });
  });
});

describe("the policy's settings for a check", () => {
  const quiet = {
    tasks: [{ id: "a", check: "sh check.sh" }],
    files: { "check.sh": "grep -qs ok src/a.txt" },
  };

  test("silence passes only once the check has been seen to fail", async () => {
    const plan = await startedPlan(quiet);
    plan.repo.write(OK);
    expect((await plan.gate()).exitCode).toBe(125);
    expect((await plan.gate()).exitCode).toBe(125);
    await expect(plan.complete()).rejects.toMatchObject({ code: "criteria_open" });
    plan.repo.write({ "src/a.txt": "no" });
    await plan.gate();
    await plan.finish();
  });

  test("silent lets it pass, and it is shown as unproven", async () => {
    const plan = await passed({ ...quiet, policy: { checks: { "AC-a": { silent: true } } } });
    expect(await plan.notes()).toContain("AC-a is unproven");
  });

  test("a failure in one folder does not prove the same command in another", async () => {
    const plan = await startedPlan({
      tasks: [
        { id: "a", check: "sh check.sh" },
        { id: "b", check: "sh check.sh" },
      ],
      files: { "api/check.sh": "exit 1", "web/check.sh": "" },
      policy: { quiet: true, checks: { "AC-a": { cwd: "api" }, "AC-b": { cwd: "web" } } },
    });
    await plan.start("b");
    expect([(await plan.gate("a")).exitCode, (await plan.gate("b")).exitCode]).toEqual([1, 125]);
  });

  test("expect fails a pass that lacks it", async () => {
    const plan = await passed({ policy: { checks: { "AC-a": { expect: "^ok$" } } } });
    plan.repo.write({ "src/a.txt": "not ok\n" });
    expect((await plan.gate()).exitCode).toBe(125);
  });

  test("a caller cannot lengthen the timeout", async () => {
    const { ref } = await startedPlan({
      tasks: [{ id: "a", check: "sleep 600" }],
      policy: { checks: { "AC-a": { timeout: 0.1 } } },
    });
    expect((await runGate(ref, { task: "a", criterion: "a", timeoutSeconds: 900 })).exitCode).toBe(124);
  });

  test("an invariant's check cannot be talked round", async () => {
    const plan = await passed(
      {
        contract: { invariants: [{ id: "INV-tidy", statement: "No junk." }] },
        policy: { invariants: { "INV-tidy": { check: "test ! -e src/junk" } } },
      },
      { "src/junk": "" },
    );
    await appendRaw(plan.ref, {
      type: "observation",
      payload: { statement: "INV-tidy: pass", trust: "asserted" },
    });
    await expect(plan.complete()).rejects.toMatchObject(refusal("invariant_not_verified", "INV-tidy failed"));
    rmSync(plan.repo.path("src/junk"));
    await plan.finish();
  });
});

describe("the tree", () => {
  test("hiding an edit from git status does not hide it from complete", async () => {
    const plan = await passed({ files: { "src/lib.txt": "old" } });
    plan.repo.git("update-index", "--assume-unchanged", "src/lib.txt");
    plan.repo.write({ "src/lib.txt": "new" });
    await expect(plan.complete()).rejects.toMatchObject(refusal("tree_changed", "src/lib.txt"));
  });

  test("a check that rewrites a report is refused, with `outputs` as the way out", async () => {
    const sketch = { tasks: [{ id: "a", check: "echo $$ | tee junit.xml" }], files: { "junit.xml": "" } };
    await expect((await passed(sketch)).complete()).rejects.toMatchObject({
      ...refusal("tree_changed_during_run", "junit.xml"),
      next: expect.stringContaining("outputs"),
    });
    await (await passed({ ...sketch, policy: { outputs: ["junit.xml"] } })).complete();
  });

  test("outside git, the touched surface is the tree", async () => {
    const plan = await startedPlan({}, new Sandbox().write(OK));
    await plan.gate();
    plan.repo.write({ "src/a.txt": "no" });
    await expect(plan.complete()).rejects.toMatchObject(refusal("tree_changed", "src/a.txt"));
  });

  test("a pass from before a handoff, or a restart, does not count", async () => {
    const plan = await passed();
    await record(plan, handoffAccepted.draft({ task: "T-a", packet: "packet.json" }));
    await expect(plan.complete()).rejects.toMatchObject({ code: "criteria_open" });
    expect((await plan.gate()).reused).toBe(false);
    await plan.start("a", true);
    await expect(plan.complete()).rejects.toMatchObject({ code: "criteria_open" });
  });
});

describe("scope", () => {
  const guarded = {
    policy: { protect: ["test/**", ".env"] },
    files: { "test/a.sh": "strict", ".gitignore": ".dwp\n.env\n", ".env": "MODE=strict" },
  };

  test.each([
    ["an edit", "test/a.sh", (repo) => repo.write({ "test/a.sh": "lax" })],
    ["a committed edit", "test/a.sh", (repo) => repo.write({ "test/a.sh": "lax" }).commit()],
    ["a move", "test/a.sh", (repo) => repo.git("mv", "test/a.sh", "a.sh")],
    ["a new hidden file", "test/.skip", (repo) => repo.write({ "test/.skip": "" })],
    ["an edit of an ignored file", ".env", (repo) => repo.write({ ".env": "MODE=lax" })],
  ])("%s under `protect` is refused, even after a restart", async (_, path, change) => {
    const plan = await startedPlan(guarded);
    change(plan.repo);
    await plan.start("a", true);
    await expect(plan.finish()).rejects.toMatchObject(refusal("protected_path_changed", path));
  });

  test("a protected file that is put back no longer stands in the way", async () => {
    const plan = await passed(guarded, { "test/a.sh": "lax", ".env": "" });
    plan.repo.write(guarded.files);
    await plan.finish();
  });

  test("leaving allowed_paths is a warning for a person, and a refusal for an agent of dwp's", async () => {
    const byHand = await passed({}, { "stray.txt": "" });
    await byHand.complete();
    expect(await byHand.notes()).toContain("outside allowed_paths: stray.txt");

    const byAgent = await startedPlan();
    await record(byAgent, agentStarted.draft({ task: "T-a" }));
    byAgent.repo.write({ "stray.txt": "" });
    await byAgent.start("a", true);
    await expect(byAgent.finish()).rejects.toMatchObject(refusal("out_of_scope", "stray.txt"));
  });
});

describe("tampering", () => {
  /** The tree of the pass is back, so only the failing run stands in the way. */
  async function passedThenFailed() {
    const plan = await passed();
    plan.repo.write({ "src/a.txt": "no" });
    await plan.gate();
    plan.repo.write(OK);
    return plan;
  }
  const last = (change: (line: string) => string) => (lines: string[]) =>
    lines.with(-1, change(lines.at(-1)));
  const toPass = (line: string) => line.replace('"exit_code":1', '"exit_code":0');

  test.each([
    ["edited into a pass", last(toPass)],
    ["edited and stripped of its seal", last((line) => toPass(line).replace(/"note":"[^"]*",/, ""))],
    ["given to another task", last((line) => line.replace('"task":"T-a"', '"task":"T-b"'))],
    ["cut off", (lines) => lines.slice(0, -1)],
    ["followed by a copy of the pass", (lines) => [...lines, lines[2]]],
    ["followed by a renumbered copy", (lines) => [...lines, lines[2].replace('"seq":3', '"seq":5')]],
  ])("a failing run that is %s does not complete the task, repaired or not", async (_, change) => {
    const plan = await passedThenFailed();
    plan.editLines(change);
    await expect(plan.complete()).rejects.toMatchObject({ kind: "denied" });
    await repairJournal(plan.ref);
    await expect(plan.complete()).rejects.toMatchObject({ kind: "denied" });
    expect((await plan.gate()).reused).toBe(false);
    await plan.complete();
  });

  test("an edited log is refused", async () => {
    const plan = await passed();
    plan.edit(join(plan.dir, plan.events()[2].evidence_path), (text) => text.replace("ok\n", "all ok\n"));
    await expect(plan.complete()).rejects.toMatchObject({ code: "evidence_edited" });
  });

  test("editing away the sign of an agent does not lift its scope", async () => {
    const plan = await passed({}, { "stray.txt": "" });
    await record(plan, agentStarted.draft({ task: "T-a" }));
    plan.editLines(last((line) => line.replace("agent-started", "agent-stopped")));
    await expect(plan.complete()).rejects.toMatchObject({ code: "journal_edited" });
  });

  test("a hand-written completion counts for nothing", async () => {
    const plan = await startedPlan();
    const { fingerprint: _, task: __, ...envelope } = plan.events()[1];
    const statement = 'dwp/1 done {"attempt":2,"evidence":{"AC-a":null},"task":"T-a"}';
    const forged = { ...envelope, seq: 3, type: "observation", trust: "asserted", statement };
    plan.editLines((lines) => [...lines, JSON.stringify(forged)]);
    expect(await plan.findings({ complete: true })).toEqual(["journal_edited", "not_complete"]);
  });
});
