import { execFileSync } from "node:child_process";
import { renameSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { writePacket } from "@dwp/handoff";
import { completeTask, openPlan, runGate, startTask } from "@dwp/ledger";
import { rollJournal } from "@dwp/ledger/internal";
import { verifyPlan } from "@dwp/outcomes";
import { changeLead, openStore } from "@dwp/succession/internal";
import { expect, test, vi } from "vitest";
import { cloneOf, PLAN_PATH, sharedPlan } from "#kit/machines.ts";
import { approvedPlan, PLAN_NAME } from "#kit/plan.ts";
import { pullPlan, pushPlan } from "../src/index.ts";

const RECORDS = `refs/dwp/records/${PLAN_NAME}`;
const BRANCH = `dwp/${PLAN_NAME}/main`;
const JOURNAL = `${PLAN_PATH}/journal.ndjson`;
const TOKEN = `ghp_${"a1".repeat(18)}`;
const remote = "origin";
const tasks = [{ id: "a" }, { id: "b" }];

async function twoClones() {
  const here = await sharedPlan({ tasks });
  await pushPlan(here.ref, remote);
  const there = cloneOf(here.origin);
  await pullPlan(there.ref, { remote });
  return { here, there, origin: here.origin };
}

test("a task begun in one clone completes in another, with its secret left behind", async () => {
  const { repo, ref, origin } = await sharedPlan({ tasks: [{ id: "a", check: "sh src/check.sh" }] });
  repo.write({ "src/check.sh": 'echo "ok $DEPLOY"' });
  const { revision } = await startTask(ref, { task: "a" });
  repo.commit();
  await runGate({ ...ref, env: { ...process.env, DEPLOY: TOKEN } }, { task: "a", criterion: "a" });
  repo.write({ [`${PLAN_PATH}/analysis_results/a "b"\nZoë.md`]: "notes" });

  const { redacted } = await pushPlan(ref, remote);
  expect(origin.git("log", "-p", "-m", "--all")).not.toContain(TOKEN);
  expect(origin.git("for-each-ref", "--format=%(refname)").split("\n")).toEqual([
    RECORDS,
    `refs/dwp/work/${PLAN_NAME}`,
    "refs/heads/main",
  ]);

  const there = cloneOf(origin);
  await pullPlan(there.ref, { remote });
  there.repo.git("switch", "-q", BRANCH);
  expect(there.repo.read(`${PLAN_PATH}/${redacted[0]}`)).toContain("ok <redacted>");
  expect(there.repo.read(`${PLAN_PATH}/analysis_results/a "b"\nZoë.md`)).toBe("notes");
  expect(there.repo.git("for-each-ref", "--format=%(objectname)", "refs/dwp/starts")).toBe(revision);
  await completeTask(there.ref, { task: "a" });
  await pushPlan(there.ref, remote);

  const third = cloneOf(origin);
  for (const clone of [third.ref, ref]) {
    await pullPlan(clone, { remote });
    expect(await verifyPlan(clone, { complete: true })).toMatchObject({ ok: true });
  }
  expect(repo.read(`${PLAN_PATH}/${redacted[0]}`)).toContain(TOKEN);
  third.repo.write({ [`${PLAN_PATH}/${redacted[0]}`]: "ok" });
  expect((await verifyPlan(third.ref)).findings).toContainEqual(
    expect.objectContaining({ code: "log_edited" }),
  );
});

test("nothing is published without the network_access grant", async () => {
  const { ref } = await approvedPlan();
  await expect(pushPlan(ref, remote)).rejects.toMatchObject({ code: "not_granted" });
});

test("a push never replaces events that its folder lacks, and a pull never destroys unpublished ones", async () => {
  const { here, there, origin } = await twoClones();
  await startTask(here.ref, { task: "a" });
  const { commit } = await pushPlan(here.ref, remote);
  there.repo.git("switch", "-q", BRANCH);
  there.repo.write({ "src/b.txt": "ok" }).commit("mine");
  await startTask(there.ref, { task: "b" });
  const mine = there.repo.read(JOURNAL);

  await expect(pushPlan(there.ref, remote)).rejects.toMatchObject({ code: "remote_moved" });
  await expect(pullPlan(there.ref, { remote })).rejects.toMatchObject({ code: "diverged" });
  await expect(pushPlan(there.ref, remote)).rejects.toMatchObject({ code: "remote_moved" });
  expect([origin.git("rev-parse", RECORDS), there.repo.read(JOURNAL)]).toEqual([commit, mine]);

  const { keptAside } = await pullPlan(there.ref, { remote, setAside: true });
  expect(there.repo.read(`${keptAside[0]}/journal.ndjson`)).toBe(mine);
  expect(there.repo.git("log", "-1", "--format=%s", keptAside[1])).toBe("mine");
  expect([there.repo.read(JOURNAL), there.repo.has("src/b.txt")]).toEqual([here.repo.read(JOURNAL), false]);
});

test("a pull follows a roll and a deletion, and leaves local notes and newer events alone", async () => {
  const { here, there } = await twoClones();
  there.repo.write({ [`${PLAN_PATH}/NOTES.md`]: "mine" });
  await rollJournal(here.ref);
  await startTask(here.ref, { task: "a" });
  rmSync(here.repo.path(PLAN_PATH, "README.md"));
  await pushPlan(here.ref, remote);

  expect(await pullPlan(there.ref, { remote })).toMatchObject({ outcome: "pulled", keptAside: [] });
  expect(openPlan(there.ref).history.head.lastSeq).toBe(here.open().history.head.lastSeq);
  expect(["NOTES.md", "README.md"].map((file) => there.repo.has(`${PLAN_PATH}/${file}`))).toEqual([
    true,
    false,
  ]);
  await startTask(there.ref, { task: "b" });
  expect(await pullPlan(there.ref, { remote })).toMatchObject({ outcome: "ahead" });
});

test("a push says so when the checkout has commits that the plan's branch lacks", async () => {
  const { there } = await twoClones();
  const warn = vi.fn();
  await pushPlan({ ...there.ref, warn }, remote);
  there.repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "on main");
  await pushPlan({ ...there.ref, warn }, remote);
  expect(warn.mock.calls).toEqual([[expect.stringContaining(`the branch ${BRANCH}, which lacks commits`)]]);
});

