import { orThrow, parseJson, prettyJson } from "@dwp/wire";
import { describe, expect, test } from "vitest";
import {
  commandName,
  contractId,
  indexContract,
  policyOf,
  readContract,
  readDraft,
  schedulingOf,
} from "../src/index.ts";
import { lintContract, policyDependency, stamped } from "../src/internal.ts";
import { contract, criterion, documentOf, refusalOf, task } from "./builder.ts";

const load = (edit) => readContract(documentOf(contract(edit)));
const draft = (edit) => readDraft(documentOf(contract(edit)));
const limit = (c) => c.resource_envelope.limits[0];
const policy = (detail, fields = {}) => ({ ...policyDependency({}), detail, ...fields });

describe("identity", () => {
  test.each([
    ['{"b":1,"contract_id":"x","a":{"contract_id":"y"}}', "6075aab67adf5438"],
    ['{"😀":1,"～":2,"a":3,"Z":4}', "1e6a2ccb217503cc"],
    ['{"9":1,"10":2,"__proto__":3}', "5d684dd01d247811"],
    ['{"n":[1,1.0,1e2,1.50,-0,-0.0]}', "a0a9ad4206e455c0"],
    ['{"n":9007199254740993}', "4ac8309cc76123ef"],
  ])("%s has the id that Python gives it", (json, start) => {
    expect(contractId(parseJson(json)).slice(0, 16)).toBe(start);
  });

  test("a stamped contract that was edited is refused, but a draft gets a new id", () => {
    const edited = documentOf({ ...stamped(contract()), title: "edited" });
    expect(refusalOf(readContract(edited)).message).toContain("contract.contract_id: does not match");
    expect(orThrow(readDraft(edited)).contract).toEqual({ ...contract(), title: "edited" });
  });
});

describe("at every load", () => {
  test.each([
    ["contract.extra: unknown field", (c) => (c.extra = 1)],
    ["contract.outcome.statement: must not be blank", (c) => (c.outcome.statement = " \x1c")],
    ["contract.revision: must be a whole number", (c) => (c.revision = parseJson("1.0"))],
    ["revision 1 has no parent", (c) => (c.parent_contract_id = "a".repeat(64))],
    ["revision 2 must name its parent", (c) => (c.revision = 2)],
    ["tasks[1].id: duplicate id T-a", (c) => c.tasks.push(task("a"))],
    ["criteria[1].id: duplicate id AC-a", (c) => c.acceptance.criteria.push(criterion("a"))],
    ["limits[1].id: duplicate id h", (c) => c.resource_envelope.limits.push(limit(c))],
    ["invariants[1].id: duplicate", (c) => (c.invariants = Array(2).fill({ id: "INV-a", statement: "s" }))],
    ["allowed_paths: must not be empty", (c) => (c.scope.allowed_paths = [])],
    ["touched_surface: must not be empty", (c) => (c.tasks[0].touched_surface = [])],
    ["both granted and not granted", (c) => (c.permissions.not_granted = ["gate_command_exec"])],
    ["reserve 3 exceeds the limit", (c) => (limit(c).reserve = 3)],
    ["metering_source: is missing", (c) => (limit(c).enforcement = "enforced")],
    ["prerequisites[0]: unknown task T-b", (c) => (c.tasks[0].prerequisites = ["T-b"])],
    ["unknown criterion AC-b", (c) => (c.tasks[0].gate_intent[0].criterion = "AC-b")],
    ["cycle: T-a requires itself (", (c) => (c.tasks[0].prerequisites = ["T-a"])],
    ["accepted_evidence[0]: must be", (c) => (c.acceptance.criteria[0].accepted_evidence = ["observed\n"])],
    ["the policy is not valid JSON", (c) => (c.dependencies = [policy("{")])],
    ["policy.protects: unknown field", (c) => (c.dependencies = [policy('{"protects":[]}')])],
    [
      "must be a regular expression",
      (c) => (c.dependencies = [policy('{"checks":{"AC-a":{"expect":"("}}}')]),
    ],
    ["one policy at most", (c) => (c.dependencies = [policy("{}"), policy("{}")])],
    [
      "no policy newer than dwp/policy/v2",
      (c) => (c.dependencies = [policy("{}", { name: "dwp/policy/v3" })]),
    ],
    ["policy.shell: needs the name dwp/policy/v2", (c) => (c.dependencies = [policy('{"shell":"bash"}')])],
  ])("%s", (message, edit) => {
    expect(refusalOf(load(edit)).message).toContain(message);
    expect(refusalOf(draft(edit)).message).toContain(message);
  });

  test("parallel_safe is unknown to v6", () => {
    const v6 = (c) => Object.assign(c, { schema: c.schema.replace("v7", "v6") });
    expect(load(v6)).toMatchObject({ revision: 1 });
    const { message } = refusalOf(load((c) => (v6(c).tasks[0].parallel_safe = true)));
    expect(message).toContain("tasks[0].parallel_safe: unknown field");
  });

  test("a problem names its file, line and field", () => {
    const broken = contract((c) => (c.tasks[0].id = "one"));
    const line =
      prettyJson(broken)
        .split("\n")
        .findIndex((text) => text.includes('"one"')) + 1;
    expect(refusalOf(readContract(documentOf(broken))).message).toBe(
      `draft.json is not a valid contract:\n  contract.tasks[0].id: must be a task id such as T-add-login, not "one" (draft.json:${line})`,
    );
  });

  test.each([null, [], "text", 3])("%j is refused, not thrown", (value) => {
    expect(refusalOf(readContract(documentOf(value))).code).toBe("invalid_contract");
    expect(refusalOf(readDraft(documentOf(value))).code).toBe("invalid_contract");
  });

  test.each(["plan-contract/v9", "plan-state/v2"])("%s is named as another generation", (label) => {
    const refusal = refusalOf(load((c) => (c.schema = `https://deepworkplan.com/schema/${label}.json`)));
    expect(refusal).toMatchObject({ code: "other_generation", message: expect.stringContaining(label) });
  });
});

