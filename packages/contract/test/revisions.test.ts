import { expect, test } from "vitest";
import { contractId, linkProblems, planAmendment } from "../src/index.ts";
import { policyDependency, stamped } from "../src/internal.ts";
import { contract, criterion, documentOf, refusalOf, task } from "./builder.ts";

const live = stamped(contract());
const amend = (edit, from = live) => planAmendment(from, documentOf(contract(edit)));
const retitled = (fields) => (c) => Object.assign(c, { title: "new", ...fields });
const withCheckPolicy = (check) => (c) =>
  (c.dependencies = [policyDependency({ checks: { "AC-a": check } })]);

test("a draft that differs only in its chain fields amends nothing", () => {
  expect(amend((c) => (c.revision = 9))).toEqual({ kind: "unchanged" });
});

test.each([
  ["absent", { revision: undefined }],
  ["still the live contract's", {}],
  ["already right", { revision: 2, parent_contract_id: live.contract_id }],
])("chain fields that are %s give the next revision", (_name, fields) => {
  const { contract: revised } = amend(retitled(fields));
  expect(revised).toMatchObject({ revision: 2, parent_contract_id: live.contract_id });
  expect(revised.contract_id).toBe(contractId(revised));
  expect(linkProblems(revised, live)).toEqual([]);
});

test.each([
  ["must be revision 2", { revision: 3 }],
  ["must be revision 2", { revision: 2, parent_contract_id: "a".repeat(64) }],
  ["cannot rename the plan", { plan: "PLAN_002_other_name" }],
  ["keeps its generation", { schema: live.schema.replace("v7", "v6") }],
])("%s: %j", (message, fields) => {
  expect(refusalOf(amend(retitled(fields))).message).toContain(message);
});

test("a revision must change something", () => {
  const copy = { ...contract(), revision: 2, parent_contract_id: live.contract_id };
  expect(linkProblems(copy, live)).toEqual([
    { path: ["revision"], message: "changes nothing from its parent" },
  ]);
});

test.each([
  ["a new title", [], retitled({})],
  ["a longer timeout", [], withCheckPolicy({ timeout: 900, silent: false })],
  ["another statement", ["AC-a"], (c) => (c.acceptance.criteria[0].statement = "other")],
  ["another check", ["AC-a"], (c) => (c.tasks[0].gate_intent[0].check = "node b.js")],
  ["an expected pattern", ["AC-a"], withCheckPolicy({ expect: "ok" })],
  ["leave to be silent", ["AC-a"], withCheckPolicy({ silent: true })],
])("%s voids the evidence of %j", (_name, voided, edit) => {
  expect(amend(edit).changes.evidence_invalidated).toEqual(voided);
});

test("with several owners, a change to the check of any one counts", () => {
  const twoOwners = (c) =>
    c.tasks.push(task("b", { gate_intent: [{ criterion: "AC-a", check: "node a.js" }] }));
  const { changes } = amend((c) => {
    twoOwners(c);
    c.tasks[0].gate_intent[0].check = "node other.js";
  }, contract(twoOwners));
  expect(changes).toMatchObject({ evidence_invalidated: ["AC-a"], affected_tasks: ["T-a", "T-b"] });
});

test("added and removed criteria are described on both sides", () => {
  const { changes } = amend((c) => {
    c.acceptance.criteria = [criterion("b")];
    c.tasks = [task("b", { gate_intent: [{ criterion: "AC-b", check: "node b.js" }] })];
  });
  expect(changes).toEqual({
    evidence_invalidated: ["AC-a", "AC-b"],
    affected_tasks: ["T-a", "T-b"],
    original_criterion: "AC-a: a passes; AC-b: absent",
    revised_criterion: "AC-a: removed; AC-b: b passes",
  });
});
