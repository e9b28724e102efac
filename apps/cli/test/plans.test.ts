import { rmSync, utimesSync } from "node:fs";
import { listPlans } from "@dwp/ledger";
import { selectPlan } from "@dwp/ledger/folder";
import { allocatePlan } from "@dwp/ledger/internal";
import { expect, test } from "vitest";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";

const withPlans = (...names: string[]) =>
  new Sandbox().write(Object.fromEntries(names.map((name) => [`${name}/README.md`, ""])));

test("a plan is allocated, listed and resolved from anywhere in the repository", async () => {
  const repo = gitRepo({ "src/a": "" });
  const plans = (...args: string[]) =>
    repo.dwp(["plans", ...args], { cwd: repo.path("src"), stripFinalNewline: false });
  const dir = repo.path(".dwp/plans/PLAN_001_add_login");
  expect(await plans("list")).toMatchObject({ exitCode: 0, stdout: "" });
  expect((await plans("allocate", "add_login")).stdout).toBe(`${dir}\n`);
  expect((await plans("--plans-dir", "../.dwp/plans", "resolve", "1")).stdout).toBe(`${dir}\n`);
  expect(await repo.json(["plans", "list"])).toEqual({
    plans: [{ name: "PLAN_001_add_login", path: dir, id: 1, slug: "add_login" }],
  });
  expect(await plans("resolve", "2")).toMatchObject({ exitCode: 2, stdout: "" });
  expect(await plans("allocate", "a_b_c_d_e", "--max-words", "4")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("2 to 4 words"),
  });
});

test("racing processes each get an id of their own", async () => {
  const box = new Sandbox();
  const ids = [1, 2, 3, 4, 5, 6, 7, 8];
  const plans = await Promise.all(
    ids.map((n) => box.json(["plans", "--plans-dir", ".", "allocate", `plan_${n}`])),
  );
  expect(plans.map(({ id }) => id).sort()).toEqual(ids);
  expect(box.read(".next-plan-id")).toBe("9\n");
});

test("an id is above every folder and the counter, skips a taken name, and is never reused", async () => {
  const box = withPlans("PLAN_999_old_one").write({
    ".next-plan-id": "\uFEFF5\r\n",
    PLAN_1000_a_b: "a file",
  });
  const first = await allocatePlan(box.root, "a_b");
  rmSync(first.dir, { recursive: true });
  expect([first.name, (await allocatePlan(box.root, "a_b")).name]).toEqual([
    "PLAN_1001_a_b",
    "PLAN_1002_a_b",
  ]);
});

test.each(["one", "Add_login", "a__b", "a_b_c_d_e_f", "../a_b", "a_b\n"])(
  "the slug %j creates nothing",
  async (slug) => {
    const box = new Sandbox();
    await expect(allocatePlan(box.path("plans"), slug)).rejects.toMatchObject({ code: "invalid_slug" });
    expect(box.has("plans")).toBe(false);
  },
);

test.each(["", "0", "1.5", "many"])("the counter %j is refused", async (counter) => {
  const box = new Sandbox().write({ ".next-plan-id": counter });
  await expect(allocatePlan(box.root, "a_b")).rejects.toMatchObject({ code: "invalid_counter" });
  expect(listPlans(box.root)).toEqual([]);
});

test("plans list by id and then by name, and a selector names exactly one", () => {
  const names = ["PLAN_002_a_b", "PLAN_010_c_d", "PLAN_1000_c_d", "PLAN_001_a", "PLAN_e_f"];
  const { root } = withPlans(...names, "notes");
  expect(listPlans(root).map(({ name }) => name)).toEqual(names);
  const selectors = ["2", "PLAN_010_c_d", "latest", "PLAN_001_a", "PLAN_e_f"];
  expect(selectors.map((selector) => selectPlan(root, selector).name)).toEqual(names);
  expect(() => selectPlan(root, "c_d")).toThrow(/several plans/);
  expect(() => selectPlan(root, "1")).toThrow(/No plan matches/);
});

test("latest refuses a tie, and is the newest folder when none is numbered", () => {
  expect(() => selectPlan(withPlans("PLAN_001_a_b", "PLAN_001_c_d").root, "latest")).toThrow(/several plans/);
  const box = withPlans("PLAN_a_b", "PLAN_c_d");
  utimesSync(box.path("PLAN_c_d"), 1, 1);
  expect(selectPlan(box.root, "latest").name).toBe("PLAN_a_b");
});
