import { allAbilities } from "@dwp/abilities";
import { startTask } from "@dwp/ledger";
import { checkTried, transact } from "@dwp/ledger/internal";
import { finishTask } from "@dwp/outcomes";
import { IN_PLACE_RUN } from "@dwp/resources/internal";
import { describe, expect, test } from "vitest";
import { approvedPlan, type PlanSketch } from "#kit/plan.ts";
import { Sandbox } from "#kit/sandbox.ts";
import { readPlan } from "../src/context.ts";
import { escalate } from "../src/index.ts";
import { nextMove } from "../src/rules/moves.ts";
import { verdictIn } from "../src/rules/reviews.ts";
import { turnEnded } from "../src/rules/statements.ts";

const NOW = Date.parse("2026-01-01T12:00:00Z");
const SPENT = { verdict: "critical", headroom_pct: 0, resets_at: "2026-01-01T13:00:00Z" };
const lane = (id: string, more = {}) => ({ id, parallel: true, ...more });
const account = (name: string, kind = "command", capacity = {}) => ({
  account: { name, kind },
  capacity: { account: name, verdict: "ok", headroom_pct: 80, ...capacity },
  leases: 0,
});

async function table(sketch: PlanSketch, { isTried = true } = {}) {
  const { ref } = await approvedPlan(sketch, new Sandbox());
  const tryChecks = (...tasks) =>
    transact(ref, {}, ({ append }) => {
      for (const task of tasks)
        append(checkTried.draft({ task, criterion: "", check: "", failed: true, log: "" }));
    });
  if (isTried) await tryChecks(...readPlan(ref).index.tasks.keys());
  /** Begins steps until the lead has something else to say, and tells it all in words. */
  const moves = ({ accounts = [account("ada")], reserved = undefined, running = [], ...more } = {}) => {
    const situation = {
      ...{ plan: readPlan(ref), tip: "tip", holds: new Map(), abilities: allAbilities({}), standbys: [] },
      ...{
        lanes: 4,
        checks: 4,
        queue: [],
        now: NOW,
        horizonMs: 0,
        staff: { accounts, reserved, drained: new Set() },
        ...more,
      },
    };
    const told = [];
    for (;;) {
      const move = nextMove({ ...situation, running });
      if (move.kind !== "begin")
        return [...told, [move.kind, move.to, move.needs?.[0]?.class].filter(Boolean).join(" ")];
      const { kind, task, place, account: who } = move.step;
      running.push(move.step);
      told.push([kind, task?.id, place, who?.name].filter(Boolean).join(" "));
    }
  };
  const endTurn = (turn: object) =>
    transact(ref, {}, ({ append }) => append(turnEnded.draft({ task: "T-a", ...turn })));
  return { ref, moves, endTurn, tryChecks };
}