test("a deposed lead's push fails though its successor has recorded nothing", async () => {
  const { here, there, origin } = await twoClones();
  // Each clone has a file store of its own, so only the remote can tell the first lead that it is deposed.
  const lead = async ({ dir }, name) => {
    await changeLead(await openStore(dir, { env: {} }), { verb: "claim" }, { name });
    return { dir, caller: { name, epoch: 1 } };
  };
  const old = await lead(here.ref, "old");
  await pushPlan(old, remote);
  await pullPlan(there.ref, { remote });
  const { commit } = await pushPlan(await lead(there.ref, "new"), remote);

  await startTask(old, { task: "a" });
  await expect(pushPlan(old, remote)).rejects.toMatchObject({ code: "remote_moved" });
  await expect(pushPlan(here.ref, remote)).rejects.toMatchObject({ code: "not_the_lead" });
  expect(origin.git("rev-parse", RECORDS)).toBe(commit);
});

test("an unreachable remote is an error, and the next push makes up for it", async () => {
  const { repo, ref, origin } = await sharedPlan();
  const first = await pushPlan(ref, remote);
  expect((await pushPlan(ref, remote)).commit).toBe(first.commit);
  await startTask(ref, { task: "a" });
  renameSync(origin.root, `${origin.root}.away`);
  await expect(pushPlan(ref, remote)).rejects.toMatchObject({ code: "remote_unreachable" });
  renameSync(`${origin.root}.away`, origin.root);
  await pushPlan(ref, remote);
  expect(origin.git("show", `${RECORDS}:plan/journal.ndjson`)).toBe(repo.read(JOURNAL).trim());
});

