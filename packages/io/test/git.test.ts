import { chmodSync, lstatSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { gitRepo, Sandbox, scratchDir, until } from "#kit/sandbox.ts";
import {
  addWorktree,
  findRepositoryRoot,
  git,
  headOf,
  listDir,
  prepareWorktree,
  removeWorktree,
  runProcess,
  tryGit,
} from "../src/internal.ts";

afterEach(() => void vi.unstubAllEnvs());

describe("git", () => {
  test("a failure carries what git said", async () => {
    const { root } = gitRepo();
    await expect(git(root, ["show", "nothing"])).rejects.toMatchObject({
      code: "git_failed",
      message: expect.stringMatching(/^git show failed: .*nothing/),
    });
    expect(await tryGit(root, ["show", "nothing"])).toBeUndefined();
  });

  test("the repository of a surrounding hook is ignored", async () => {
    const repo = gitRepo({ a: "" });
    const head = repo.git("rev-parse", "HEAD");
    vi.stubEnv("GIT_DIR", gitRepo().path(".git"));
    expect(await headOf(repo.root)).toBe(head);
  });

  test("another git's lock file is waited for", async () => {
    const repo = gitRepo().write({ a: "", ".git/index.lock": "" });
    const adding = git(repo.root, ["add", "a"], { env: { GIT_TRACE: repo.path("trace") } });
    await until(() => repo.read("trace").split("git add").length > 2);
    rmSync(repo.path(".git/index.lock"));
    await adding;
    expect(repo.git("diff", "--cached", "--name-only")).toBe("a");
  });

  test("only a user without an identity gets ours", async () => {
    const repo = gitRepo();
    repo.git("config", "user.useConfigOnly", "true");
    await git(repo.root, ["commit", "--allow-empty", "-m", "theirs"]);
    for (const name of ["AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"])
      vi.stubEnv(`GIT_${name}`, undefined);
    await git(repo.root, ["commit", "--allow-empty", "-m", "ours"]);
    expect(repo.git("log", "-2", "--format=%cn")).toBe("dwp\nTest");
  });

  test("no hook of the repository runs, though a command that we start gets them all", async () => {
    const repo = gitRepo({ a: "1" });
    const hooks = ["fsmonitor", "post-checkout", "post-index-change", "pre-commit", "reference-transaction"];
    for (const name of hooks) {
      repo.write({ [`.git/mine/${name}`]: `#!/bin/sh\necho ${name} >> .git/ran\n` });
      chmodSync(repo.path(".git/mine", name), 0o755);
    }
    repo.git("config", "core.hooksPath", ".git/mine");
    repo.git("config", "core.fsmonitor", ".git/mine/fsmonitor");
    repo.git("config", "hook.mine.event", "pre-commit");
    repo.git("config", "hook.mine.command", ".git/mine/pre-commit");
    await git(repo.root, ["checkout", "-b", "ours"]);
    await git(repo.write({ a: "2" }).root, ["commit", "-am", "ours"]);
    expect(repo.has(".git/ran")).toBe(false);

    await runProcess({
      command: "git checkout -b theirs; echo 3 > a; git commit -am theirs",
      cwd: repo.root,
    });
    expect([...new Set(repo.read(".git/ran").trim().split("\n"))].sort()).toEqual(hooks);
  });

  test("a repository of another user is refused as such, with the command that settles it", async () => {
    const repo = gitRepo();
    const head = repo.git("rev-parse", "HEAD");
    vi.stubEnv("HOME", scratchDir());
    vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    const refusal = await headOf(repo.root).catch((error) => error);
    expect(refusal).toMatchObject({ code: "unsafe_repository", message: expect.stringContaining(repo.root) });
    await runProcess({ command: refusal.next.replace(/^.*?: /, ""), cwd: "/" });
    expect(await headOf(repo.root)).toBe(head);
  });

  test("the root is the nearest .git or .dwp, but never the home folder's .dwp", () => {
    const box = new Sandbox().write({ ".dwp/x": "", "repo/.git": "", "repo/app/.dwp/x": "" });
    vi.stubEnv("HOME", box.root);
    expect(["repo/lib", "repo/app/src", "loose"].map((dir) => findRepositoryRoot(box.path(dir)))).toEqual(
      ["repo", "repo/app", "loose"].map((dir) => box.path(dir)),
    );
  });
});

describe("worktrees", () => {
  test("8 start at once while config.lock is held", async () => {
    const repo = gitRepo({ a: "1" }).write({ ".git/config.lock": "" });
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD");
    const lanes = ["1", "2", "3", "4", "5", "6", "7", "8"];
    await Promise.all(
      lanes.map((n) =>
        addWorktree(repo.root, { path: `.dwp/w/${n}`, revision: "origin/main", branch: `lane/${n}` }),
      ),
    );
    expect(lanes.map((n) => repo.git("-C", `.dwp/w/${n}`, "branch", "--show-current"))).toEqual(
      lanes.map((n) => `lane/${n}`),
    );
  });

  test("a failure leaves no branch or folder, and takes nothing that was there", async () => {
    const repo = gitRepo({ ".gitattributes": "a filter=broken\n", a: "1", "mine/a": "" });
    repo.git("branch", "theirs");
    await expect(addWorktree(repo.root, { path: "mine", revision: "HEAD", branch: "x" })).rejects.toThrow(
      /already exists/,
    );
    await expect(addWorktree(repo.root, { path: "w", revision: "HEAD", branch: "theirs" })).rejects.toThrow(
      /already exists/,
    );
    await expect(removeWorktree(repo.root, "mine")).rejects.toThrow(/not a working tree/);
    repo.git("config", "filter.broken.required", "true");
    repo.git("config", "filter.broken.smudge", "false");
    await expect(addWorktree(repo.root, { path: "w", revision: "HEAD", branch: "x" })).rejects.toThrow(
      /filter/,
    );
    expect([repo.has("w"), repo.has("mine/a"), repo.git("branch", "--format=%(refname:short)")]).toEqual([
      false,
      true,
      "main\ntheirs",
    ]);
  });

  test("a worktree can be added again after its folder was deleted, and removed when dirty", async () => {
    const repo = gitRepo();
    await addWorktree(repo.root, { path: "w", revision: "HEAD" });
    rmSync(repo.path("w"), { recursive: true });
    await addWorktree(repo.root, { path: "w", revision: "HEAD" });
    await removeWorktree(repo.write({ "w/new": "" }).root, "w");
    await removeWorktree(repo.root, "w");
    expect([repo.has("w"), listDir(repo.path(".git/worktrees"))]).toEqual([false, []]);
  });

  test("ignored files are copied, but none from outside and no dependencies", async () => {
    const repo = gitRepo({ ".gitignore": ".env*\nnode_modules\n", "app/a": "old" });
    repo.write({
      ".env": "1",
      "app/.env.local": "2",
      "app/a": "new",
      "node_modules/x/.env": "",
      "../.env.outside": "",
    });
    symlinkSync("../.env.outside", repo.path(".env.link"));
    const lane = new Sandbox();
    await prepareWorktree(repo.root, lane.root, {
      copy: ["**/.env*", "../.env.outside", "node_modules", "app/a", "absent"],
    });
    expect([listDir(lane.root), listDir(lane.path("app")), lane.has("../.env.outside")]).toEqual([
      [".env", "app"],
      [".env.local"],
      false,
    ]);
    expect(lstatSync(lane.path(".env")).isFile()).toBe(true);
  });

  test("setup runs in order, stops at a failure and cannot reach the main checkout's tools", async () => {
    const repo = gitRepo();
    const lane = new Sandbox(repo.path(".dwp/w"));
    vi.stubEnv("VIRTUAL_ENV", "/opt/env");
    vi.stubEnv("PATH", `/opt/env/bin:${repo.path("node_modules/.bin")}:/usr/bin:/bin`);
    const setup = ['echo "$VIRTUAL_ENV|$PATH" > seen', "cat seen; exit 3", "touch never"];
    expect(await prepareWorktree(repo.root, lane.root, { setup })).toEqual({
      ok: false,
      command: setup[1],
      exitCode: 3,
      tail: `|${lane.path("node_modules/.bin")}:/usr/bin:/bin`,
    });
    expect(lane.has("never")).toBe(false);
  });
});

test("a worktree that an earlier clone left behind is set aside with its edits", async () => {
  const [earlier, repo] = [gitRepo(), gitRepo()];
  const shelf = new Sandbox();
  await addWorktree(earlier.root, { path: shelf.path("lane"), revision: "HEAD" });
  shelf.write({ "lane/edit": "unsaved" });
  await removeWorktree(repo.root, shelf.path("lane"));
  expect(readdirSync(shelf.root).map((name) => [name, shelf.read(`${name}/edit`)])).toEqual([
    [expect.stringMatching(/^lane\.orphaned-/), "unsaved"],
  ]);
});
