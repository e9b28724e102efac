import { expect, test } from "vitest";
import { capacityOf } from "../src/capacity/verdict.ts";
import { type Candidate, NoAccount, type PickRequest, pickAccount } from "../src/index.ts";
import { NOW } from "./support.ts";

/** The name's first word is its kind. */
function candidate(name: string, pct?: number, { reset = null, role, ...fields } = {}): Candidate {
  const windows = pct === undefined ? [] : [{ name: "5h", free_pct: pct, resets_at: reset }];
  const reading = { source: "program" as const, at: "2026-03-01T12:00:00Z", windows };
  const capacity = capacityOf(name, { reading }, { thresholds: { low: 25, critical: 10 } }, NOW);
  return { account: { name, kind: name.split("-")[0], role }, capacity, leases: 0, ...fields };
}

function pick(candidates: Candidate[], request: PickRequest = {}) {
  const picked = pickAccount(candidates, request);
  return picked instanceof NoAccount ? picked.code : picked.account.name;
}

const unlike = { name: "author", kind: "claude" };

test("the best headroom wins, shared among those who hold the account", () => {
  expect(pick([candidate("claude-a", 40), candidate("claude-b", 70)])).toBe("claude-b");
  expect(pick([candidate("claude-a", 40), candidate("claude-b", 70, { leases: 1 })])).toBe("claude-a");
  expect(pick([candidate("claude-a", 70), candidate("claude-b", 70)])).toBe("claude-a");
});

test("an unmeasured account is usable but last, and a critical one is not usable", () => {
  expect(pick([candidate("gemini"), candidate("claude", 15)])).toBe("claude");
  expect(pick([candidate("claude", 10), candidate("gemini")])).toBe("gemini");
  expect(pick([candidate("gemini-a", undefined, { leases: 1 }), candidate("gemini-b")])).toBe("gemini-b");
});

test("another vendor comes before headroom, but for long work not before a measured account", () => {
  const candidates = [candidate("claude", 90), candidate("gemini")];

  expect(pick(candidates, { unlike })).toBe("gemini");
  expect(pick(candidates, { unlike, long: true })).toBe("claude");
  expect(pick([candidate("claude", 90)], { unlike, review: true })).toBe("claude");
});

test("a command agent reviews only if marked, and a reviewer writes only if named", () => {
  const candidates = [candidate("command-w", 90), candidate("command-r", 99, { role: "reviewer" })];

  expect(pick(candidates.slice(0, 1), { review: true })).toBe("no_account");
  expect(pick([candidate("codex", 100), ...candidates], { review: true })).toBe("command-r");
  expect(pick(candidates)).toBe("command-w");
  expect(pick(candidates, { account: "command-r" })).toBe("command-r");
});

test("a kind narrows the choice, and an exclusion beats even a name", () => {
  const candidates = [candidate("claude", 90), candidate("codex", 30)];

  expect(pick(candidates, { kind: "codex" })).toBe("codex");
  expect(pick(candidates, { exclude: ["claude"] })).toBe("codex");
  expect(pick(candidates, { account: "claude", exclude: ["claude"] })).toBe("no_account");
});

test("with no room anywhere the answer is the nearest reset of an account that can start", () => {
  const spent = [
    candidate("claude", 0, { reset: "2026-03-01T15:00:00Z" }),
    candidate("codex", 5, { reset: "2026-03-01T14:00:00Z" }),
    candidate("gemini", 0, { reset: "2026-03-01T13:00:00Z", unavailable: "gemini is not on PATH" }),
  ];

  expect(pickAccount(spent)).toMatchObject({ code: "pool_spent", resetsAt: "2026-03-01T14:00:00Z" });
  expect(pick([...spent, candidate("codex-b", 90, { heldBy: "lane-1" })])).toBe("accounts_leased");
  expect(pick(spent.slice(2))).toBe("accounts_unavailable");
});
