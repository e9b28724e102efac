import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { delegablePlan } from "#kit/delegation.ts";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";
import { finishDelegation, integrate, landDelegation, planWorktree } from "../src/internal.ts";
import { delegate, launch } from "./support.ts";

const WORK = "echo ok > src/a.txt";

const stateOf = (repo) => [
  repo.git("rev-parse", "HEAD"),
  repo.git("status", "--porcelain"),
  repo.git("diff", "HEAD"),
];
const branchesOf = (repo) =>
  repo.git("branch", "--list", "dwp/*", "--format=%(refname:short)").split("\n").filter(Boolean);

describe("integration", () => {
  test("a workspace that lost its .git is never taken for part of a repository above it", async () => {
    const above = gitRepo({ dotfile: "x" });
    const plan = await delegablePlan({}, { env: { XDG_STATE_HOME: above.root } });
    const { run } = await delegate(plan, `${WORK}; rm -rf .git`);
    const before = stateOf(above);

    expect((await integrate(plan.ref, run)).files).toEqual(["src/a.txt"]);
    expect(stateOf(above)).toEqual(before);
  });

  test("never brings in the plan's records, even if the agent commits some", async () => {
    const plan = await delegablePlan();
    const { run } = await delegate(
      plan,
      `${WORK}; mkdir .dwp; echo x > .dwp/x; git add -f .dwp; git commit -qm x`,
    );
    expect((await integrate(plan.ref, run)).files).toEqual(["src/a.txt"]);
  });

  test("merges commits and leftovers once, past the parent's unrelated edits, then removes the worktree", async () => {
    const plan = await delegablePlan({
      tasks: [{ id: "a", touches: ["src/a.txt", "src/gone.txt"] }],
      policy: { outputs: ["report.xml"], tasks: { "T-a": { tests: ["test/a.txt"] } } },
      files: { "src/gone.txt": "x" },
    });
    const { repo } = plan;
    const { run } = await delegate(
      plan,
      `${WORK}; git add -A; git commit -qm a; mkdir test; touch test/a.txt report.xml; rm src/gone.txt`,
    );
    repo.write({ "staged.txt": "s", "src/old.txt": "edited" }).git("add", "staged.txt");
    const status = repo.git("status", "--porcelain");

    const landed = await landDelegation(plan.ref, run);
    expect(landed).toMatchObject({ outcome: "merged", files: ["src/a.txt", "src/gone.txt", "test/a.txt"] });
    expect([repo.read("src/a.txt"), repo.has("report.xml"), repo.git("status", "--porcelain")]).toEqual([
      "ok\n",
      false,
      status,
    ]);
    expect([existsSync(run.cwd), branchesOf(repo)]).toEqual([false, []]);
    expect(await integrate(plan.ref, run)).toMatchObject({
      outcome: "already_merged",
      commit: landed.commit,
    });
    expect(repo.git("rev-parse", "HEAD")).toBe(landed.commit);
  });

  test.each([
    ["a file outside the surface", "echo x > src/b.txt", "out_of_scope", "src/b.txt"],
    ["a protected file", "echo x > lib/keep.txt", "protected_path_changed", "lib/keep.txt"],
    ["a secret", `echo ghp_$(printf 'a1%.0s' $(seq 18)) > lib/key.txt`, "secret_in_work", "lib/key.txt"],
    ["a conflict", "echo theirs > lib/both.txt", "merge_conflict", "lib/both.txt"],
    [
      "an uncommitted edit in the way",
      "echo theirs > lib/dirty.txt",
      "uncommitted_in_the_way",
      "lib/dirty.txt",
    ],
  ])("names %s, and leaves the parent as it was and the work where it is", async (_, script, code, file) => {
    const files = { "src/b.txt": "b", "lib/keep.txt": "k", "lib/both.txt": "b", "lib/dirty.txt": "d" };
    const tasks = [{ id: "a", touches: ["src/a.txt", "lib/"] }];
    const plan = await delegablePlan({ tasks, files, policy: { protect: ["lib/keep.txt"] } });
    const { run } = await delegate(plan, `${WORK}; ${script}`);
    plan.repo.write({ "lib/both.txt": "ours" }).commit().write({ "lib/dirty.txt": "mine" });
    const before = stateOf(plan.repo);

    await expect(landDelegation(plan.ref, run)).rejects.toMatchObject({
      code,
      message: expect.stringContaining(file),
    });
    expect(stateOf(plan.repo)).toEqual(before);
    expect(plan.events().at(-1)).toMatchObject({ type: "refusal", subject: "integrate T-a" });
    expect(existsSync(join(run.cwd, file))).toBe(true);
  });

  test("sets a new file outside the surface aside, and merges the rest", async () => {
    const plan = await delegablePlan();
    const { run } = await delegate(plan, `${WORK}; echo x > notes.md`);
    expect(await landDelegation(plan.ref, run)).toMatchObject({
      files: ["src/a.txt"],
      setAside: ["notes.md"],
    });
    expect(plan.repo.has("notes.md")).toBe(false);
  });

  test("takes a conflict once it is resolved in the worktree, and never its markers", async () => {
    const plan = await delegablePlan();
    const { run } = await delegate(plan, WORK);
    plan.repo.write({ "src/a.txt": "ours\n", "other.txt": "x" }).commit();
    await expect(integrate(plan.ref, run)).rejects.toMatchObject({ code: "merge_conflict" });

    const worktree = new Sandbox(run.cwd);
    expect(() => worktree.commit().git("merge", plan.repo.git("rev-parse", "HEAD"))).toThrow();
    await expect(integrate(plan.ref, run)).rejects.toMatchObject({ code: "merge_conflict" });
    worktree.write({ "src/a.txt": "ours, ok\n" });
    expect(await integrate(plan.ref, run)).toMatchObject({ outcome: "merged", files: ["src/a.txt"] });
    expect(plan.repo.read("src/a.txt")).toBe("ours, ok\n");
  });

  test("is refused to a deposed lead, while the delegation is open, and under a reader in the checkout", async () => {
    const plan = await delegablePlan({ tasks: [{ id: "a" }, { id: "b" }] });
    const { run } = await delegate(plan, WORK);
    const deposed = { ...plan.ref, caller: { name: "old", epoch: 1 } };
    await expect(integrate(deposed, run)).rejects.toMatchObject({ code: "not_the_lead" });
    const reader = await launch(plan, { task: "T-b", place: { mode: "read_only" } });
    await expect(integrate(plan.ref, reader)).rejects.toMatchObject({ code: "delegation_open" });
    await expect(integrate(plan.ref, run)).rejects.toMatchObject({ code: "checkout_busy" });
    expect(plan.repo.has("src/a.txt")).toBe(false);
  });

  test("runs setup in the parent only when a lockfile changed; a worktree gets setup and copy", async () => {
    const plan = await delegablePlan({
      tasks: [{ id: "a", touches: ["src/a.txt", "pnpm-lock.yaml"] }],
      policy: { setup: ["cat .env > installed"], copy: [".env"] },
      files: { ".gitignore": ".dwp/\n.env\ninstalled\n", ".env": "A=1" },
    });
    const first = await delegate(plan, `${WORK}; cat installed`);
    await landDelegation(plan.ref, first.run);
    expect([first.outcome.text, plan.repo.has("installed")]).toEqual(["A=1", false]);

    const second = await delegate(plan, "echo v2 > pnpm-lock.yaml");
    expect((await landDelegation(plan.ref, second.run)).setup).toBe("passed");
    expect(plan.repo.has("installed")).toBe(true);
  });
});

