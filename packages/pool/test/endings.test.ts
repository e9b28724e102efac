import { instantOf } from "@dwp/wire";
import { expect, test } from "vitest";
import { toolCall } from "../src/descriptor/activity.ts";
import { endOf } from "../src/descriptor/ending.ts";
import { outputReader } from "../src/internal.ts";
import { Watchdog } from "../src/run/watchdog.ts";
import { NOW } from "./support.ts";

test.each([
  ["API Error: 529 Overloaded", "outage"],
  ["unexpected status 503 Service Unavailable", "outage"],
  ["Selected model is at capacity. Please try a different model.", "outage"],
  ["API Error: Connection dropped (ECONNRESET)", "outage"],
  ["stream disconnected before completion: error sending request", "outage"],
  ["[API Error: exception TypeError: fetch failed sending request]", "outage"],
  ["Server is temporarily limiting requests (not your usage limit)", "throttled"],
  ["Rate limit reached for gpt on tokens per min (TPM). Please try again in 1.5s.", "throttled"],
  ["exceeded retry limit, last status: 429 Too Many Requests", "throttled"],
  ["You’ve hit your usage limit.", "limit"],
  ["You have exhausted your daily quota on this model.", "limit"],
  ["You hit your spend cap set by the owner of your workspace.", "unavailable"],
  ["API Error: 400 This organization has been disabled.", "unavailable"],
  ["The model `gpt-9` does not exist or you do not have access to it.", "unavailable"],
  ["API key expired. Please renew the API key.", "unavailable"],
  ["Credit balance is too low", "unavailable"],
  ["unexpected status 403 Forbidden", "unavailable"],
  ["Prompt is too long", "context_full"],
  ["Codex ran out of room in the model's context window.", "context_full"],
  ["API Error: 400 messages.3: tool_use ids must be unique", "failed"],
  ["the agent exited 1: cannot read line 503", "failed"],
])("%s means %s", (text, ending) => {
  expect(endOf({ text }, NOW).ending).toBe(ending);
});

test.each([
  ["Your quota will reset after 20h3m1s.", NOW + 72_181_000],
  ["You've hit your usage limit. Try again in 2 days 3 hours.", NOW + 51 * 3600_000],
  [
    "You've hit your usage limit, or try again at Mar 4th, 2026 7:05 PM.",
    new Date(2026, 2, 4, 19, 6).getTime(),
  ],
  ["You've hit your usage limit, or try again at Dec 29th.", new Date(2026, 11, 29, 0, 1).getTime()],
])("%s is a limit with its reset", (text, reset) => {
  expect(endOf({ text }, NOW)).toMatchObject({ ending: "limit", resetsAt: instantOf(reset) });
});

test("a 429 is a throttle or a limit by the wait that it asks for", () => {
  const endings = [30, 7200].map(
    (retryAfterSeconds) => endOf({ text: "", httpStatus: 429, retryAfterSeconds }).ending,
  );
  expect(endings).toEqual(["throttled", "limit"]);
});

const geminiSuccess = (total_tokens: number) => ({
  type: "result",
  status: "success",
  stats: { total_tokens },
});

test.each([
  ["gemini", "failed", [{ type: "error", message: "Loop detected, stopping execution" }, geminiSuccess(9)]],
  ["gemini", "context_full", [geminiSuccess(0)]],
  ["opencode", "context_full", [{ type: "step_finish", part: { reason: "length" } }]],
  ["claude", "budget", [{ type: "result", is_error: true, terminal_reason: "budget_exhausted" }]],
])("%s ends as %s, whatever its exit code says", (kind, ending, events) => {
  const reader = outputReader(kind, (text) => text);
  reader.push(Buffer.from(events.map((event) => JSON.stringify(event)).join("\n")));
  expect(reader.end(0, "").ending).toBe(ending);
});

const QUIET = { isInTool: false };

test("silence is counted only outside a tool call, and starts again with each new one", () => {
  const watchdog = new Watchdog(60, "outage");
  expect(watchdog.after(3600_000, { isInTool: true })).toBeUndefined();
  expect(watchdog.after(59_000, QUIET)).toBeUndefined();
  watchdog.note(toolCall("1", "bash", { command: "ls" }));
  expect(watchdog.after(59_000, QUIET)).toBeUndefined();
  expect(watchdog.after(1000, QUIET)).toMatchObject({ ending: "outage" });
});

test.each([
  ["the same call", () => "ls", "failed"],
  ["new calls", (step: number) => `cat ${step}`, undefined],
  ["the same check between new edits", (step: number) => (step % 2 ? "npm test" : `edit ${step}`), undefined],
])("an agent that talks and makes %s ends as %s", (_, commandAt, ending) => {
  const watchdog = new Watchdog(60, "outage");
  const ends = Array.from({ length: 30 }, (_, step) => {
    watchdog.note({ kind: "text", text: `Try ${step}` });
    watchdog.note(toolCall(String(step), "bash", { command: commandAt(step) }));
    return watchdog.after(10_000, QUIET);
  });
  expect(ends.find(Boolean)?.ending).toBe(ending);
});

test("a CLI that has told its result and does not exit is ended with that result", () => {
  const [watchdog, glance] = [
    new Watchdog(undefined, "outage"),
    { ...QUIET, end: { ending: "finished" } as const },
  ];
  expect([watchdog.after(5000, glance), watchdog.after(5000, glance)]).toEqual([undefined, glance.end]);
});

test("a CLI that sleeps on a rate limit has met a limit", () => {
  const [watchdog, glance] = [
    new Watchdog(900, "outage"),
    { ...QUIET, trouble: endOf({ text: "rate limit" }) },
  ];
  expect([watchdog.after(0, glance), watchdog.after(120_000, glance)?.ending]).toEqual([undefined, "limit"]);
});

test("OpenCode tells of that only in its log", () => {
  const reader = outputReader("opencode", (text) => text);
  const fields =
    'providerID=anthropic small=false agent=build error.error="AI_APICallError: Scripted rate_limit_error"';
  reader.pushStderr(Buffer.from(`level=ERROR message="stream error" ${fields}\n`));
  expect(reader.state().trouble).toMatchObject({ ending: "throttled" });
});
