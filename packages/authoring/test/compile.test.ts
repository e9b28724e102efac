import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isGranted, policyOf } from "@dwp/contract";
import { canonicalJson } from "@dwp/wire";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { describePublished, publishedSchema, schemaChecker } from "#kit/published.ts";
import { WORKSPACE } from "#kit/sandbox.ts";
import { compile } from "../src/compile/index.ts";
import { planFileOf } from "../src/compile/reverse.ts";
import { slugOf } from "../src/file/names.ts";
import { writePlanFile } from "../src/file/write.ts";
import { changedTerms } from "../src/show/terms.ts";
import { planFileSchema } from "../src/v2.ts";
import { compiled, EVERY_FIELD, NEWER_FIELDS, planOf, task } from "./builder.ts";

const contractOf = async (text) => (await compiled(text)).contract;

test("the least plan grants no git, agents or network, and draws no warning", async () => {
  const { contract, warnings } = await compiled(planOf(task("a"), task("T-b", "after: [T-a]")));
  expect(warnings).toEqual([]);
  expect(contract).toMatchObject({
    permissions: { granted: ["gate_command_exec", "fs_write_plan_scope", "fs_write_repo_scope"] },
    scope: { allowed_paths: ["src/a.js", "src/T-b.js"], allowed_command_classes: ["grep"] },
    tasks: [
      { id: "T-a", gate_intent: [{ criterion: "AC-a", check: "grep ok src/a.js" }] },
      { id: "T-b", prerequisites: ["T-a"] },
    ],
  });
});

test("unattended grants git, delegation and metering, but the network only on request", async () => {
  const contract = await contractOf(`${planOf(task("a"))}unattended: true`);
  const names = ["git_operations", "agent_delegation", "host_adapter_metering", "network_access"];
  expect(names.map((name) => isGranted(contract, name))).toEqual([true, true, true, false]);
  expect(isGranted(await contractOf(EVERY_FIELD), "network_access")).toBe(true);
});

test("every policy setting reaches the policy", async () => {
  expect(policyOf(await contractOf(EVERY_FIELD))).toEqual({
    setup: ["npm ci", "npm run build"],
    copy: [".env"],
    outputs: ["junit.xml"],
    protect: [".github/"],
    review: "final",
    timeout: 1800,
    checks: { "AC-dishes": { timeout: 90, expect: "pass \\d+" }, "AC-lint": { silent: true } },
    tasks: {
      "T-dishes": { tests: ["test/dishes.test.js"], cost: { spend: 2 } },
      "T-kitchen": { child: { repo: "../kitchen", plan: "new_dishes" } },
    },
    invariants: { "INV-builds": { check: "npm run build" } },
  });
});

test("a sign-off accepts only a person's word, and a child plan is verified", async () => {
  const { acceptance, tasks } = await contractOf(EVERY_FIELD);
  expect(acceptance.criteria[2]).toMatchObject({ id: "AC-guide-signoff", accepted_evidence: ["asserted"] });
  expect(tasks[2].gate_intent[0].check).toBe("cd ../kitchen && dwp verify --plan new_dishes --complete");
});

test.each([
  ["20 USD", 20, "USD"],
  ["$1,250.50", 1250.5, "USD"],
  ["500,000 tokens", 500_000, "tokens"],
  ["1.5h", 1.5, "h"],
])("the limit %s is enforced", async (text, limit, unit) => {
  const { resource_envelope } = await contractOf(`${planOf(task("a"))}limits:\n  cap: ${text}`);
  expect(resource_envelope.limits).toMatchObject([{ id: "cap", limit, unit, enforcement: "enforced" }]);
});

test("what YAML would take for a number or a boolean stays as it was typed", async () => {
  const { tasks } = await contractOf(planOf("{id: 01, title: 1.10, touches: [2026], check: true, after: }"));
  expect(tasks).toMatchObject([
    { id: "T-01", title: "1.10", touched_surface: ["2026"], gate_intent: [{ check: "true" }] },
  ]);
});

test("anchors and merge keys share settings", async () => {
  const { tasks } = await contractOf(planOf(`&base ${task("a")}`, "{<<: *base, id: b}"));
  expect(tasks[1]).toMatchObject({ id: "T-b", touched_surface: ["src/a.js"] });
});

test.each([
  ["slug tool", "slug_tool"],
  ["Zoë's Café!", "zoes_cafe"],
  ["refactor", "refactor_plan"],
  ["a b c d e f g", "a_b_c_d_e"],
  ["菜单", "new_plan"],
])("the name %s gives the slug %s", (name, slug) => expect(slugOf(name)).toBe(slug));

