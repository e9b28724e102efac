import { execFileSync } from "node:child_process";
import { lstatSync, symlinkSync } from "node:fs";
import { buildReport, reportHtml } from "@dwp/report/document";
import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { eventfulPlan, HOSTILE } from "../../../packages/report/test/eventful-plan.ts";

const CONTROL_CHARACTER = /(?![\n\t])[\p{Cc}\u202e]/u;

test("users' text stays text in Markdown and on the terminal", async () => {
  const { repo } = await eventfulPlan((words) => `${words} ${HOSTILE}`);
  const printed = await Promise.all(
    [["--markdown"], ["--out", "-"], ["--json"], []].map((args) =>
      repo.dwp(["report", ...args], { reject: true }),
    ),
  );
  for (const { stdout } of printed) expect(stdout).not.toMatch(CONTROL_CHARACTER);

  const prose = printed[0].stdout.replace(/^(`{3,})\w+\n.*?^\1$/gms, "");
  expect(prose).toContain(
    "&lt;script\\>alert(1)&lt;/script\\> a\\|b \\`c\\` \\[d\\](e) @<!-- -->team \\\\u001b",
  );
  expect(new Set(prose.match(/(?<=<)\w+/g))).toEqual(new Set(["details", "summary", "sub"]));
  expect(prose).not.toMatch(/^# f/m);
  const tables = prose.split("\n\n").filter((block) => block.startsWith("|"));
  const widths = tables.map((table) => [
    ...new Set(table.split("\n").map((row) => row.split(/(?<!\\)\|/).length - 2)),
  ]);
  expect(widths).toEqual([[5], [3], [3]]);
});

test("the file's name picks the format, and only an earlier report is replaced in the plan's folder", async () => {
  const { repo, dir, journal } = await approvedPlan();
  const report = (...args) => repo.dwp(["report", ...args]);
  const before = repo.read(journal);
  expect((await report()).stdout).toBe(
    `In progress. 0 of 1 task done. The records verify.\nWrote ${dir}/report.html\nWrote ${dir}/report.md\nNext: dwp start T-a`,
  );
  expect(repo.read(`${dir}/report.html`)).toMatch(/^<!doctype html>/);
  expect(repo.read(`${dir}/report.md`)).toMatch(/^## ⏳ In progress/);

  repo.write({ "old.md": "old", [`${dir}/report-by-hand.md`]: "mine" });
  symlinkSync("old.md", repo.path("link.md"));
  execFileSync("mkfifo", [repo.path("pipe")]);
  const outs = [
    `${dir}/report.md`,
    "new/folder/r.html",
    "link.md",
    `${dir}/report-by-hand.md`,
    journal,
    "pipe",
  ];
  const results = await Promise.all(outs.map((out) => report("--out", out)));
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 2, 2, 2]);
  expect(repo.read("new/folder/r.html")).toBe(repo.read(`${dir}/report.html`));
  expect(repo.read("old.md")).toBe(repo.read(`${dir}/report.md`));
  expect(lstatSync(repo.path("pipe")).isFIFO()).toBe(true);
  expect([repo.read(journal), repo.read(`${dir}/report-by-hand.md`)]).toEqual([before, "mine"]);
});

test("the report of an export leaves the export as it was", async () => {
  const { repo, dir } = await approvedPlan();
  repo.write({
    [`${dir}/report.html`]: reportHtml({ ...(await buildReport({ dir })), goal: "An older goal" }),
  });
  await repo.dwp(["ledger", "export", "--dest", "kept"], { reject: true });
  const { exitCode, stderr } = await repo.dwp(["report", "--plan", "kept"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("lies in an export")]);
  expect(repo.read("kept/report.html")).toContain("An older goal");
});
