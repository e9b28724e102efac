import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { herdrDouble } from "#kit/herdr.ts";
import { assertMayAct, readLead } from "../src/index.ts";
import { acquireLead, changeLead, openStore } from "../src/internal.ts";
import { codeOf, planIn } from "./fixtures.ts";

const [ADA, BO] = ["local:w1:p1", "local:w1:p2"];

async function ledByAda(succession = [BO]) {
  const herdr = herdrDouble({ [ADA]: { state: "working" }, [BO]: { state: "idle" } });
  const [plan, { env }] = [planIn(), herdr];
  const store = await openStore(plan, { fallback: "herdr", env });
  const { notices } = await changeLead(store, { verb: "claim", succession }, { name: "w1:p1" });
  const takeOver = (fields = {}) =>
    codeOf(changeLead(store, { verb: "takeover", ...fields }, { name: "w1:p2" }));
  return { herdr, plan, env, store, notices, takeOver };
}

test("a change made with herdr-peers itself fences dwp's writes", async () => {
  const { herdr, plan, env, notices } = await ledByAda();
  expect(notices).toMatchObject({ sent: 1, failed: 0 });
  execFileSync(herdr.program, ["lead", "handover", BO, "--plan", "PLAN_001_demo", "--pane", "w1:p1"], {
    env,
  });

  expect(await codeOf(assertMayAct(plan, { name: "w1:p1" }, env))).toBe("not_the_lead");
  const { via, changes } = await readLead(plan, env);
  expect([via, changes.at(-1)]).toMatchObject(["handover", { epoch: 2, lead: BO, previous: ADA }]);
  expect(await codeOf(assertMayAct(plan, { name: "w1:p2" }, { PATH: "/nowhere" }))).toBe("store_unreachable");
});

test("a usage limit makes a blocked lead gone, and an idle one only doubtful", async () => {
  const { herdr, takeOver } = await ledByAda();
  herdr.setPane(ADA, { state: "idle", screen: "usage_limit" });
  expect(await takeOver()).toBe("reason_needed");
  herdr.setPane(ADA, { state: "blocked", screen: "usage_limit" });
  expect(await takeOver()).toBe("allowed");
});

test("a lead that Herdr shows alive is deposed only after two timed-out asks", async () => {
  const { herdr, takeOver } = await ledByAda();
  const ask = (id) =>
    herdr.log({ id, role: "caller", state: "launched", self: BO, target: ADA, ts: "2026-01-01T00:00:00Z" });
  ask("one");
  expect(await takeOver({ reason: "silent" })).toBe("lead_alive");
  ask("two");
  expect(await takeOver({ reason: "silent" })).toBe("allowed");
});

test("a handover stands even if its target could not be told", async () => {
  const { store } = await ledByAda();
  const { record, notices } = await changeLead(store, { verb: "handover", to: "box:w9:p9" }, { name: ADA });
  expect([record.lead, notices.missedNewLead]).toEqual(["box:w9:p9", true]);
});

test("a dead lead with no successors is replaced by moving the plan to the file store", async () => {
  const { herdr, plan, env, store, takeOver } = await ledByAda([]);
  expect(await codeOf(acquireLead(store, { name: "run" }))).toBe("store_mismatch");
  herdr.setPane(ADA, { state: "no_agent" });
  expect(await takeOver()).toBe("herdr_refused");

  const files = await openStore(plan, { url: "file", env });
  const { record } = await changeLead(files, { verb: "takeover", reason: "its pane closed" }, { name: "me" });
  expect(record).toMatchObject({ lead: "me", epoch: 2 });
});

test("a lead-v2 record, as after an appointment, fences the old lead", async () => {
  const { herdr, plan, env } = await ledByAda();
  herdr.appoint("PLAN_001_demo", BO);
  expect(await codeOf(assertMayAct(plan, { name: "w1:p1" }, env))).toBe("not_the_lead");
  expect((await readLead(plan, env)).changes.at(-1)).toMatchObject({ epoch: 2, lead: BO, via: "takeover" });
});