describe("a workspace", () => {
  test.each([
    ["untracked files", WORK],
    ["commits only", `${WORK}; git add -A; git commit -qm work`],
    ["commits on no branch", `git checkout -q --detach; ${WORK}; git add -A; git commit -qm work`],
    ["git status failing", `${WORK}; echo garbage > "$(git rev-parse --git-path index)"`],
  ])("with %s is not removed", async (_, script) => {
    const plan = await delegablePlan();
    const { run } = await delegate(plan, `${script}; exit 1`);
    expect((await finishDelegation(plan.ref, run)).worktree).toBe(run.worktree.path);
    expect(readFileSync(join(run.cwd, "src/a.txt"), "utf8")).toBe("ok\n");
  });

  test("is made for each of 8 delegates at once while git's config is locked", async () => {
    const ids = [..."abcdefgh"];
    const plan = await delegablePlan({ tasks: ids.map((id) => ({ id })) });
    writeFileSync(plan.repo.path(".git/config.lock"), "");
    const launches = ids.map((id) => launch(plan, { task: `T-${id}` }));
    await Promise.race(launches);
    rmSync(plan.repo.path(".git/config.lock"));
    expect((await Promise.all(launches)).map(({ cwd }) => existsSync(join(cwd, "src/old.txt")))).toEqual(
      ids.map(() => true),
    );
    expect(branchesOf(plan.repo)).toHaveLength(8);
  });

  test("whose setup fails leaves no folder and no branch", async () => {
    const plan = await delegablePlan({ policy: { setup: ["echo no network; exit 7"] } });
    await expect(launch(plan)).rejects.toThrow(/exited 7\nno network/);
    expect([existsSync(plan.all("delegation")[0].worktree), branchesOf(plan.repo)]).toEqual([false, []]);
  });

  test("runs its own code, not what the main checkout has installed or put on the search path", async () => {
    const files = { ".gitignore": ".dwp/\nnode_modules\n", "lib/index.js": 'console.log("main")' };
    const link = "mkdir node_modules && ln -s ../lib node_modules/lib";
    const plan = await delegablePlan({ files, policy: { setup: [link] } });
    plan.repo.write({ "node_modules/only-main/index.js": "" });
    plan.env.NODE_PATH = plan.repo.path("node_modules");
    const probe = `require("lib"); try { require("only-main") } catch { console.log("apart") }`;
    const { outcome } = await delegate(plan, `echo 'console.log("own")' > lib/index.js; node -e '${probe}'`);
    expect(outcome.text).toBe("own\napart");
  });

  test("never lies inside the repository, even if the state folder does", async () => {
    const plan = await delegablePlan();
    const { path } = await planWorktree(plan.open(), "d1", { XDG_STATE_HOME: plan.repo.path("state") });
    expect(path.startsWith(`${plan.repo.root}/`)).toBe(false);
  });
});