describe("the next move", () => {
  test("lanes are capped, in-place work takes turns, and overlapping surfaces wait", async () => {
    const { moves } = await table({
      tasks: [
        lane("a"),
        lane("rival", { touches: ["src/a.txt"] }),
        lane("b"),
        lane("c"),
        { id: "d" },
        { id: "e" },
      ],
    });
    expect(moves({ lanes: 2 })).toEqual([
      "work T-a lane ada",
      "work T-b lane ada",
      "work T-d in_place ada",
      "wait",
    ]);
  });

  test("checks are tried before an agent starts, and ahead of the lanes while slots are free", async () => {
    const tasks = [...["a", "b", "c", "d"].map((id) => lane(id)), { id: "x" }, { id: "y" }];
    const { moves, tryChecks } = await table({ tasks }, { isTried: false });
    expect(moves({ lanes: 1, checks: 1 })).toEqual(["try T-a lane", "try T-x in_place", "wait"]);
    await tryChecks("T-a", "T-x");
    expect(moves({ lanes: 1 })).toEqual([
      "work T-a lane ada",
      "try T-b lane",
      "work T-x in_place ada",
      "wait",
    ]);
  });

  test("the longest chain goes first, except among tasks that run one at a time", async () => {
    const chains = [
      lane("a"),
      lane("b"),
      lane("c"),
      lane("b2", { after: ["b"] }),
      lane("c2", { after: ["c"] }),
    ];
    const serial = [{ id: "x" }, { id: "y" }, { id: "y2", after: ["y"] }];
    const { moves } = await table({ tasks: [...chains, lane("c3", { after: ["c2"] }), ...serial] });
    expect(moves({ lanes: 2 })).toEqual([
      "work T-c lane ada",
      "work T-b lane ada",
      "work T-x in_place ada",
      "wait",
    ]);
  });

  test("the lead's account works in place and in no lane, unless it is the only one", async () => {
    const { moves } = await table({ tasks: [lane("a"), { id: "b" }] });
    const [own, ada] = [account("own"), account("ada")];
    expect(moves({ accounts: [own, ada], reserved: "own" })).toEqual([
      "work T-a lane ada",
      "work T-b in_place own",
      "wait",
    ]);
    expect(moves({ accounts: [own], reserved: "own" })).toEqual(["work T-a in_place own", "wait"]);
  });

  test("a critical lead hands over if a standby waits, and otherwise spares its account", async () => {
    const { moves } = await table({});
    const staff = { accounts: [account("own", "command", SPENT), account("ada")], reserved: "own" };
    expect(moves({ ...staff, standbys: ["bea", "cyd"] })).toEqual(["hand_over bea"]);
    expect(moves(staff)).toEqual(["work T-a in_place ada", "wait"]);
  });

  test("a spent pool is waited for only within the horizon", async () => {
    const { moves } = await table({});
    const accounts = [account("ada", "command", SPENT)];
    expect(moves({ accounts, horizonMs: 3_599_000 })).toEqual(["park C7"]);
    expect(moves({ accounts, horizonMs: 3_600_000 })).toEqual(["wait"]);
  });

  test("a successor is of another vendor, and after a second limit there is none", async () => {
    const { moves, endTurn } = await table({ tasks: [lane("a")] });
    const [one, two] = [account("one", "claude", SPENT), account("two", "claude")];
    await endTurn({ account: "one", ending: "handoff", reason: "usage_limit" });
    expect(moves({ accounts: [one, two, account("alt", "codex")] })).toEqual(["work T-a lane alt", "wait"]);
    await endTurn({ account: "alt", ending: "handoff", reason: "usage_limit" });
    expect(moves({ accounts: [one, two, account("alt", "codex", SPENT)] })).toEqual(["park C7"]);
  });

  test("finished work is reviewed by another vendor, never unreviewed for want of quota, and merged if there is no reviewer", async () => {
    const { moves, endTurn } = await table({ tasks: [lane("a")] });
    await endTurn({ account: "one", ending: "finished", commit: "c1" });
    const accounts = [account("one", "claude"), account("two", "claude"), account("alt", "codex")];
    expect(moves({ accounts })).toEqual(["review T-a alt", "wait"]);
    expect(moves({ accounts: [account("one", "claude", SPENT)] })).toEqual(["park C7"]);
    expect(moves()).toEqual(["integrate T-a", "wait"]);
  });

  test("a gate takes no lane, and the next serial task waits until the last one's work is merged", async () => {
    const { ref, moves, endTurn } = await table({ tasks: [{ id: "a" }, { id: "b" }, lane("c")] });
    await transact(ref, {}, ({ append }) =>
      append(IN_PLACE_RUN.draft({ id: "T-a.1", task: "T-a", account: "ada", prompt_digest: "" })),
    );
    expect(moves()[0]).toBe("conclude T-a");
    await endTurn({ id: "T-a.1", ending: "finished", commit: "c1" });
    expect(moves({ lanes: 1 })).toEqual(["integrate T-a", "work T-c lane ada", "wait"]);
  });

  test("a task waits while its prerequisite is done in the journal, but its step has not ended", async () => {
    const { ref, moves } = await table({
      tasks: [{ id: "a", check: "echo ok" }, lane("b", { after: ["a"] })],
    });
    await startTask(ref, { task: "T-a" });
    await finishTask(ref, { task: "T-a" });
    const landing = { kind: "integrate", task: readPlan(ref).index.tasks.get("T-a") };
    expect([moves({ running: [landing] }), moves()]).toEqual([["wait"], ["work T-b lane ada", "wait"]]);
  });

  test("a launch that the budget has no room for waits for those under way", async () => {
    const limits = [{ id: "usd", limit: 3, unit: "USD", enforcement: "enforced", metering_source: "host" }];
    const { moves } = await table({
      tasks: [lane("a"), lane("dear"), lane("dearer")],
      contract: { resource_envelope: { limits } },
      policy: {
        tasks: {
          "T-a": { cost: { usd: 1 } },
          "T-dear": { cost: { usd: 4 } },
          "T-dearer": { cost: { usd: 5 } },
        },
      },
    });
    const abilities = { ...allAbilities({}), meter_spend: true };
    expect(moves({ abilities })).toEqual(["work T-a lane ada", "wait"]);
    expect(moves({ abilities, holds: new Map([["T-a", { class: "C1" }]]) })).toEqual(["park C1"]);
  });

  test("work with a change that was withheld goes back before a reviewer is paid", async () => {
    const { moves, endTurn } = await table({ tasks: [lane("a")] });
    await endTurn({
      ending: "finished",
      commit: "c1",
      withheld: [{ path: "x", cause: "scope", detail: "" }],
    });
    expect(moves({ accounts: [account("one", "claude")] })).toEqual(["integrate T-a", "wait"]);
  });

  test("a question about the whole plan stops all new work", async () => {
    const { ref, moves } = await table({});
    await escalate(ref, { class: "C6", question: "Is the licence compatible?" });
    expect(moves()).toEqual(["park"]);
  });
});

test.each([
  ["Looks fine.\nREVIEW: clean", "clean", ""],
  ["**REVIEW: critical: src/a.ts leaks a key**\r\nREVIEW: clean\r\n", "critical", "src/a.ts leaks a key"],
  ["`REVIEW: critical` - one\n## REVIEW: Critical: two", "critical", "one; two"],
  ["- REVIEW: critical: in a list\nREVIEW: clean", "critical", "in a list"],
  ["1. **REVIEW: critical:** numbered", "critical", "numbered"],
  ["REVIEW: critical", "critical", "no detail was given"],
  ["**CRITICAL:** no lock is taken\n- [critical] a key leaks", "critical", "no lock is taken; a key leaks"],
  ["Critical: none\n**Critical:** 0\nCritical paths look fine", "incomplete", "the reviewer gave no verdict"],
  ["Critical: nothing that I can see\nREVIEW: clean", "clean", ""],
  ["+REVIEW: clean\nI would say REVIEW: clean, but", "incomplete", "the reviewer gave no verdict"],
])("the verdict in %j is %s", (text, state, finding) => {
  expect(verdictIn(text)).toEqual({ state, finding });
});