test.each([
  ["100644 blob", "..", "escaped"],
  ["100644 blob", ".lead", "record.json"],
  ["120000 blob", "gates", "link"],
])("a pull refuses a %s at %s/%s and writes nothing", async (kind, folder, name) => {
  const { ref, origin } = await sharedPlan();
  await pushPlan(ref, remote);
  const tree = (entries) =>
    execFileSync("git", ["mktree"], { cwd: origin.root, input: entries, encoding: "utf8" }).trim();
  const blob = origin.git("rev-parse", `${RECORDS}:publication.json`);
  const extra = `040000 tree ${tree(`${kind} ${blob}\t${name}`)}\t${folder}`;
  const files = tree(`${origin.git("ls-tree", `${RECORDS}:plan`)}\n${extra}`);
  const top = tree(`040000 tree ${files}\tplan\n100644 blob ${blob}\tpublication.json`);
  origin.git("update-ref", RECORDS, origin.git("commit-tree", "-m", "odd", top));

  const there = cloneOf(origin);
  await expect(pullPlan(there.ref, { remote })).rejects.toMatchObject({ code: "bad_publication" });
  expect([there.repo.has(JOURNAL), there.repo.has(`${PLAN_PATH}/${folder}/${name}`)]).toEqual([false, false]);
});

test("dwp plans pull finds a plan by its slug on a fresh clone", async () => {
  const { repo, origin } = await sharedPlan();
  const there = cloneOf(origin).repo;
  expect((await there.dwp(["plans", "pull"])).stderr).toContain("No plan has been published to origin");
  expect((await repo.dwp(["plans", "push", "--remote", "hub"])).stderr).toContain("only origin");
  const { last_seq } = await repo.json(["plans", "push"]);
  expect(await there.json(["plans", "pull", "--plan", "sample_plan"])).toMatchObject({
    new_events: last_seq,
  });
  expect((await there.json(["status"])).tasks).toMatchObject([{ id: "T-a", state: "ready" }]);
});

test("a clone of a remote that holds nothing but the plan is given its work, and private packets", async () => {
  const { repo, ref, origin } = await sharedPlan({ files: { "src/a.txt": "ok" } });
  const intent = { task: "T-a", reason: "capacity_low", next: ["go on"], from: { pane: "ada" } };
  const { path } = await writePacket(ref, { intent, cwd: repo.root });
  await pushPlan(ref, remote);
  origin.git("update-ref", "-d", "refs/heads/main");

  const there = cloneOf(origin);
  expect(await pullPlan(there.ref, { remote })).toMatchObject({ isCheckedOut: true });
  expect(there.repo.read("src/a.txt")).toBe("ok");
  const packet = there.repo.path(PLAN_PATH, path);
  expect([dirname(packet), packet].map((one) => statSync(one).mode & 0o777)).toEqual([0o700, 0o600]);
});

test("work by hand is published from whatever branch it is done on, also after a pull", async () => {
  const { here, there } = await twoClones();
  there.repo.write({ "src/a.txt": "ok" }).commit();
  const head = there.repo.git("rev-parse", "main");
  expect((await pushPlan(there.ref, remote)).work).toBe(head);
  await pullPlan(here.ref, { remote });
  expect([here, there].map(({ repo }) => repo.git("rev-parse", BRANCH))).toEqual([head, head]);
});

test("a damaged note of the last exchange only costs a whole one", async () => {
  const { repo, ref, origin } = await sharedPlan({ tasks });
  const note = `${PLAN_PATH}/.remote/origin.json`;
  await pushPlan(ref, remote);
  const whole = JSON.parse(repo.read(note));
  await startTask(ref, { task: "a" });
  for (const text of ['{"schema": "dwp/syn', JSON.stringify({ ...whole, stamps: null })]) {
    repo.write({ [note]: text });
    await pushPlan(ref, remote);
    expect(JSON.parse(repo.read(note)).commit).toBe(origin.git("rev-parse", RECORDS));
  }
});
