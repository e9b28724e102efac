import { withPlanLock } from "@dwp/io";
import { expect, onTestFinished, test, vi } from "vitest";
import { gitRepo, until } from "#kit/sandbox.ts";
import { assertMayAct, readLead } from "../src/index.ts";
import { acquireLead, changeLead, openStore, standBy } from "../src/internal.ts";
import { apart, codeOf, memberProcesses, planIn } from "./fixtures.ts";

const HOUR = 3600;

/** What every store must do. */
export function storeSuite(baseUrl: () => string) {
  const start = memberProcesses();

  async function setUp() {
    const url = apart(baseUrl());
    // An addon's store knows a repository by its first commit.
    const plan = planIn(url.startsWith("logfile") ? gitRepo() : undefined);
    const store = await openStore(plan, { url, env: {}, ttlSeconds: HOUR });
    const closing = <T extends { close(): Promise<void> } | undefined>(lead: T) => {
      onTestFinished(() => lead?.close());
      return lead;
    };
    const lead = async (name: string) => closing(await acquireLead(store, { name }));
    const standby = async (name: string) => {
      const stop = new AbortController();
      const onJoined = vi.fn();
      const outcome = standBy(store, { name, signal: stop.signal, onJoined });
      onTestFinished(async () => {
        stop.abort();
        await (await outcome)?.close();
      });
      await until(() => onJoined.mock.calls.length);
      return { outcome, stop };
    };
    return { plan, url, store, lead, standby, mayAct: (caller) => codeOf(assertMayAct(plan, caller, {})) };
  }

  test("only the lead may act, and only at the current epoch", async () => {
    const { store, mayAct } = await setUp();
    expect(await mayAct({})).toBe("allowed");
    await changeLead(store, { verb: "claim" }, { name: "w1:p1" });
    expect(await mayAct({ name: "local:w1:p1" })).toBe("allowed");
    expect(await mayAct({ name: "w1:p1", epoch: 1 })).toBe("allowed");
    expect(await mayAct({ name: "box:w1:p1" })).toBe("not_the_lead");
    expect(await mayAct({})).toBe("not_the_lead");

    await changeLead(store, { verb: "release" }, { name: "w1:p1" });
    expect(await mayAct({})).toBe("allowed");
    expect(await mayAct({ name: "w1:p1", epoch: 1 })).toBe("not_the_lead");
  });

  test("of 8 processes that race for a takeover, one wins", async () => {
    const { plan, url, store } = await setUp();
    const names = [..."abcdefgh"];
    await changeLead(store, { verb: "claim", succession: names }, { name: "old" });
    const racers = names.map((name) => start("race", plan, name, url));
    await Promise.all(racers.map((racer) => racer.says("ready")));
    for (const racer of racers) racer.tell("go");
    const results = await Promise.all(racers.map((racer) => until(() => racer.lines()[1])));

    expect(results.toSorted()).toEqual(["allowed", ...Array(7).fill("epoch_moved")]);
    expect(await store.record()).toMatchObject({ lead: names[results.indexOf("allowed")], epoch: 2 });
  });

  test("a racer that set out before the winner led does not depose it", async () => {
    const { store } = await setUp();
    const takeOver = (name, sinceMs) =>
      codeOf(changeLead(store, { verb: "takeover", reason: "old is dead" }, { name, sinceMs }));
    await changeLead(store, { verb: "claim" }, { name: "old" });
    const start = Date.now();
    await until(() => Date.now() > start);
    expect([await takeOver("a", start), await takeOver("b", start)]).toEqual(["allowed", "epoch_moved"]);
    expect(await takeOver("b", Date.now())).toBe("allowed");
  });

  test("a live lead keeps out a second lead, a namesake and a takeover with a reason", async () => {
    const { plan, store, lead } = await setUp();
    await (await lead("ada")).refresh({ succession: ["bo"] });
    expect(await codeOf(lead("cy"))).toBe("lead_alive");
    expect(await codeOf(lead("ada"))).toBe("name_in_use");
    expect(await codeOf(changeLead(store, { verb: "takeover", reason: "slow" }, { name: "bo" }))).toBe(
      "lead_alive",
    );
    expect(await readLead(plan, {})).toMatchObject({ liveness: "alive", record: { lead: "ada", epoch: 1 } });
    expect((await store.members()).map(({ name }) => name)).toEqual(["ada"]);
  });

  test("two timed-out asks depose a live lead, which then stands down", async () => {
    const { store, lead } = await setUp();
    const ada = await lead("ada");
    await ada.refresh({ succession: ["bo"] });
    const takeOver = (askTimeoutSeconds) =>
      codeOf(changeLead(store, { verb: "takeover", reason: "no answer", askTimeoutSeconds }, { name: "bo" }));
    await store.post({ from: "bo", to: "lead", kind: "ask", body: "there?" });
    await store.post({ from: "cy", to: "lead", kind: "ask", body: "there?" });
    expect(await takeOver(0)).toBe("lead_alive");
    await store.post({ from: "bo", to: "ada", kind: "ask", body: "there?" });
    expect(await takeOver(HOUR)).toBe("lead_alive");
    expect(await takeOver(0)).toBe("allowed");

    await until(() => ada.signal.aborted);
    expect(ada.signal.reason.code).toBe("not_the_lead");
  });

  test("a standby takes the lead that is handed to it, and the others wait until the release", async () => {
    const { lead, standby, store, mayAct } = await setUp();
    const ada = await lead("ada");
    const [bo, cy] = [await standby("bo"), await standby("cy")];
    expect(await ada.standbys()).toEqual(["bo", "cy"]);

    await ada.handOver("cy");
    const next = await cy.outcome;
    expect(next.change).toMatchObject({ epoch: 2, via: "handover", lead: "cy", previous: "ada" });
    expect([await mayAct(ada.caller), await mayAct(next.caller)]).toEqual(["not_the_lead", "allowed"]);

    await next.release();
    expect(await bo.outcome).toBeUndefined();
    expect(await store.members()).toEqual([]);
  });

  test("a standby that is still getting ready when the plan is released does not wait for ever", async () => {
    const { plan, lead } = await setUp();
    const ada = await lead("ada");
    const store = await openStore(plan, { env: {} });
    await ada.release();
    expect(await standBy(store, { name: "bo" })).toBeUndefined();
  });

  test("a standby that is stopped leaves the succession", async () => {
    const { lead, standby, store } = await setUp();
    await lead("ada");
    const bo = await standby("bo");
    bo.stop.abort();
    expect(await bo.outcome).toBeUndefined();
    expect(await store.record()).toMatchObject({ epoch: 1, succession: [] });
  });

  test("the first live standby replaces a killed lead without waiting for its heartbeat to run out", async () => {
    const { plan, url, standby, store } = await setUp();
    const ada = start("lead", plan, "ada", url, HOUR);
    await ada.says("leads");
    const bo = start("standby", plan, "bo", url, HOUR);
    await bo.says("joined");
    const cy = await standby("cy");
    await standby("di");

    await bo.kill();
    await ada.kill();
    expect((await cy.outcome).change).toMatchObject({ epoch: 2, via: "takeover", previous: "ada" });
    expect(await store.record()).toMatchObject({ lead: "cy", epoch: 2, succession: ["di"] });
  });

  test.each(["ada", "bo"])("after ada's crash, %s resumes at a new epoch", async (name) => {
    const { plan, url, lead, mayAct } = await setUp();
    const ada = start("lead", plan, "ada", url, HOUR);
    await ada.says("leads");
    await ada.kill();
    expect((await readLead(plan, {})).liveness).toBe("gone");
    expect((await lead(name)).caller).toEqual({ name, epoch: 2 });
    expect(await mayAct({ name: "ada", epoch: 1 })).toBe("not_the_lead");
  });

  test("a lead that is suspended with the plan lock in hand is replaced, and can do nothing when it wakes", async () => {
    const { plan, url, standby } = await setUp();
    const ada = start("lead", plan, "ada", url, 3);
    await ada.says("leads");
    ada.tell("lock");
    await ada.says("locked");
    ada.signal("SIGSTOP");
    const bo = await standby("bo");
    expect((await bo.outcome).caller.epoch).toBe(2);
    expect(await codeOf(withPlanLock(plan, { waitSeconds: 0 }, () => {}))).toBe("allowed");

    ada.tell("act");
    ada.signal("SIGCONT");
    expect(await ada.says("effect")).toMatch(/^effect (hold_lost|not_the_lead)$/);
    expect(await ada.says("write")).toBe("write not_the_lead");
  });

  test("a member's value is seen by the others until it leaves", async () => {
    const { store } = await setUp();
    const worker = await store.enter("box", "worker", { accounts: ["a"] });
    await worker.update({ accounts: ["a", "b"] });
    expect(await store.members()).toMatchObject([
      { name: "box", role: "worker", pid: process.pid, value: { accounts: ["a", "b"] } },
    ]);
    await worker.release();
    expect(await store.members()).toEqual([]);
    expect(() => worker.assertHeld()).toThrow("released");
  });

  test("a lease has one holder at a time", async () => {
    const { store } = await setUp();
    const attempts = await Promise.all([1, 2, 3, 4].map((lane) => store.lease("account/work 1", lane)));
    const winners = attempts.filter(Boolean);
    expect(winners).toHaveLength(1);
    expect(await store.leases()).toMatchObject([
      { name: "account/work 1", value: attempts.indexOf(winners[0]) + 1 },
    ]);

    await winners[0].release();
    const next = await store.lease("account/work 1");
    expect(next).toBeDefined();
    await winners[0].release();
    expect(await store.leases()).toHaveLength(1);
    await next.release();
  });

  test("messages wait in order, for their recipient alone, until one reader takes them", async () => {
    const { plan, store } = await setUp();
    const arrival = store.until(async () => (await store.inbox("bo"))[0]);
    for (const body of ["één", { n: 2 }, 3])
      await store.post({ from: "ada", to: "bo", kind: "notice", body });
    await store.post({ from: "ada", to: "bob", kind: "notice", body: "other" });
    const first = await arrival;

    const later = await openStore(plan, { env: {} });
    expect((await later.inbox("bo")).map(({ body }) => body)).toEqual(["één", { n: 2 }, 3]);
    expect((await Promise.all([store.take(first), later.take(first)])).toSorted()).toEqual([false, true]);
    expect(await later.inbox("bo")).toHaveLength(2);
  });

  test("a change by hand sends one notice to each lane, successor and deposed lead", async () => {
    const { store } = await setUp();
    await changeLead(
      store,
      { verb: "claim", succession: ["bo", "cy"], lanes: ["cy", "di"] },
      { name: "ada" },
    );
    const { notices } = await changeLead(store, { verb: "takeover", reason: "closed" }, { name: "bo" });
    expect(notices).toMatchObject({ sent: 3, failed: 0 });
    expect(await store.inbox("ada")).toMatchObject([
      { kind: "lead", body: expect.stringContaining("lead bo, epoch 2") },
    ]);
  });
}
