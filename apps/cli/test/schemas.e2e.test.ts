import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { disagreements, publishedValues } from "#kit/agreement.ts";
import { describePublished, schemaChecker } from "#kit/published.ts";
import { WORKSPACE } from "#kit/sandbox.ts";
import { SCHEMAS } from "../src/commands/schema/catalog.ts";

const files = SCHEMAS.map(({ label }) => `${label}.json`).sort();
const readJson = (...path) => JSON.parse(readFileSync(join(WORKSPACE, ...path), "utf8"));

describe("the files in schemas/", () => {
  test.each(SCHEMAS)("$label is frozen: its zod schema still generates it", async ({ label, jsonSchema }) => {
    const committed = readJson("schemas", `${label}.json`);
    expect(await jsonSchema()).toEqual(committed);
    expect(schemaChecker(committed)("not an object")).not.toEqual([]);
  });

  test("are exactly those of the catalog", () => {
    const found = readdirSync(join(WORKSPACE, "schemas"), { recursive: true });
    expect(found.filter((name) => name.endsWith(".json")).sort()).toEqual(files);
  });

  test("are each exported by one package, whose build copies them", () => {
    const exported = readdirSync(join(WORKSPACE, "packages"))
      .filter((name) => existsSync(join(WORKSPACE, "packages", name, "package.json")))
      .map((name) => readJson("packages", name, "package.json"))
      .filter(({ scripts }) => scripts.build.includes("schemas/copy-to-dist.js"))
      .flatMap(({ exports }) => Object.values(exports).filter((target) => typeof target === "string"));
    expect(exported.sort()).toEqual(files.map((file) => `./dist/schemas/${file}`));
  });
});

describePublished("our schemas agree with the published ones, on fixtures and on mutated copies", () => {
  // The published v6 contract has the name pattern from before plans were numbered.
  const isNumberedName = ({ put }) => put === "PLAN_001_one_two_three_four_five";

  test.each([
    ["plan-contract/v6", ["fixtures/v6/contract-minimal.json"], isNumberedName],
    ["plan-contract/v7", ["fixtures/v7/contract-minimal-v7.json"]],
    ["plan-manifest/v6", ["plans/b-v6-plan/PLAN_002_unit_converter/manifest.json"]],
    ["dwp-config/v1", ["fixtures/v7/config/config-full.json"]],
    ["plan-manifest/v7", ["fixtures/v7/manifest-v7.json"]],
    ["plan-snapshot/v6", ["plans/b-v6-plan/PLAN_002_unit_converter/state.json"]],
    ["journal-event/v6", ["fixtures/v6/journal-events.ndjson"]],
    ["journal-event/v7", ["fixtures/v7/journal-delegation-v7.ndjson"]],
    ["plan-contract/v8", ["fixtures/v8/PLAN_v8_reader_fixture/contract.json"]],
    ["journal-event/v8", ["fixtures/v8/PLAN_v8_reader_fixture/journal.ndjson"]],
    ["plan-snapshot/v8", ["fixtures/v8/state-blocked-v8.json"]],
  ])("%s", (label, paths, isKnown = undefined) => {
    expect(disagreements(label, paths.flatMap(publishedValues), isKnown)).toEqual([]);
  });

  test("journal-event/v7, for the types that it shares with v6", () => {
    const events = publishedValues("fixtures/v6/journal-events.ndjson");
    const asV7 = events.map((event) => ({ ...event, schema: event.schema.replace("v6", "v7") }));
    expect(disagreements("journal-event/v7", asV7)).toEqual([]);
  });

  test("v8, with an autonomy block and a resolved blocker", () => {
    const [contract] = publishedValues("fixtures/v8/PLAN_v8_reader_fixture/contract.json");
    const autonomy = {
      stall_budget: 10,
      promptable: ["local:w1:p2"],
      notify: ["dailybot"],
      brain: true,
      queue: "launch",
    };
    expect(disagreements("plan-contract/v8", [{ ...contract, autonomy }])).toEqual([]);
    const raised = publishedValues("fixtures/v8/PLAN_v8_reader_fixture/journal.ndjson").at(-1);
    const { reason: _r, needs: _n, class: _c, resolver: _v, ...bare } = raised;
    expect(disagreements("journal-event/v8", [{ ...bare, action: "resolved" }])).toEqual([]);
  });

  test("plan-snapshot/v6, with archives and an open criterion", () => {
    const [state] = publishedValues("plans/b-v6-plan/PLAN_002_unit_converter/state.json");
    const open = { criterion: "AC-a", satisfied: false, started_seq: 2, stale_seqs: [1] };
    const archives = [{ file: "journal-archive-000001-000002.ndjson", first_seq: 1, last_seq: 2 }];
    const sample = { ...state, archives, tasks: [{ ...state.tasks[0], criteria: [open] }] };
    expect(disagreements("plan-snapshot/v6", [sample])).toEqual([]);
  });
});
