import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { hostname } from "node:os";
import { setImmediate as turn } from "node:timers/promises";
import { sha256 } from "@dwp/wire";
import { expect, onTestFinished, test, vi } from "vitest";
import { Sandbox, until } from "#kit/sandbox.ts";
import { type LockOptions, listDir, withPlanLock } from "../src/index.ts";
import { takeOver } from "../src/lock/folder.ts";
import { newOwner, readOwner } from "../src/lock/owner.ts";
import { child } from "./child.ts";

const OWNER = ".ledger.lock/owner.json";
const deadPid = () => spawnSync("true").pid;
const owner = (fields: object = {}) =>
  JSON.stringify({
    epoch_ts: Date.now() / 1000,
    host: hostname(),
    identity: "dwp-ledger/6.0 pid:7",
    pid: process.ppid,
    ts: "then",
    ...fields,
  });
const heldBy = (fields: object = {}) => new Sandbox().write({ [OWNER]: owner(fields) });

async function recoveries(box: Sandbox, options: LockOptions = {}) {
  const messages: string[] = [];
  await withPlanLock(
    box.root,
    { waitSeconds: 0, ...options, onRecovered: (message) => messages.push(message) },
    (lock) => lock.assertHeld(),
  );
  expect(listDir(box.root)).toEqual([]);
  return messages;
}

test("the owner file has the standard's keys, sorted, and goes even if the body throws", async () => {
  const box = new Sandbox();
  const failing = withPlanLock(box.root, {}, () => {
    const written = JSON.parse(box.read(OWNER));
    expect(written).toMatchObject({
      host: hostname(),
      pid: process.pid,
      epoch_ts: expect.any(Number),
      identity: expect.any(String),
      ts: expect.any(String),
    });
    expect(Object.keys(written)).toEqual(Object.keys(written).sort());
    throw new Error("from the body");
  });
  await expect(failing).rejects.toThrow("from the body");
  expect(await recoveries(box)).toEqual([]);
});

test.each([
  ["a live holder", {}],
  ["a live holder of any age", { epoch_ts: 1 }],
  ["a pid on another host", { host: "elsewhere", pid: deadPid() }],
  ["a pid in another namespace", { pid_namespace: "pid:[1]", pid: deadPid() }],
])("%s is named and replaced only by force", async (_, fields) => {
  const box = heldBy(fields);
  await expect(recoveries(box)).rejects.toMatchObject({
    code: "lock_held",
    message: expect.stringContaining(
      "another writer holds the plan lock: dwp-ledger/6.0 pid:7 (started then)",
    ),
  });
  expect(await recoveries(box, { force: true })).toEqual([expect.stringContaining("by force")]);
});

test.each([
  ["a dead holder", { pid: deadPid() }],
  ["a holder whose pid was reused", { start_mark: "earlier" }],
  ["a silent holder on another host", { host: "elsewhere", epoch_ts: Date.now() / 1000 - 901 }],
])("%s is replaced at once", async (_, fields) => {
  expect(await recoveries(heldBy(fields))).toEqual([expect.stringContaining("which is gone")]);
});

test("an empty folder and a garbage owner are recovered from and reported", async () => {
  const empty = new Sandbox();
  mkdirSync(empty.path(".ledger.lock"));
  const others = [{ [OWNER]: "\0{" }, { [OWNER]: "null" }].map((files) => new Sandbox().write(files));
  for (const messages of await Promise.all([empty, ...others].map((box) => recoveries(box)))) {
    expect(messages).toEqual([expect.stringContaining("recovered a stale lock")]);
  }
});

test("the reference between its two steps keeps its lock", async () => {
  const box = new Sandbox();
  mkdirSync(box.path(".ledger.lock"));
  const attempt = recoveries(box);
  box.write({ [OWNER]: owner() });
  await expect(attempt).rejects.toMatchObject({ code: "lock_held" });
});

test("of two breakers that saw one dead holder, one wins", () => {
  const box = heldBy({ pid: deadPid() });
  const seen = readOwner(box.path(OWNER));
  expect([newOwner(), newOwner()].map((me) => takeOver(box.path(".ledger.lock"), seen, me))).toEqual([
    true,
    false,
  ]);
});

test("a breaker in mid-step is waited for, and succeeded if it died", async () => {
  const box = heldBy({ pid: deadPid() });
  const seen = readOwner(box.path(OWNER));
  const claim = `.ledger.lock/successor-${sha256(seen.text)}`;
  expect(takeOver(box.write({ [claim]: owner() }).path(".ledger.lock"), seen, newOwner())).toBe(false);
  expect(await recoveries(box.write({ [claim]: owner({ pid: deadPid() }) }))).toHaveLength(1);
});

test("a holder that lost the lock learns it, and leaves the new holder's alone", async () => {
  const box = new Sandbox();
  const usurper = owner();
  const losing = withPlanLock(box.root, {}, (lock) => {
    box.write({ [OWNER]: usurper });
    lock.assertHeld();
  });
  await expect(losing).rejects.toMatchObject({ code: "lock_lost" });
  expect(box.read(OWNER)).toBe(usurper);
});

test("epoch_ts stays fresh, in a waiting body and in a busy one, and no timer is left", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const box = new Sandbox();
  const age = () => Date.now() / 1000 - JSON.parse(box.read(OWNER)).epoch_ts;
  await withPlanLock(box.root, {}, (lock) => {
    vi.advanceTimersByTime(1_000_000);
    expect(age()).toBeLessThan(20);
    vi.setSystemTime(Date.now() + 1_000_000);
    lock.assertHeld();
    expect(age()).toBe(0);
  });
  expect(vi.getTimerCount()).toBe(0);
});

test("callers in one process take turns", async () => {
  const box = new Sandbox();
  let count = 0;
  const increment = async () => {
    const before = count;
    await turn();
    count = before + 1;
  };
  await Promise.all(Array.from({ length: 30 }, () => withPlanLock(box.root, {}, increment)));
  expect(count).toBe(30);
});

test("16 processes that queue behind a killed holder are all served, one at a time, and one of them recovers", async () => {
  const box = new Sandbox().write({ count: "0" });
  const holder = child(
    `await io.withPlanLock(".", {}, () => new Promise(() => setInterval(() => {}, 1000)))`,
    box.root,
  );
  await until(() => box.has(OWNER));
  const script = `io.writeAtomic("ready/" + process.pid, "");
    for (let n = 0; n < 15; n++) await io.withPlanLock(".", { waitSeconds: 90, onRecovered: console.log }, async () => {
      const count = Number(fs.readFileSync("count", "utf8"));
      await new Promise(setImmediate);
      fs.writeFileSync("count", String(count + 1));
    })`;
  const writers = Array.from({ length: 16 }, () => child(script, box.root));
  await until(() => listDir(box.path("ready")).length === 16);
  holder.kill("SIGKILL");
  const results = await Promise.all(writers);
  expect(results.map(({ stderr }) => stderr).join("")).toBe("");
  expect(results.filter(({ stdout }) => stdout !== "")).toHaveLength(1);
  expect([box.read("count"), listDir(box.root)]).toEqual(["240", ["count", "ready"]]);
});

test("a field of the owner that makes no sense neither frees a live lock nor holds a stale one", async () => {
  await expect(recoveries(heldBy({ start_mark: 7, identity: null }))).rejects.toMatchObject({
    code: "lock_held",
    message: expect.stringContaining("an unknown writer"),
  });
  for (const pid of ["7", null])
    expect(await recoveries(heldBy({ pid, epoch_ts: 1 }))).toEqual([
      expect.stringContaining("which is gone"),
    ]);
});
