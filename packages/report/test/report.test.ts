import { appendFileSync, cpSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { runGate, startTask } from "@dwp/ledger";
import { expect, test } from "vitest";
import { approvedPlan, draftContract } from "#kit/plan.ts";
import { describePublished, PUBLISHED } from "#kit/published.ts";
import { gitRepo } from "#kit/sandbox.ts";
import { swarmPlan } from "#kit/swarm.ts";
import { buildReport, reportHtml, reportMarkdown } from "../src/document.ts";
import { timeOf } from "../src/model/wording.ts";
import { eventfulPlan } from "./eventful-plan.ts";

/** Both documents, each as its reader sees it. */
const bothOf = (report) => [
  reportHtml(report)
    .replace(/<[^>]+>/g, " ")
    .replaceAll("&#39;", "'")
    .replace(/ +/g, " "),
  reportMarkdown(report),
];

function expectInBoth(report, phrases) {
  for (const document of bothOf(report))
    expect(phrases.filter((phrase) => !document.includes(phrase))).toEqual([]);
}

test("both documents show evidence, spend, handoffs, amendments, decisions and escalations", async () => {
  const { ref, packet } = await eventfulPlan();
  const report = await buildReport(ref);
  expect(report.attention.map(({ kind, task }) => `${kind} ${task}`)).toEqual(["question T-b", "proof T-c"]);
  expectInBoth(report, [
    "Blocked",
    "Its proof is weak: it rests on a person's word.",
    "2 of 3 tasks done. The records verify.",
    "the amendment to revision 2 by Ann is unconfirmed",
    "AC-a failed with exit 1 (observed)",
    "AC-a passed (observed)",
    "log line",
    "signed off by Ann",
    "AC-c passed (asserted)",
    "I read it",
    "of 8 hours",
    "not measured; limit 20 USD, 3.5 asserted",
    "limit 0.0000001 g",
    "T-b handed off from ada to bo (context pressure)",
    packet,
    "the parser",
    "the printer",
    "rerun the gate",
    "Ann amended the plan: Too slow",
    "Use tabs",
    "Use spaces",
    "Reformat",
    "C3 irreducible ambiguity",
    "Answer relayed by bot (unconfirmed): Euros",
    "Nobody has answered yet.",
  ]);
  const markdown = reportMarkdown(report);
  expect(markdown).toContain("| T-a: Do part a | done | AC-a: cat said.txt src/a.txt | passed | observed |");
  expect(markdown).toContain(
    '```mermaid\nflowchart LR\n  t0["T-a · done"]\n  t1["T-b · blocked"]\n  t0 --> t1',
  );
});

test("a parked run's report shows its lanes, its epochs, the waiting packet and what it needs", async () => {
  const { ref, run, env } = await swarmPlan({ agents: { ada: "exit 75" } });
  expect((await run(["--as", "lee"])).exitCode).toBe(6);
  const report = await buildReport({ ...ref, env: { ...process.env, ...env } });
  expect(report).toMatchObject({ verdict: "blocked", handoffs: [{ status: "pending" }] });
  expectInBoth(report, [
    "Epoch 1: lee took the lead",
    "agent on ada: usage limit",
    report.handoffs[0].packet,
    "C7 capacity exhausted",
    "Epoch 2: lee released the plan",
  ]);
  expect(reportHtml(report).match(/(?<=<svg height="\d+" role="group" aria-label=")[^"]+/g)).toEqual([
    "Lead",
    "ada",
    "Handoffs",
    "Escalations",
  ]);
});

test("a log cannot close its fence, and neither a secret nor a file outside the plan is shown", async () => {
  const { ref, repo, dir } = await approvedPlan({ tasks: [{ id: "a", check: "cat out.txt" }] });
  repo.write({ "out.txt": "```\nhunter2-hunter2-hunter2\n", "private.txt": "my diary" });
  await startTask(ref, { task: "T-a" });
  await runGate(ref, { task: "T-a", criterion: "AC-a" });
  const report = await buildReport({ ...ref, env: { ...process.env, API_TOKEN: "hunter2-hunter2-hunter2" } });
  expect(reportMarkdown(report)).toMatch(/^````text\n.*^```$.*^````$/ms);
  expect(JSON.stringify(report)).not.toContain("hunter2");

  const log = join(dir, report.tasks[0].criteria[0].run.log.path);
  rmSync(log);
  symlinkSync(repo.path("private.txt"), log);
  const linked = await buildReport(ref);
  expectInBoth(linked, ["Does not verify", "Not shown: the file is missing, or lies outside the plan."]);
  expect(JSON.stringify(linked)).not.toContain("my diary");
});

test("a damaged journal, a broken packet and a criterion that no task checks are each named", async () => {
  const { acceptance } = draftContract({ tasks: [{ id: "a" }, { id: "spare" }] });
  const { ref, repo, dir, journal } = await approvedPlan({ contract: { acceptance } });
  appendFileSync(journal, "garbage\nmore garbage\n");
  repo.write({ [`${dir}/analysis_results/handoff/20260101T000000000000Z-T-a.json`]: "{" });
  const report = await buildReport(ref);
  expectInBoth(report, ["Does not verify", "dwp ledger repair", "AC-spare: Part spare works.", "Z-T-a.json"]);
  expect(reportHtml(report)).toContain("It cannot be read as a packet.");
});

test("the Markdown of a large plan fits a pull request, and the page leaves no task out", async () => {
  const tasks = Array.from({ length: 1000 }, (_, at) => ({
    id: `part-${at}`,
    after: at % 5 ? [`part-${at - 1}`] : [],
  }));
  const report = await buildReport((await approvedPlan({ tasks })).ref);
  const markdown = reportMarkdown(report);
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown).toContain("_800 more are in the full report");
  expect(reportHtml(report).match(/<div class="task" id="T-part-\d+">/g)).toHaveLength(1000);
});

test("times are shown in UTC, whatever their offset", () => {
  expect(timeOf("2026-01-01T01:30:00.5+02:00")).toBe("2025-12-31 23:30:00");
  expect(timeOf("2026-13-01T00:00:00Z")).toBe("2026-13-01 00:00:00");
});

describePublished("reports of the reference's plans", () => {
  test.for([
    ["a-v7-happy-path", "3 of 3 tasks done"],
    ["b-v6-plan", "2 of 2 tasks done"],
    ["c-amended", "Alex amended the plan: Cents, and the largest price"],
    ["d-unicode-numbers", "signed off by Zoë Müller"],
  ])("%s", async ([name, phrase]) => {
    const source = join(PUBLISHED, "plans", name);
    const folder = readdirSync(source).find((entry) => entry.startsWith("PLAN_"));
    const dir = gitRepo().path(".dwp/plans", folder);
    cpSync(join(source, folder), dir, { recursive: true });
    expectInBoth(await buildReport({ dir }), [
      "Complete, with",
      "Judged by the reference's looser rule",
      phrase,
    ]);
  });
});
