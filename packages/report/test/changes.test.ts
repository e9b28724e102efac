import { rmSync } from "node:fs";
import { runGate, startTask } from "@dwp/ledger";
import { expect, test } from "vitest";
import { approvedPlan } from "#kit/plan.ts";
import { buildReport, reportHtml } from "../src/document.ts";

const MOVED = "one\ntwo\nthree\nfour\nfive\n";
const ODD = 'src/é "b"\tc.txt';

test("a task's diff has every kind of change, marks the words that changed, and shows no secret", async () => {
  const files = {
    "src/a.txt": "let total = 1;\r\n-- rule\r\n",
    "src/old name.txt": MOVED,
    "src/gone.txt": "bye",
  };
  const { ref, repo } = await approvedPlan({ files, tasks: [{ id: "a", check: "true", touches: ["src/"] }] });
  await startTask(ref, { task: "T-a" });
  for (const path of ["src/old name.txt", "src/gone.txt"]) rmSync(repo.path(path));
  repo.write({
    "src/a.txt": "let total = 2;\r\n++ rule\r\n",
    "src/new name.txt": `${MOVED}six\n`,
    "src/big.txt": "line\n".repeat(12_001),
    "src/logo.png": new Uint8Array([0, 1, 2]),
    [ODD]: "<script> hunter2-hunter2-hunter2\n",
  });
  await runGate(ref, { task: "T-a", criterion: "AC-a" });

  const report = await buildReport({ ...ref, env: { ...process.env, API_TOKEN: "hunter2-hunter2-hunter2" } });
  const seen = report.tasks[0].changes[0].files.map(({ path, renamed_from, status, lines, hunks }) => [
    ...[renamed_from, path, status, lines?.added],
    hunks?.map(({ text }) => text).join(),
  ]);
  expect(seen).toEqual([
    [null, "src/a.txt", "changed", 2, "-let total = 1;\n--- rule\n+let total = 2;\n+++ rule"],
    [null, "src/big.txt", "added", 12_001, undefined],
    [null, "src/gone.txt", "deleted", 0, "-bye\n\\ No newline at end of file"],
    [null, "src/logo.png", "added", undefined, ""],
    ["src/old name.txt", "src/new name.txt", "changed", 1, " three\n four\n five\n+six"],
    [null, ODD, "added", 1, expect.stringMatching(/^\+<script> (?!.*hunter2)/)],
  ]);
  const page = reportHtml(report);
  expect(page).toContain('<div class="add" data-line="1">+let total = <mark>2</mark>;</div>');
  expect(page).toContain("dwp show T-a --diff");
  expect(page).not.toContain("<script>");
});
