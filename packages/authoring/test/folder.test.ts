import { cpSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { contractId } from "@dwp/contract";
import { amend, completeTask, openPlan, runGate, startTask } from "@dwp/ledger";
import { parseDocument, prettyJson } from "@dwp/wire";
import { describe, expect, test } from "vitest";
import { describePublished, PUBLISHED } from "#kit/published.ts";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";
import { approve, draftPlan, proposeApproval } from "../src/index.ts";
import { adoptPlan, planToApprove } from "../src/internal.ts";
import { planOf, task } from "./builder.ts";

const PLAN = planOf(task("a"), task("b"));

function author(repo) {
  const place = { cwd: repo.root, env: {} };
  const request = { cwd: repo.root, authority: "Robin" };
  const propose = (file) => proposeApproval({ dir: planToApprove(file, place) }, { ...request, file });
  return {
    repo,
    propose,
    draft: () => draftPlan("plan.yaml", place),
    edit: (from, to) => repo.write({ "plan.yaml": repo.read("plan.yaml").replace(from, to) }),
    plans: () => readdirSync(repo.path(".dwp/plans")).filter((name) => name.startsWith("PLAN_")),
    async approve(env = {}) {
      const proposal = await propose();
      await approve({ dir: planToApprove(undefined, place), env }, proposal, request);
      return proposal;
    },
  };
}

async function approved(repo = new Sandbox()) {
  const user = author(repo.write({ "plan.yaml": PLAN, ".dwp/config.json": "{}" }));
  const { dir } = await user.draft();
  await user.approve();
  return { ...user, dir };
}

describe("a draft", () => {
  test("with a mistake leaves nothing behind", async () => {
    const user = author(new Sandbox().write({ "plan.yaml": planOf(task("a", "after: z")) }));
    await expect(user.draft()).rejects.toMatchObject({ code: "invalid_plan_file" });
    expect(readdirSync(user.repo.root)).toEqual(["plan.yaml"]);
  });

  test("made again keeps its number, whatever its name", async () => {
    const user = author(new Sandbox().write({ "plan.yaml": PLAN }));
    await user.draft();
    user.edit("test plan", "better name");
    expect(await user.draft()).toMatchObject({ created: false, contract: { plan: "PLAN_001_better_name" } });
    expect(user.plans()).toEqual(["PLAN_001_better_name"]);
  });

  test("warns of a doubtful check in its proposal, and not again as it is approved or amended", async () => {
    const user = author(
      new Sandbox().write({
        "plan.yaml":
          "name: test plan\ngoal: g\ntasks:\n  - { id: a, title: A, touches: src/a, check: make | tail }\n",
      }),
    );
    const { dir } = await user.draft();
    const heard = [];
    for (const kind of ["approval", "amendment"]) {
      const proposal = await user.propose();
      expect(proposal).toMatchObject({ kind, warnings: [expect.stringContaining("tail")] });
      await approve({ dir, env: {}, warn: (line) => heard.push(line) }, proposal, { authority: "Robin" });
      user.edit("goal: g", "goal: later");
    }
    expect(heard).toEqual([]);
  });

  test("is approved as the file then stands, in the approver's name", async () => {
    const user = author(new Sandbox().write({ "plan.yaml": PLAN }));
    const { dir } = await user.draft();
    user.edit("goal: g", "goal: later");
    await user.approve();
    expect(openPlan({ dir }).contract).toMatchObject({
      outcome: { statement: "later" },
      authorization: { authority: "Robin" },
    });
    expect(user.repo.read(join(dir, "README.md"))).toContain("later");
  });

  test.each([["journal.ndjson"], ["journal.ndjson", "contract.json"]])(
    "whose approval was interrupted resumes with the same contract (%s %s)",
    async (...unwritten) => {
      const { dir, repo } = await approved();
      const id = openPlan({ dir }).contractId;
      cpSync(join(dir, "contract.json"), join(dir, "contract.draft.json"));
      for (const name of unwritten) rmSync(join(dir, name));
      const request = { cwd: repo.root, authority: "Sam" };
      await approve({ dir }, await proposeApproval({ dir }, request), request);
      expect(openPlan({ dir }).records.approvals).toMatchObject([{ contractId: id }]);
    },
  );
});

describe("after approval", () => {
  test("a BOM, CRLF, comments and another layout amend nothing", async () => {
    const user = await approved();
    const journal = user.repo.read(join(user.dir, "journal.ndjson"));
    user.repo.write({
      "plan.yaml": `\ufeff# mine\n${PLAN.replace("[src/a.js]", "src/a.js")}`.replaceAll("\n", "\r\n"),
    });
    expect(await user.approve()).toMatchObject({ kind: "unchanged" });
    expect(user.repo.read(join(user.dir, "journal.ndjson"))).toBe(journal);
  });

  test("a new title keeps a task done; a new check reopens it, and says so first", async () => {
    const user = await approved(gitRepo({ "src/a.js": "ok" }));
    const ref = { dir: user.dir };
    await startTask(ref, { task: "T-a" });
    await runGate(ref, { task: "T-a", criterion: "AC-a" });
    await completeTask(ref, { task: "T-a" });
    user.edit("title: t", "title: better");
    expect(await user.approve()).toMatchObject({ kind: "amendment", invalidated: [], reopened: [] });
    user.edit("grep ok", "grep -w ok");
    expect(await user.approve()).toMatchObject({ invalidated: ["AC-a"], reopened: ["T-a"] });
    expect(openPlan(ref).contract.revision).toBe(3);
  });

  test("notes in the README survive an amendment, and a refused one leaves the README alone", async () => {
    const user = await approved();
    const readme = join(user.dir, "README.md");
    user.repo.write({ [readme]: `${user.repo.read(readme)}\nMy notes\n` });
    user.edit("goal: g", "goal: second");
    const stale = await user.propose();
    user.edit("goal: second", "goal: third");
    await user.approve();
    user.edit("goal: third", "goal: fourth");
    await user.approve();
    await expect(approve({ dir: user.dir }, stale, { authority: "Robin" })).rejects.toMatchObject({
      code: "wrong_revision",
    });
    expect(user.repo.read(readme)).toMatch(/fourth.*My notes/s);
  });

  test("a file with another name makes a new plan, and never amends the old one", async () => {
    const user = await approved();
    await expect(user.draft()).rejects.toMatchObject({ code: "already_approved" });
    user.edit("test plan", "test plan 二");
    await expect(user.propose()).rejects.toMatchObject({ code: "plan_name_mismatch" });
    await user.draft();
    expect(await user.approve()).toMatchObject({
      kind: "approval",
      contract: { plan: "PLAN_002_test_plan" },
    });
  });

  test("the file cannot silently undo an amendment that was made without it", async () => {
    const { dir, repo, propose } = await approved();
    const revised = { ...openPlan({ dir }).contract, invariants: [{ id: "INV-x", statement: "x" }] };
    await amend({ dir }, { draft: parseDocument(prettyJson(revised), "r2"), authority: "Sam", reason: "r" });
    await expect(propose()).rejects.toMatchObject({ code: "plan_file_behind" });
    await expect(adoptPlan({ dir }, { cwd: repo.root })).rejects.toMatchObject({ code: "file_exists" });
    await adoptPlan({ dir }, { cwd: repo.root, overwrite: true });
    expect(await propose()).toMatchObject({ kind: "unchanged", file: repo.path("plan.yaml") });
  });

  test("a file that moved is linked again by naming it", async () => {
    const { dir, repo, propose } = await approved();
    renameSync(repo.path("plan.yaml"), repo.path("moved.yaml"));
    await expect(propose()).rejects.toMatchObject({ code: "no_plan_file" });
    const request = { cwd: repo.root, authority: "Robin", file: "moved.yaml" };
    await approve({ dir }, await proposeApproval({ dir }, request), request);
    expect(await propose()).toMatchObject({ kind: "unchanged" });
  });

  test("a task can be marked parallel before any addon is enabled", async () => {
    const user = await approved();
    user.edit("tasks:", "parallel: true\ntasks:");
    expect(await user.propose()).toMatchObject({ kind: "amendment", warnings: [] });
  });

  test("a delegate cannot approve", async () => {
    const user = await approved();
    user.edit("goal: g", "goal: mine");
    await expect(user.approve({ DWP_DEPTH: "1" })).rejects.toMatchObject({ code: "depth_exceeded" });
    expect(user.repo.read(join(user.dir, "README.md"))).not.toContain("mine");
  });
});

describe("adopt", () => {
  /** An approved plan with no gate grant, and these runs as the reference records them. */
  async function withRuns(check, runs) {
    const text = `${planOf(`{id: a, title: t, touches: x, check: '${check}'}`)}deny: [gate_command_exec]`;
    const user = author(new Sandbox().write({ "plan.yaml": text }));
    const { dir } = await user.draft();
    const { contract } = await user.approve();
    const journal = join(dir, "journal.ndjson");
    const { schema, ts, plan } = JSON.parse(user.repo.read(journal));
    const envelope = {
      schema,
      ts,
      plan,
      contract_id: contractId(contract),
      actor: { kind: "helper", identity: "dwp-ledger/7.0" },
    };
    const gate = {
      type: "gate_run",
      task: "T-a",
      criterion: "AC-a",
      cwd: "/",
      timeout_seconds: 600,
      trust: "observed",
      evidence_path: "log",
    };
    const lines = runs.map(
      ([command, exit_code], at) =>
        `${JSON.stringify({ ...envelope, ...gate, seq: at + 2, command, exit_code })}\n`,
    );
    user.repo.write({ [journal]: user.repo.read(journal) + lines.join("") });
    return { ...user, dir, adopt: () => adoptPlan({ dir }, { cwd: user.repo.root, out: "adopted.yaml" }) };
  }

  test("proposes the command that last passed and the grant that it used, as one amendment", async () => {
    const user = await withRuns("npm test", [
      ["node one.js", 0],
      ["node two.js", 0],
      ["node typo.js", 1],
    ]);
    const { changes } = await user.adopt();
    expect(changes).toContainEqual({
      subject: "T-a",
      label: "AC-a",
      before: "npm test",
      after: "node two.js",
    });
    expect(openPlan(user).contract.revision).toBe(1);
    expect((await user.approve()).changes).toEqual(changes);
    expect(openPlan(user).contract.permissions.granted).toContain("gate_command_exec");
    expect(await user.propose()).toMatchObject({ kind: "unchanged" });
  });

  test("keeps a check that was run as an array of the same words", async () => {
    const user = await withRuns('grep "a b" x', [["grep a b x", 0]]);
    expect((await user.adopt()).changes.map(({ label }) => label)).toEqual(["grants"]);
  });
});

describePublished("adopting a plan that the reference made", () => {
  test.each([
    "a-v7-happy-path/PLAN_001_slug_tool",
    "b-v6-plan/PLAN_002_unit_converter",
    "c-amended/PLAN_003_basket_total",
    "d-unicode-numbers/PLAN_004_cafe_menu",
  ])("%s needs no amendment, and a later edit voids no evidence", async (source) => {
    const user = author(new Sandbox());
    const dir = user.repo.path(".dwp/plans", basename(source));
    cpSync(join(PUBLISHED, "plans", source), dir, { recursive: true });
    const readme = user.repo.read(join(dir, "README.md"));
    expect(await adoptPlan({ dir }, { cwd: user.repo.root, out: "plan.yaml" })).toMatchObject({
      kind: "unchanged",
    });
    user.edit("tasks:", "outputs: [junit.xml]\ntasks:");
    expect(await user.approve()).toMatchObject({ changes: [{ label: "outputs" }], invalidated: [] });
    expect(user.repo.read(join(dir, "README.md"))).toBe(readme);
  });
});
