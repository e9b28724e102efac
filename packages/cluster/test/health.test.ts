import type { RunOutcome } from "@dwp/delegation/internal";
import { expect, test } from "vitest";
import { type Health, healthAfter } from "../src/host/health.ts";

const outcome = (fields: Partial<RunOutcome>): RunOutcome => ({
  status: "failed",
  text: "",
  started: true,
  ...fields,
});
const OUTAGE = outcome({ status: "unavailable", ending: "outage", reason: "503" });
const after = (health: Health, task: string, ended: RunOutcome, now = 0) =>
  healthAfter(health, { task, mode: "worktree" }, ended, now);

test("each outage in a row doubles the pause, up to ten minutes, and a night of them takes the account out", () => {
  const pauses = [];
  let now = 0;
  for (let health = after({}, "T-a", OUTAGE); !health.out; health = after(health, "T-a", OUTAGE, now)) {
    pauses.push((Date.parse(health.pause.until) - now) / 1000);
    now = Date.parse(health.pause.until);
  }
  expect(pauses.slice(0, 9)).toEqual([5, 10, 20, 40, 80, 160, 320, 600, 600]);
  expect(Math.round(now / 3600_000)).toBe(8);
});

test("agents that meet one outage side by side count once", () => {
  expect(after(after({}, "T-a", OUTAGE), "T-b", OUTAGE).troubles).toBe(1);
});

const crash = (id: string) => outcome({ reason: `exited 1: request req_${id}00042 was refused` });

test.each([
  ["alike on two tasks", "aab", ["a", "b", "c"].map(crash), true],
  ["alike on one task", "aaaa", ["a", "b", "c", "d"].map(crash), false],
  ["in different ways", "abc", ["x", "y", "z"].map((reason) => outcome({ reason })), false],
  [
    "with a success between",
    "aabb",
    [crash("a"), crash("b"), outcome({ status: "finished" }), crash("c")],
    false,
  ],
  ["by timing out", "abc", Array(3).fill(outcome({ timed_out: true })), false],
  ["by being killed", "abc", Array(3).fill(outcome({ exit_code: -9 })), false],
])("an account that fails %s is taken out, or not", (_, tasks, outcomes, isOut) => {
  const health = outcomes.reduce((known, ended, index) => after(known, tasks[index], ended), {});
  expect(health.out !== undefined).toBe(isOut);
});
