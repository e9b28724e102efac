import { mkdirSync, rmSync, utimesSync } from "node:fs";
import { readJsonFile } from "@dwp/io";
import { expect, test } from "vitest";
import { approvedPlan, draftDocument } from "#kit/plan.ts";
import { liveApproval } from "../src/entries/queries.ts";
import { amend, locatePlan, materialize, runGate, startTask } from "../src/index.ts";
import { repairJournal } from "../src/internal.ts";

const refusal = (code, next = "") => expect.objectContaining({ code, next: expect.stringContaining(next) });

test("an empty contracts folder is no revision chain", async () => {
  const { ref, dir, journal, open } = await approvedPlan();
  for (const file of [journal, `${dir}/contract.json`]) rmSync(file);
  mkdirSync(`${dir}/contracts`);
  expect(open).toThrow(refusal("not_materialized"));
  await materialize(ref, { draft: draftDocument(), authority: "tester" });
  expect(open().records.approvals).toHaveLength(1);
});

test("a recorded contract that was edited is to be restored, not corrected", async () => {
  const { repo, dir, open } = await approvedPlan();
  const path = `${dir}/contract.json`;
  repo.write({ [path]: repo.read(path).replaceAll("grep ok", "grep no") });
  expect(open).toThrow(refusal("invalid_contract", "Undo the edit"));
});

test("an amended plan whose approval was damaged can be approved again", async () => {
  const { repo, ref, dir, journal, open } = await approvedPlan();
  const request = { authority: "tester", reason: "Better." };
  await amend(ref, {
    ...request,
    draft: draftDocument({ contract: { title: "Second", revision: undefined } }),
  });
  repo.write({ [journal]: repo.read(journal).replace(/[^\n]+\n$/, "damaged\n") });
  await repairJournal(ref);
  await expect(startTask(ref, { task: "a" })).rejects.toEqual(refusal("not_approved", "contract.r2.json"));

  await amend(ref, { ...request, draft: readJsonFile(`${dir}/contracts/contract.r2.json`) });
  expect([open().contract.revision, liveApproval(open())?.authority]).toEqual([2, "tester"]);
});

test("what a killed writer left is swept once it is a day old", async () => {
  const { repo, ref, dir } = await approvedPlan();
  const [old, fresh] = ["old", "fresh"].map((age) => [`${dir}/.tmp-${age}`, `${dir}/gates/T-a/.tmp-${age}`]);
  for (const path of [...old, ...fresh]) repo.write({ [path]: "half" });
  for (const path of old) utimesSync(path, 0, 0);
  await startTask(ref, { task: "a" });
  await runGate(ref, { task: "a", criterion: "a" });
  expect([...old, ...fresh].filter((path) => repo.has(path))).toEqual(fresh);
});

test("an old plan with a broken state file does not hide the plan beside it", async () => {
  const { repo, dir } = await approvedPlan();
  repo.write({ ".dwp/plans/PLAN_old_one/state.json": "{" });
  expect(locatePlan(undefined, repo.root, {})).toBe(dir);
});

test("repair says that it fixed a torn last line", async () => {
  const { repo, ref, journal } = await approvedPlan();
  repo.write({ [journal]: `${repo.read(journal)}{"torn` });
  expect(await repairJournal(ref)).toMatchObject({ mended: expect.stringContaining("damaged/") });
});
