import { describe, expect, test } from "vitest";
import { akDouble } from "#kit/ak.ts";
import { Sandbox } from "#kit/sandbox.ts";
import { readCapacity } from "../src/index.ts";
import {
  capacityLine,
  endRest,
  parseCapacityLine,
  recordLimit,
  recordReading,
  statusLineWindows,
} from "../src/internal.ts";
import { machine, NOW, reporting, shell, vendor } from "./support.ts";

const HOUR = 3600_000;
const seconds = (hours: number) => (NOW + hours * HOUR) / 1000;
const claude = vendor("work1", "claude");
const measured = (pct: number, reset?: string) => ({ ...claude, ...reporting(pct, reset) });

describe("the verdict", () => {
  test.each([
    [25.5, "ok"],
    [25, "low"],
    [10.5, "low"],
    [10, "critical"],
  ])("for %d%% is %s", async (pct, verdict) => {
    expect(await readCapacity(measured(pct), machine())).toMatchObject({ verdict, headroom_pct: pct });
  });

  test("follows the two threshold variables", async () => {
    const here = machine({ AGENTKIT_CAPACITY_LOW: "70", AGENTKIT_CAPACITY_CRITICAL: "40" });

    expect((await readCapacity(measured(64), here)).verdict).toBe("low");
    expect((await readCapacity(measured(40), here)).verdict).toBe("critical");
  });

  test.each([
    [undefined, "no quota source"],
    [["no-such-program"], "was not found"],
    [shell("echo '{\"headroom_pct\": 90}'; echo offline >&2; exit 3"), "exited 3: offline"],
    [["echo", "plenty"], "did not print"],
    [reporting(640).capacity, "did not print"],
  ])("with no reading is unknown, and says why", async (capacity, reason) => {
    expect(await readCapacity({ ...claude, capacity }, machine())).toMatchObject({
      verdict: "unknown",
      headroom_pct: null,
      reason: expect.stringContaining(reason),
    });
  });
});

describe("AGENTKIT_CAPACITY_CAP", () => {
  test.each([
    ["@work1=8", measured(64), "critical", 8],
    ["@work1=90", measured(20), "low", 20],
    ["codex@work1=8, @other=8", measured(64), "ok", 64],
    ["claude@work1=20", claude, "low", 20],
    ["@work1=90", claude, "unknown", null],
  ])("%s only lowers", async (cap, account, verdict, headroom_pct) => {
    expect(await readCapacity(account, machine({ AGENTKIT_CAPACITY_CAP: cap }))).toMatchObject({
      verdict,
      headroom_pct,
    });
  });

  test.each([
    { AGENTKIT_CAPACITY_CAP: "work1=8" },
    { AGENTKIT_CAPACITY_LOW: "lots" },
    { AGENTKIT_CAPACITY_CRITICAL: "30" },
  ])("a bad setting is refused by name: %o", async (variables) => {
    await expect(readCapacity(claude, machine(variables))).rejects.toThrow(Object.keys(variables)[0]);
  });
});

test("a program is asked again after 300 s, after its reset, or for a fresh reading", async () => {
  const here = machine();
  const counting = (reset: string) => ({
    ...claude,
    capacity: shell(
      `echo >> calls; echo "{\\"headroom_pct\\": $(wc -l < calls), \\"resets_at\\": \\"${reset}\\"}"`,
    ),
  });
  const ask = async (reset: string, options = {}) =>
    (await readCapacity(counting(reset), { ...here, ...options })).headroom_pct;
  const later = "2026-03-02T00:00:00Z";

  expect(await ask(later)).toBe(1);
  expect(await ask(later, { now: NOW + 299_000 })).toBe(1);
  expect(await ask(later, { now: NOW + 300_000 })).toBe(2);
  expect(await ask(later, { now: NOW + 300_000, fresh: true })).toBe(3);
  expect(await ask("2026-03-01T12:01:00Z")).toBe(4);
  await ask("2026-03-01T12:01:00Z", { now: NOW + 60_000 });
  expect(await ask(later, { fresh: true })).toBe(6);
});

