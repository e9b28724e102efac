import { openStore } from "@dwp/succession/internal";
import { expect, onTestFinished, test } from "vitest";
import { scratchDir } from "#kit/sandbox.ts";
import { withSharedLeases } from "../src/host/shared-leases.ts";
import { withWorkers } from "../src/lead/workers.ts";
import { OFFER_SCHEMA } from "../src/worker/protocol.ts";

const codex = { name: "cod", kind: "codex" };
const claude = { name: "cla", kind: "claude" };
const pool = { accounts: [codex, claude] };
const capacity = {
  ...{ account: "cla", verdict: "ok", headroom_pct: 80, binding_window: null, resets_at: null, source: null },
  ...{ capped: false, thresholds: { low: 25, critical: 10 }, reason: null },
};
const room = { capacity, leases: 0 };

/** A machine that knows of no lease but its own, and lists the tasks that it was given. */
function machine(capacity = room.capacity) {
  const given = [];
  const survey = async () => pool.accounts.map((account) => ({ account, leases: 0, capacity }));
  const lease = async (_account, task) => given.push(task) && (async () => {});
  return { given, survey, lease };
}

async function leadWithWorker(here, offer) {
  const store = await openStore(scratchDir(), { env: {} });
  const presence = await store.enter("box", "worker", { schema: OFFER_SCHEMA, instance: "1", ...offer });
  onTestFinished(presence.release);
  return {
    presence,
    host: withWorkers(here, { store, publish: async () => {}, leadership: { caller: { name: "lead" } } }),
  };
}

test("an account that allows one writer is leased to one machine at a time", async () => {
  const store = await openStore(scratchDir(), { env: {} });
  const [one, two] = ["one", "two"].map((name) => withSharedLeases(machine(), store, name));
  const held = [
    await one.lease(codex, "T-a"),
    await one.lease(claude, "T-b"),
    await two.lease(claude, "T-c"),
  ];
  expect(held).not.toContain(undefined);
  expect(await two.lease(codex, "T-d")).toBeUndefined();
  expect((await two.survey(pool)).map(({ heldBy }) => heldBy)).toEqual(["one", undefined]);
  await Promise.all(held.map((release) => release()));
  await (await two.lease(codex, "T-d"))();
  expect(await store.leases()).toEqual([]);
});

test("an account works on the worker that offers it, within its lanes, and at home once that has gone", async () => {
  const here = machine();
  const { host, presence } = await leadWithWorker(here, {
    lanes: 1,
    accounts: { cla: room, stranger: room },
  });
  expect((await host.survey(pool)).map(({ account }) => account.name)).toEqual(["cod", "cla"]);
  await host.lease(claude, "T-a", "lane");
  expect(await host.lease(claude, "T-b", "lane")).toBeUndefined();
  expect((await host.survey(pool))[1].heldBy).toBe("box, whose lanes are full");
  await (await host.lease(claude, "T-c", "in_place"))();
  await presence.release();
  await (await host.lease(claude, "T-b", "lane"))();
  expect(here.given).toEqual(["T-c", "T-b"]);
});

test("an account that hit its limit on one machine has no room on another", async () => {
  const resting = machine({ verdict: "critical", source: "limit" });
  const { host } = await leadWithWorker(resting, { lanes: 4, accounts: { cla: room } });
  expect((await host.survey(pool))[1].capacity.verdict).toBe("critical");
});

test("an account that turns out to be logged in only on a worker works there, even in place", async () => {
  const here = { ...machine(), execute: async () => ({ status: "unavailable", reason: "logged out" }) };
  const { host, presence } = await leadWithWorker(here, { lanes: 4, accounts: { cla: room } });
  expect(await host.execute({}, { task: "T-a" }, claude, {})).toMatchObject({ status: "stopped" });
  expect((await host.survey(pool))[1].unavailable).toBeUndefined();
  expect(await host.lease(claude, "T-a", "in_place")).toBeDefined();
  expect(here.given).toEqual([]);
  await presence.release();
  expect((await host.survey(pool))[1].unavailable).toBe("logged out");
});
