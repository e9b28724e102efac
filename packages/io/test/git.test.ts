import { chmodSync, rmSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { gitRepo, Sandbox, scratchDir, until } from "#kit/sandbox.ts";
import { git, headOf, tryGit } from "../src/entries/git.ts";
import { runProcess } from "../src/entries/process.ts";
import { findRepositoryRoot } from "../src/index.ts";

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
