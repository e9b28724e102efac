import { policyOf } from "@dwp/contract";
import { expect, test } from "vitest";
import { NEW_DEFAULTS } from "../src/compile/new-defaults.ts";
import { planFileOf } from "../src/compile/reverse.ts";
import { writePlanFile } from "../src/file/write.ts";
import { changedTerms, termsOf } from "../src/show/terms.ts";
import { compiled, planOf, task, tryCompile } from "./builder.ts";

const UNNAMED = planOf(task("a"));
const V1 = `${UNNAMED}schema: dwp/plan-file/v1\n`;
const V2 = `${UNNAMED}schema: dwp/plan-file/v2\n`;

const contractOf = async (text, live = undefined) => (await compiled(text, { live })).contract;
const policyNames = ({ dependencies }) => dependencies.map(({ name }) => name);

test.each([UNNAMED, V2])(
  "a new plan has the new defaults in its policy, and approval shows each",
  async (text) => {
    const contract = await contractOf(text);
    expect([policyNames(contract), policyOf(contract)]).toEqual([["dwp/policy/v2"], NEW_DEFAULTS]);
    expect(termsOf(contract)).toContainEqual({ subject: "plan", label: "shell", value: "bash" });
    expect(changedTerms(await contractOf(V1), contract)).toHaveLength(Object.keys(NEW_DEFAULTS).length);
  },
);

test("a file that names v1 gets none of them, and a policy that release 0.1 can read", async () => {
  expect(policyNames(await contractOf(V1))).toEqual([]);
  expect(policyNames(await contractOf(`${V1}protect: [ci.yml]`))).toEqual(["dwp/policy/v1"]);
});

test("a file that names v1 and uses a newer field is told what to change", async () => {
  const { message } = await tryCompile(`${V1}shell: bash`);
  expect(message).toContain("plan.yaml:6:1: shell: needs `schema: dwp/plan-file/v2`; change that line");
});

test("a plan approved as v1 keeps its terms until its file asks for more", async () => {
  const live = await contractOf(V1);
  expect(changedTerms(live, await contractOf(UNNAMED, live))).toEqual([]);
  expect(policyOf(await contractOf(`${UNNAMED}protect: x`, live))).toEqual({ protect: ["x"] });
  expect(policyOf(await contractOf(`${UNNAMED}shell: bash`, live))).toEqual({ shell: "bash" });
  expect(policyOf(await contractOf(V2, live))).toEqual(NEW_DEFAULTS);
});

test("taking a setting out of the file brings its default back", async () => {
  const live = await contractOf(`${UNNAMED}shell: sh`);
  expect(policyOf(live).shell).toBe("sh");
  expect(policyOf(await contractOf(UNNAMED, live))).toEqual(NEW_DEFAULTS);
});

test.each([
  ["dwp/plan-file/v1", V1, V1],
  ["dwp/plan-file/v2", V2, V2],
  ["dwp/plan-file/v2", `${V2}shell: sh`, V2],
  [expect.toBeOneOf([undefined, "dwp/plan-file/v2"]), `${UNNAMED}shell: bash`, V1],
])("a contract is written as %s, and that file proposes no change", async (schema, text, first) => {
  const live = await contractOf(text, await contractOf(first));
  const file = planFileOf(live);
  expect(file.schema).toEqual(schema);
  expect(changedTerms(live, await contractOf(await writePlanFile(file), live))).toEqual([]);
});

test("a value's type follows from its field, with quotes or without", async () => {
  const withValues = (seconds, yes, count) =>
    contractOf(
      `${planOf(`&a {id: a, title: t, touches: a, cost: {spend: ${count}}, check: {run: x, timeout: ${seconds}, silent: ${yes}}}`, `{<<: *a, id: b, parallel: ${yes}}`)}` +
        `timeout: ${seconds}\nunattended: ${yes}\nscheduling: {max_retries_per_gate: ${count}}\nlimits: {spend: {limit: ${count}, unit: USD}}`,
    );
  const clean = await withValues("90", "true", "2");
  expect(policyOf(clean)).toMatchObject({ timeout: 90, checks: { "AC-a": { timeout: 90, silent: true } } });
  expect(await withValues('"90"', '"true"', '"2"')).toEqual(clean);
  expect(await withValues("'90 '", "Yes", "'2.0'")).toEqual(clean);
});

test("a contract is v7 unless its file asks for v8, and keeps its generation", async () => {
  const v8 = await contractOf(
    `${UNNAMED}generation: v8\nautonomy: {stall_budget: "5", promptable: [local:w1:p2]}`,
  );
  expect(v8).toMatchObject({ schema: expect.stringContaining("/v8."), autonomy: { stall_budget: 5 } });
  expect(await contractOf(await writePlanFile(planFileOf(v8)))).toEqual(v8);
  expect(changedTerms(v8, await contractOf(UNNAMED, v8))).toMatchObject([{ label: "autonomy" }]);

  const live = await contractOf(UNNAMED);
  expect(live.schema).toContain("/v7.");
  expect((await tryCompile(`${UNNAMED}generation: v8`, { live })).message).toContain(
    "this plan is v7 for life",
  );
  expect((await tryCompile(`${UNNAMED}autonomy: {brain: true}`)).message).toContain("needs `generation: v8`");
});
