import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { approvedPlan, draftContract } from "#kit/plan.ts";
import { describePublished, PUBLISHED, publishedSchema } from "#kit/published.ts";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";

const V8 = { contract: { schema: "https://deepworkplan.com/schema/plan-contract/v8.json" } };
const FIELDS = { reason: "The service is down", needs: "A restart", class: "C3" };
const PLAN = `name: p
goal: g
generation: v8
autonomy: { stall_budget: 5 }
unattended: true
tasks:
  - { id: a, title: t, touches: a, check: grep ok a }
  - { id: b, title: t, touches: b, check: grep ok b }
`;
const block = (repo, fields = {}) =>
  repo.dwp(["ledger", "block", "--task", "T-a", "--json", JSON.stringify({ ...FIELDS, ...fields })]);

test("a blocker holds its task until it is lifted, and the evidence gathered meanwhile counts", async () => {
  const { repo } = await approvedPlan({ ...V8, tasks: [{ id: "a" }, { id: "b", after: ["a"] }] });
  await repo.dwp(["start", "a"]);
  expect(await block(repo, { resolver: "lead" })).toMatchObject({
    exitCode: 0,
    stdout: "OK: T-a blocked at seq 3 (C3, resolver lead)",
  });
  await repo
    .write({ "src/a.txt": "ok" })
    .dwp(["ledger", "gate", "--task", "a", "--criterion", "a"], { reject: true });

  const complete = () => repo.dwp(["ledger", "complete", "--task", "a"]);
  expect(await complete()).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining("an unresolved blocker holds it"),
  });
  expect((await repo.dwp(["ledger", "start", "--task", "b"])).exitCode).toBe(3);
  expect((await repo.dwp(["status"])).stdout).toMatch(
    /T-a +blocked.*The service is down.*dwp ledger unblock --task T-a/s,
  );
  expect(await repo.dwp(["verify"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("blocked: T-a (C3, resolver lead)"),
  });
  expect(await block(repo, { class: "C1", resolver: "lead" })).toMatchObject({
    exitCode: 5,
    stdout: expect.stringMatching(/^REFUSED: blocker refused: lead is refused for C1/),
  });

  expect((await repo.dwp(["ledger", "unblock", "--task", "T-a"])).stdout).toMatch(
    /^OK: T-a unblocked at seq \d+$/,
  );
  expect((await complete()).exitCode).toBe(0);
});

test("a run does the other tasks, and after the person's answer the blocked one", async () => {
  const repo = gitRepo({ "plan.yaml": PLAN });
  const agent = new Sandbox().write({
    "agent.sh": 'cat > "$(dirname "$0")/$DWP_TASK"; echo ok > "$(echo $DWP_TASK | cut -c3)"',
  });
  for (const args of [
    ["new", "plan.yaml"],
    ["approve", "--by", "Ada"],
    ["pool", "add", "bot", "--kind", "command", "--enable", "--", "sh", agent.path("agent.sh")],
  ])
    await repo.dwp(args, { reject: true });
  await block(repo);
  expect(await repo.dwp(["run", "--stay"])).toMatchObject({
    failed: true,
    stdout: expect.stringContaining("The service is down"),
  });
  expect([agent.has("T-a"), agent.has("T-b")]).toEqual([false, true]);

  const words = `Restarted. ${"Use the new port. ".repeat(40)}That is all.`;
  await repo.dwp(["answer", "T-a", words, "--by", "Ada"], { reject: true });
  expect((await repo.dwp(["run", "--stay"])).exitCode).toBe(0);
  expect(agent.read("T-a")).toContain(words);
  expect((await repo.dwp(["verify", "--complete"])).exitCode).toBe(0);
});

test("verify fails over an approved plan of a generation that it cannot read", async () => {
  const { repo } = await approvedPlan();
  const newer = draftContract({
    contract: { schema: "https://deepworkplan.com/schema/plan-contract/v9.json" },
  });
  repo.write({ ".dwp/plans/PLAN_002_newer_plan/contract.json": JSON.stringify(newer) });
  expect(await repo.dwp(["verify"])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/OK: PLAN_001.*FAIL: PLAN_002.*plan-contract\/v9/s),
  });
});

describePublished("the standard's own v8 plan", () => {
  test("verifies, projects to the same bytes, and gains only events that its schema accepts", async () => {
    const repo = gitRepo();
    const dir = ".dwp/plans/PLAN_v8_reader_fixture";
    cpSync(join(PUBLISHED, "fixtures/v8/PLAN_v8_reader_fixture"), repo.path(dir), { recursive: true });
    repo.write({ ".dwp/queue.json": "theirs", [`${dir}/PROGRESS.md`]: "# Theirs\n" });
    const theirs = repo.read(`${dir}/state.json`);
    expect((await repo.dwp(["verify"])).exitCode).toBe(0);
    rmSync(repo.path(dir, "state.json"));
    await repo.dwp(["ledger", "project"], { reject: true });
    expect(repo.read(`${dir}/state.json`)).toBe(theirs);

    await repo.dwp(["answer", "Restarted.", "--by", "Ada"], { reject: true });
    await repo.dwp(["ledger", "block", "--task", "T-ship-validator", "--json", JSON.stringify(FIELDS)], {
      reject: true,
    });
    const events = repo.read(`${dir}/journal.ndjson`).trim().split("\n");
    expect(events.flatMap((line) => publishedSchema("journal-event-v8")(JSON.parse(line)))).toEqual([]);
    expect(publishedSchema("plan-snapshot-v8")(JSON.parse(repo.read(`${dir}/state.json`)))).toEqual([]);
    expect([repo.read(".dwp/queue.json"), repo.read(`${dir}/PROGRESS.md`)]).toEqual(["theirs", "# Theirs\n"]);
  });
});