test("the JSON Schema of plan files accepts every field", () => {
  const check = schemaChecker(JSON.parse(readFileSync(join(WORKSPACE, "schemas/plan-file/v1.json"), "utf8")));
  expect(check(parse(EVERY_FIELD))).toEqual([]);
  expect(check(parse(planOf(task("a", "control: maybe"))))).not.toEqual([]);
});

describePublished("a compiled contract", () => {
  test("validates against the published schema", async () => {
    const contract = JSON.parse(canonicalJson(await contractOf(EVERY_FIELD)));
    expect(publishedSchema("plan-contract-v7")(contract)).toEqual([]);
  });
});

const SAMPLES = [
  ["v1", EVERY_FIELD, 80],
  ["v2", NEWER_FIELDS, 50],
];

test.each(SAMPLES)(
  "a %s contract written as a plan file compiles to the same contract",
  async (_name, text) => {
    const contract = await contractOf(text);
    expect(await contractOf(await writePlanFile(planFileOf(contract)))).toEqual(contract);
  },
);

test.each(SAMPLES)(
  "every edit that changes a %s contract shows in the difference",
  async (_name, text, least) => {
    const live = await contractOf(text);
    const unseen = [];
    let edits = 0;
    for (const [path, edited] of editsOf(parse(text))) {
      if (!planFileSchema.safeParse(edited).success) continue;
      const source = {
        plan: edited,
        warnings: [],
        name: "plan.yaml",
        positionOf: () => ({ line: 1, col: 1 }),
      };
      const { contract } = compile(source, live);
      if (!contract || canonicalJson(contract) === canonicalJson(live)) continue;
      edits += 1;
      if (changedTerms(live, contract).length === 0) unseen.push(path);
    }
    expect(unseen).toEqual([]);
    expect(edits).toBeGreaterThan(least);
  },
);

describe("parallel", () => {
  const marks = ({ contract }) => contract.tasks.map((each) => each.parallel_safe === true);
  const entry = (id, touches, more = "") => `{id: ${id}, title: t, touches: ${touches}, check: x, ${more}}`;
  const yes = "parallel: true";

  test("marks tasks that meet the four conditions", async () => {
    const text = planOf(
      entry("a", "['src/*.js']"),
      entry("b", "['src/*.css']"),
      entry("c", "src", "after: [a, b], parallel: false"),
    );
    const result = await compiled(`${text}${yes}`);
    expect([marks(result), result.warnings]).toEqual([[true, true, false], []]);
  });

  test.each([
    ["its files overlap those of b", [task("a", yes), entry("b", "['**/*.js']")]],
    ["its files overlap those of b", [task("a", `${yes}, tests: t.js`), task("b", "tests: t.js")]],
    ["its output is not bounded", [entry("a", ".", yes)]],
    ["it has no gate that runs in this plan", [`{id: a, title: t, touches: x, signoff: y, ${yes}}`]],
    ["its gates run in its child plan", [`{id: a, title: t, child: {repo: lib, plan: 1}, ${yes}}`]],
  ])("is not set when %s", async (reason, tasks) => {
    const result = await compiled(planOf(...tasks));
    expect(marks(result)).not.toContain(true);
    expect(result.warnings).toEqual([
      expect.stringMatching(`^plan.yaml:4:\\d+: tasks.0..parallel: .*${reason}`),
    ]);
  });

  test("keeps an approved mark on approving again, but not when a new task overlaps it", async () => {
    const live = await contractOf(planOf(task("a", yes)));
    expect(marks(await compiled(planOf(task("a", yes)), { live }))).toEqual([true]);
    expect(marks(await compiled(planOf(task("a", yes), entry("b", "src")), { live }))).toEqual([
      false,
      false,
    ]);
  });

  test("only warns of shared interfaces, as the standard does", async () => {
    const result = await compiled(planOf(entry("a", "package.json", yes), entry("b", "db/schema.sql", yes)));
    expect(marks(result)).toEqual([true, true]);
    expect(result.warnings).toEqual([
      expect.stringMatching(/^plan.yaml:5:\d+: tasks.1..touches: .*shared interface/),
    ]);
  });
});

/** Each value of a plan file, once removed and once changed. */
function* editsOf(node, path = "") {
  if (typeof node !== "object") {
    yield [path, typeof node === "boolean" ? !node : node + (typeof node === "number" ? 1 : "x")];
    return;
  }
  for (const [key, member] of Object.entries(node)) {
    const put = (value) => (Array.isArray(node) ? node.with(key, value) : { ...node, [key]: value });
    yield [`${path}/${key} removed`, Array.isArray(node) ? node.toSpliced(key, 1) : put(undefined)];
    for (const [where, edited] of editsOf(member, `${path}/${key}`)) yield [where, put(edited)];
  }
}
