import { policyOf } from "@dwp/contract";
import { openPlan } from "@dwp/ledger";
import { describe, expect, test } from "vitest";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";
import { planFileOf } from "../src/compile/reverse.ts";
import { addToList } from "../src/file/add-to-list.ts";
import { writePlanFile } from "../src/file/write.ts";
import { approve, draftPlan, proposeApproval } from "../src/index.ts";
import { proposeWidening, widen } from "../src/internal.ts";
import { changedTerms } from "../src/show/terms.ts";
import { compiled, planOf, task, tryCompile } from "./builder.ts";

const touching = (id: string, touches: string) =>
  `{id: ${id}, title: t, touches: ${touches}, check: make ${id}}`;
const marks = ({ tasks }) => tasks.map((one) => one.parallel_safe === true);
const SHARING = `parallel: true\n${planOf(touching("a", "[a, go.sum]"), touching("b", "[b, go.sum]"))}`;
const ALONE = `parallel: true\n${planOf(task("a"), task("b"), "{id: c, title: t, check: make c}")}`;

describe("compiling", () => {
  test("tasks that share only a lockfile stay parallel, except in a file that names v1", async () => {
    const { contract, warnings } = await compiled(SHARING);
    expect([marks(contract), warnings, policyOf(contract).tasks["T-b"]]).toEqual([
      [true, true],
      [],
      { lockfiles: ["go.sum"] },
    ]);
    expect(marks((await compiled(`schema: dwp/plan-file/v1\n${SHARING}`)).contract)).toEqual([false, false]);
  });

  test("a task with no touches overlaps every other, and leaves them parallel", async () => {
    const { contract, warnings } = await compiled(ALONE);
    expect([marks(contract), warnings]).toEqual([[true, true, false], []]);
    expect([contract.tasks[2].touched_surface, contract.scope.allowed_paths]).toEqual([["."], ["."]]);
    expect(policyOf(contract).scope).toBe("task");
    expect((await tryCompile(`schema: dwp/plan-file/v1\n${ALONE}`)).message).toContain("touches: is missing");
  });

  test("scope: plan reaches the plan's paths, and without any the repository", async () => {
    const pathsOf = async (top: string) =>
      (await compiled(`${top}\n${planOf(task("a"))}`)).contract.scope.allowed_paths;
    expect([await pathsOf("scope: plan"), await pathsOf("scope: plan\npaths: src")]).toEqual([
      ["."],
      ["src"],
    ]);
  });

  test.each([SHARING, ALONE, `scope: plan\n${SHARING}`])("adopting changes no term: %#", async (text) => {
    const { contract: live } = await compiled(text);
    const { contract } = await compiled(await writePlanFile(planFileOf(live)), { live });
    expect(changedTerms(live, contract)).toEqual([]);
  });

  test("a proposal names the repository's lockfiles that would follow", async () => {
    const files = ["pnpm-lock.yaml", "packages/a/package.json", "tools/Cargo.lock", "tools/Cargo.toml"];
    const repo = gitRepo({
      ...Object.fromEntries(files.map((name) => [name, "x"])),
      "plan.yaml": planOf(touching("a", "packages/a")),
    });
    const { dir } = await draftPlan("plan.yaml", { cwd: repo.root, env: {} });
    expect((await proposeApproval({ dir }, { cwd: repo.root, authority: "Robin" })).lockfiles).toEqual([
      "pnpm-lock.yaml",
    ]);
  });
});

test.each([
  ["t: a # why\nu: b\n", "t: [a, x] # why\nu: b\n"],
  ["t: 'a, b'\n", 't: ["a, b", x]\n'],
  ["t: >-\n  a\nu: b\n", "t: [a, x]\nu: b\n"],
  ["{t: a, u: b}", "{t: [a, x], u: b}"],
  ["t: [ 'a', ] # why\n", "t: [ 'a', x, ] # why\n"],
  ["t: [\n  a # why\n]\n", "t: [\n  a, x # why\n]\n"],
  ["t:\n    - a # why\n    # later\nu: b\n", "t:\n    - a # why\n    - x\n    # later\nu: b\n"],
  ["\ufeffu: b\r\nt:\r\n- a\r\n", "\ufeffu: b\r\nt:\r\n- a\r\n- x\r\n"],
  ["t:\n  - a", "t:\n  - a\n  - x"],
  ["u: &u [a]\nt: *u\n", "u: &u [a]\nt: [a, x]\n"],
  ["u: b\n", "u: b\n"],
])("a path is added to %j, and nothing else changes", async (before, after) => {
  expect(await addToList(before, ["t"], ["x"])).toBe(after);
});

describe("widening", () => {
  async function approved(text: string) {
    const repo = new Sandbox().write({ "plan.yaml": text, ".dwp/config.json": "{}" });
    const ref = { dir: (await draftPlan("plan.yaml", { cwd: repo.root, env: {} })).dir, env: {} };
    const request = { cwd: repo.root, authority: "Robin" };
    const propose = () => proposeApproval(ref, request);
    await approve(ref, await propose(), request);
    return {
      repo,
      propose,
      async allow(...paths: string[]) {
        const plan = openPlan(ref);
        await widen(ref, await proposeWidening(plan, plan.contract.tasks[0], paths), request);
        return openPlan(ref).contract;
      },
    };
  }

  test.each([
    ["a new path", SHARING, "docs/[id] x.md"],
    ["a lockfile", SHARING, "yarn.lock"],
    ["a path of a parallel task", SHARING, "b/x"],
    ["a path inside `paths`", `paths: [a, b, go.sum, docs]\n${SHARING}`, "docs/x"],
    ["a path outside `paths`", `paths: [a, b, go.sum]\nscope: plan\n${SHARING}`, "docs/x"],
    ["a path beside a task that runs alone", ALONE, "docs/x"],
    ["a path, under v1", `schema: dwp/plan-file/v1\n${SHARING}`, "docs/x"],
  ])("by %s leaves the plan file and the contract in agreement", async (_, text, path) => {
    const { repo, allow, propose } = await approved(`# Mine.\n${text}`);
    expect((await allow(path)).revision).toBe(2);
    expect([(await propose()).kind, repo.read("plan.yaml")]).toEqual([
      "unchanged",
      expect.stringMatching(/^# Mine/),
    ]);
    expect(repo.read("plan.yaml")).toContain(path);
  });

  test("approves no other edit to the plan file, and loses none", async () => {
    const { repo, allow, propose } = await approved(SHARING);
    repo.write({ "plan.yaml": SHARING.replace("make a", "make nothing") });
    expect((await allow("docs")).tasks[0].gate_intent[0].check).toBe("make a");
    expect((await propose()).changes.map(({ label }) => label)).toEqual(["AC-a"]);
  });

  test("leaves the file alone where an anchor would widen another task, and the file cannot then undo it", async () => {
    const text = planOf(touching("a", "&both [a]"), touching("b", "*both"));
    const { repo, allow, propose } = await approved(text);
    const { tasks } = await allow("docs");
    expect(tasks.map((one) => one.touched_surface.includes("docs"))).toEqual([true, false]);
    expect(repo.read("plan.yaml")).toBe(text);
    await expect(propose()).rejects.toMatchObject({ code: "plan_file_behind" });
  });
});