describe("what an agent CLI reported", () => {
  const use = (used_percentage: number, hours: number) => ({ used_percentage, resets_at: seconds(hours) });
  const record = (rate_limits: object, here) =>
    recordReading(claude, statusLineWindows({ rate_limits }), here);

  test("binds by its fullest window, with ten points of a week kept back", async () => {
    const here = machine();
    record({ seven_day: use(70, 48), seven_day_opus: use(100, 48) }, here);
    record({ five_hour: use(75, 2) }, here);

    expect(await readCapacity(claude, here)).toMatchObject({
      headroom_pct: 20,
      binding_window: "7d",
      resets_at: "2026-03-03T12:00:00Z",
    });
  });

  test("is unused after its reset, and once old can still say low but never ok", async () => {
    const here = machine();
    const after = async (hours: number) =>
      (await readCapacity(claude, { ...here, now: NOW + hours * HOUR })).verdict;
    record({ five_hour: use(95, 2) }, here);
    expect([await after(1), await after(2), await after(6)]).toEqual(["critical", "ok", "unknown"]);

    record({ seven_day: use(70, 48) }, here);
    expect(await after(24)).toBe("low");
  });

  test("is read from the newest of Codex's session records that has a quota", async () => {
    const here = machine();
    const line = (time: string, used?: number) => {
      const rate_limits = used
        ? { primary: { used_percent: used, window_minutes: 300, resets_at: seconds(1) } }
        : null;
      return `${JSON.stringify({ timestamp: `2026-03-01T${time}:00Z`, type: "event_msg", payload: { type: "token_count", rate_limits } })}\n`;
    };
    new Sandbox(here.cwd).write({
      "alt/sessions/2026/02/28/rollout-a.jsonl": `${line("10:00", 10)}${line("11:30", 36)}${line("11:40")}{"torn`,
      "alt/sessions/2026/03/01/rollout-b.jsonl": line("11:00", 20),
      "alt/sessions/.DS_Store": "",
    });

    expect(
      (await readCapacity(vendor("a", "codex", { env: { CODEX_HOME: "~/alt" } }), here)).headroom_pct,
    ).toBe(64);
    expect((await readCapacity(vendor("b", "codex"), here)).verdict).toBe("unknown");
  });
});

describe("an account that hit its limit", () => {
  test("rests until the reset under any name, whatever its source says", async () => {
    const here = machine();
    await recordLimit(claude, "2026-03-01T15:00:00Z", here);
    const renamed = { ...measured(64), name: "other" };

    expect(await readCapacity(renamed, here)).toMatchObject({
      verdict: "critical",
      resets_at: "2026-03-01T15:00:00Z",
    });
    expect((await readCapacity(renamed, { ...here, now: NOW + 3 * HOUR })).verdict).toBe("ok");
    endRest(claude, here);
    expect((await readCapacity(renamed, here)).verdict).toBe("ok");
  });

  test.each([
    ["an hour, with no reading", claude, "13:00"],
    ["until a spent window resets", measured(0, "2026-03-01T16:00:00Z"), "16:00"],
    ["an hour, if the window that it knows of had room", measured(64, "2026-03-01T16:00:00Z"), "13:00"],
    ["until a reset within the hour", measured(64, "2026-03-01T12:10:00Z"), "12:10"],
  ])("and was told no reset rests %s", async (_, account, time) => {
    expect(await recordLimit(account, undefined, machine())).toBe(`2026-03-01T${time}:00Z`);
  });
});

test("agentkit's accounts are read through ak", async () => {
  const ak = akDouble({
    "codex@alt": { headroom_pct: 64 },
    "codex@busy": { status: "rate_limited" },
    "grok@x": {},
  });
  const here = machine(ak.env);
  const read = (kind: string, name: string) =>
    readCapacity({ name, kind, via: "agentkit" }, { ...here, fresh: true });

  expect(await read("codex", "alt")).toMatchObject({ verdict: "ok", headroom_pct: 64, source: "ak" });
  expect(ak.calls()).toEqual([["capacity", "codex", "@alt", "--json", "--max-age", "0"]]);
  expect((await read("codex", "busy")).verdict).toBe("critical");
  expect((await read("grok", "x")).verdict).toBe("unknown");
});

test("the capacity line is written, and the last whole one is read", () => {
  expect(capacityLine({ verdict: "ok", headroom_pct: 64.9, account: "work1" })).toBe(
    "capacity=ok 64% @work1",
  );
  expect(capacityLine({ verdict: "unknown", headroom_pct: null, account: "a" })).toBe("capacity=unknown @a");
  expect(parseCapacityLine("capacity=ok\r\n\tcapacity=low 20% @a.b \r\nsee capacity=critical")).toEqual({
    verdict: "low",
    headroom_pct: 20,
    account: "a.b",
  });
  expect(parseCapacityLine("capacity=ok 640%")).toEqual({ verdict: "ok", headroom_pct: null, account: null });
  expect(parseCapacityLine("capacity=plenty")).toBeUndefined();
});
