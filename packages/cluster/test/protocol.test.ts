import { openStore } from "@dwp/succession/internal";
import { expect, onTestFinished, test } from "vitest";
import { scratchDir } from "#kit/sandbox.ts";
import { jobOf, liveWorkers, OFFER_SCHEMA, REPORT_SCHEMA, readReport } from "../src/worker/protocol.ts";

const outcome = { status: "finished", text: "done", started: true };
const report = (fields: object) => JSON.stringify({ schema: REPORT_SCHEMA, outcome, ...fields });

test("a worker whose offer is damaged is given no work, and the others are", async () => {
  const store = await openStore(scratchDir(), { env: {} });
  const whole = { schema: OFFER_SCHEMA, instance: "1", lanes: 1, accounts: {} };
  const offers = {
    whole,
    empty: null,
    bare: { ...whole, accounts: undefined },
    wordy: { ...whole, lanes: "two" },
    hollow: { ...whole, accounts: { work: { leases: 0 } } },
  };
  for (const [name, offer] of Object.entries(offers))
    onTestFinished((await store.enter(name, "worker", offer)).release);
  expect((await liveWorkers(store)).map(({ name }) => name)).toEqual(["whole"]);
});

test.each([null, {}, { run: "T-a.1", epoch: 1, revision: "--all" }])("the job %j is refused", (body) => {
  expect(() => jobOf({ from: "ada", body })).toThrow("The job that ada sent cannot be read.");
});

test("a report gives its outcome and its intent", () => {
  const intent = { task: "T-a", reason: "capacity_low", next: ["go on"], from: { pane: "box" } };
  expect(readReport(report({ intent }))).toMatchObject({ outcome, intent });
});

test.each([
  ["cut short", report({}).slice(0, 40)],
  ["of another format", report({ schema: "dwp/worker-report/v9" })],
  ["of no known status", report({ outcome: { ...outcome, status: "great" } })],
  ["with a cost in words", report({ outcome: { ...outcome, cost_usd: "free" } })],
  ["with half an intent", report({ intent: { task: "T-a" } })],
])("a report that is %s leaves the run lost", (_, text) => {
  expect(readReport(text)).toEqual({
    schema: REPORT_SCHEMA,
    outcome: expect.objectContaining({ status: "lost", started: true }),
  });
});