describe("what the reference accepts beyond its schema is read unchanged, but never written", () => {
  test.each([
    ["a null parent", (c) => (c.parent_contract_id = null)],
    ["a long title", (c) => (c.title = "x".repeat(201))],
    ["any metering source", (c) => (limit(c).metering_source = 0)],
    ["an infinite limit", (c) => (limit(c).limit = Infinity)],
    ["a newline after a pattern", (c) => (c.plan += "\n")],
    ["digits of another script", (c) => (c.spec_version = "٧.0.0")],
  ])("%s", (_name, edit) => {
    expect(load(edit)).toEqual(contract(edit));
    expect(refusalOf(draft(edit)).code).toBe("invalid_contract");
  });
});

describe("drafts only", () => {
  test.each([
    ["accepts only imported evidence", (c) => (c.acceptance.criteria[0].accepted_evidence = ["imported"])],
    ['runs "make", which is not in', (c) => (c.tasks[0].gate_intent[0].check = "/usr/bin/make test")],
    ["names the task T-b", (c) => (c.dependencies = [policyDependency({ tasks: { "T-b": {} } })])],
    ["names the criterion AC-b", (c) => (c.dependencies = [policyDependency({ checks: { "AC-b": {} } })])],
    [
      "names the limit x",
      (c) => (c.dependencies = [policyDependency({ tasks: { "T-a": { cost: { x: 1 } } } })]),
    ],
  ])("%s", (message, edit) => {
    const document = documentOf(contract(edit));
    expect(load(edit)).toEqual(contract(edit));
    expect(refusalOf(draft(edit)).message).toContain(message);
    const finding = [expect.stringContaining(message)];
    expect(lintContract(document)).toMatchObject({ errors: finding, warnings: [] });
    expect(lintContract(document, { recorded: true })).toMatchObject({ errors: [], warnings: finding });
  });

  test("an unowned criterion is a warning, unless a control closes it", () => {
    const control = { kind: "regression", rationale: "r" };
    const { warnings } = draft((c) =>
      c.acceptance.criteria.push(criterion("b"), criterion("c", { control })),
    );
    expect(warnings).toEqual([expect.stringContaining("AC-b is in no task's gate_intent")]);
  });

  test("the check of a sign-off is prose, not a command", () => {
    const signoff = (c) => {
      c.acceptance.criteria[0].accepted_evidence = ["asserted"];
      c.tasks[0].gate_intent[0].check = "Someone reads the guide";
    };
    expect(draft(signoff).warnings).toEqual([]);
  });
});

describe("size", () => {
  const chain = (length) => (c) => {
    const link = (n) => task(`n${n}`, { prerequisites: n + 1 < length ? [`T-n${n + 1}`] : [] });
    c.tasks = Array.from({ length }, (_, n) => link(n));
  };

  test("a chain of 10,000 tasks is ordered, prerequisites first", () => {
    const { order } = indexContract(orThrow(load(chain(10_000))));
    expect([order.length, order[0].id, order.at(-1).id]).toEqual([10_000, "T-n9999", "T-n0"]);
  });

  test("one more is refused, naming the limit", () => {
    const refusal = refusalOf(load((c) => (c.tasks = Array(10_001).fill(0))));
    expect(refusal).toMatchObject({ code: "limit_exceeded", message: expect.stringContaining("10,000") });
  });

  test("a long cycle, and a long list of problems, are cut short", () => {
    const ring = (c) => {
      chain(100)(c);
      c.tasks.at(-1).prerequisites = ["T-n0"];
    };
    expect(refusalOf(load(ring)).message).toMatch(/T-n0 requires itself through T-n1, .* and 89 more/);
    expect(refusalOf(load((c) => (c.tasks = Array(50).fill(0)))).message).toMatch(/and 30 more problems$/);
  });
});

test("the policy need not be canonical, and is empty when absent", () => {
  expect(policyOf(load((c) => (c.dependencies = [policy('{ "timeout": 60.0 }')])))).toEqual({ timeout: 60 });
  expect(policyOf(contract())).toEqual({});
});

test("scheduling has defaults, which never enter the contract", () => {
  const loaded = load((c) => (c.scheduling = { max_retries_per_gate: 0 }));
  expect(schedulingOf(loaded)).toMatchObject({ max_retries_per_gate: 0, max_adaptations_per_task: 3 });
  expect(loaded.scheduling).toEqual({ max_retries_per_gate: 0 });
});

test("a command's name is its first word after the last slash, with no shell parsing", () => {
  expect([" ./bin/go\ttest ./...", "CI=1 npm test"].map(commandName)).toEqual(["go", "CI=1"]);
});
