import { readFileSync } from "node:fs";
import { join } from "node:path";
import { orThrow, parseDocument, prettyJson } from "@dwp/wire";
import { expect, test } from "vitest";
import { describePublished, PUBLISHED } from "#kit/published.ts";
import { manifestFor, planAmendment, readContract, readDraft } from "../src/index.ts";
import { stamped } from "../src/internal.ts";

const text = (path) => readFileSync(join(PUBLISHED, "plans", path), "utf8");
const document = (path) => orThrow(parseDocument(text(path), path));

describePublished("plans that the reference wrote", () => {
  test.each([
    ["a-v7-happy-path", "PLAN_001_slug_tool"],
    ["b-v6-plan", "PLAN_002_unit_converter"],
    ["c-amended", "PLAN_003_basket_total"],
    ["d-unicode-numbers", "PLAN_004_cafe_menu"],
  ])("the draft of %s gives its contract and manifest, byte for byte", (folder, plan) => {
    const { contract } = orThrow(readDraft(document(`${folder}/drafts/contract.json`)));
    expect(prettyJson(stamped(contract))).toBe(text(`${folder}/${plan}/contract.json`));
    expect(prettyJson(manifestFor(contract))).toBe(text(`${folder}/${plan}/manifest.json`));
  });

  test("an amendment gives the same revision and the same event fields", () => {
    const plan = "c-amended/PLAN_003_basket_total";
    const live = orThrow(readContract(document(`${plan}/contract.json`)));
    const { contract, changes } = orThrow(planAmendment(live, document("c-amended/drafts/contract.r2.json")));
    const events = text(`${plan}/journal.ndjson`).trim().split("\n").map(JSON.parse);
    expect(prettyJson(contract)).toBe(text(`${plan}/contracts/contract.r2.json`));
    expect(events.find(({ type }) => type === "amendment")).toMatchObject(changes);
  });
});
