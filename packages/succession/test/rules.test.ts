import { Refusal } from "@dwp/wire";
import { expect, test } from "vitest";
import { callerName } from "../src/index.ts";
import { decideLead } from "../src/rules/transitions.ts";

const decide = (entry, caller, request, liveness = {}, timedOutAsks = 0) =>
  decideLead(entry, request, {
    plan: "p",
    caller,
    isProcess: false,
    nowMs: Date.parse("2026-01-01T00:00:00Z"),
    id: "x",
    liveness: new Map(Object.entries(liveness)),
    timedOutAsks,
  });
const led = decide(undefined, "a", {
  verb: "claim",
  succession: ["b", "c", "b", "d"],
  lanes: ["a", "c", "e"],
});
const summary = (result) =>
  result instanceof Refusal
    ? result.code
    : `${result.record.lead}@${result.record.epoch} [${result.record.succession}] [${result.record.lanes}]`;

test.each([
  ["a", { verb: "claim" }, "a@1 [b,c,d] [c,e]"],
  ["a", { verb: "claim", lanes: [] }, "a@1 [b,c,d] []"],
  ["a", { verb: "claim", succession: ["a"] }, "own_successor"],
  ["a", { verb: "claim", lanes: Array.from({ length: 33 }, (_, n) => `l${n}`) }, "limit_exceeded"],
  ["b", { verb: "claim" }, "already_led"],
  ["a", { verb: "handover", to: "c" }, "c@2 [b,d] [e]"],
  ["a", { verb: "handover", to: "z", succession: ["a"] }, "z@2 [a] [c,e]"],
  ["a", { verb: "handover", to: "a" }, "already_the_lead"],
  ["b", { verb: "handover", to: "c" }, "not_the_lead"],
  ["a", { verb: "release" }, "null@2 [b,c,d] [c,e]"],
  ["a", { verb: "release", epoch: 2 }, "epoch_moved"],
  ["b", { verb: "release" }, "not_the_lead"],
])("%s asks %j: %s", (caller, request, expected) => {
  expect(summary(decide(led, caller, request))).toBe(expected);
});

test("a claim after a release begins a new epoch with empty lists", () => {
  expect(summary(decide(decide(led, "a", { verb: "release" }), "z", { verb: "claim" }))).toBe("z@3 [] []");
});

test.each([
  ["b", { a: "gone" }, "", "b@2 [c,d] [c,e]"],
  ["b", {}, "", "reason_needed"],
  ["b", {}, "why", "b@2 [c,d] [c,e]"],
  ["b", { a: "alive" }, "why", "lead_alive"],
  ["c", { a: "gone", b: "gone" }, "", "c@2 [d] [e]"],
  ["c", { a: "gone" }, "", "reason_needed"],
  ["c", { a: "gone" }, "why", "c@2 [d] [e]"],
  ["c", { a: "gone", b: "alive" }, "why", "earlier_successor"],
  ["z", { a: "gone" }, "why", "not_a_successor"],
  ["z", { a: "gone", b: "gone", c: "gone", d: "gone" }, "", "z@2 [] [c,e]"],
  ["a", {}, "why", "already_the_lead"],
])("takeover by %s, seeing %j, with reason %j: %s", (caller, liveness, reason, expected) => {
  expect(summary(decide(led, caller, { verb: "takeover", reason }, liveness))).toBe(expected);
});

test("a lead with no successors can be replaced by anyone, unless it is alive", () => {
  const alone = decide(undefined, "a", { verb: "claim" });
  const takeOver = (liveness) =>
    summary(decide(alone, "z", { verb: "takeover", reason: "why" }, liveness, 2));
  expect([takeOver({}), takeOver({ a: "alive" })]).toEqual(["z@2 [] []", "lead_alive"]);
});

test("the caller is --pane, else DWP_PANE, else HERDR_PANE_ID", () => {
  const env = { DWP_PANE: "two", HERDR_PANE_ID: "three" };
  const names = [
    callerName(" one ", env),
    callerName(undefined, env),
    callerName("", { ...env, DWP_PANE: " " }),
  ];
  expect(names).toEqual(["one", "two", "three"]);
});
