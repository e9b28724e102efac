/* By hand, a task shares the checkout with the rest of the person's day. */
import { agentStarted, transact } from "@dwp/ledger/internal";
import { describe, expect, test } from "vitest";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";
import { startedPlan } from "./steps.ts";

describe("a pull during the task", () => {
  const PROTECTED = { code: "protected_path_changed" };

  async function withUpstream() {
    const repo = gitRepo({ "ci.yml": "1\n" });
    const [server, mate] = [new Sandbox(), new Sandbox()];
    server.git("clone", "-q", "--bare", repo.root, ".");
    mate.git("clone", "-q", server.root, ".");
    repo.git("remote", "add", "origin", server.root);
    const plan = await startedPlan({ policy: { protect: ["ci.yml"] } }, repo);
    const pull = (how = "--no-rebase") => repo.git("pull", "-q", how, "--no-edit", "origin", "main");
    const mateChanges = (files) => {
      mate.git("pull", "-q");
      mate.write(files).commit().git("push", "-q");
    };
    return { plan, repo, pull, mateChanges };
  }

  test.each(["--no-rebase", "--rebase"])("with %s brings nothing that counts as the task's", async (how) => {
    const { plan, repo, pull, mateChanges } = await withUpstream();
    repo.write({ "src/a.txt": "begun\n" }).commit();
    mateChanges({ "ci.yml": "2\n", "docs/news.md": "" });
    pull(how);
    await plan.finish();
    expect(await plan.notes()).not.toContain("news.md");
    expect(await plan.notes()).toContain("a pull during T-a changed protected files: ci.yml");
  });

  test("does not excuse an edit on top of what it brought", async () => {
    const { plan, repo, pull, mateChanges } = await withUpstream();
    mateChanges({ "ci.yml": "2\n" });
    pull();
    repo.write({ "ci.yml": "3\n" });
    await expect(plan.finish()).rejects.toMatchObject(PROTECTED);
  });

  test("does not excuse one's own commit, pushed and pulled back", async () => {
    const { plan, repo, pull, mateChanges } = await withUpstream();
    repo.write({ "ci.yml": "mine\n" }).commit().git("push", "-q", "origin", "main");
    mateChanges({ "docs/news.md": "" });
    pull();
    await expect(plan.finish()).rejects.toMatchObject(PROTECTED);
  });

  test("does not excuse a remote branch that was only set by hand", async () => {
    const { plan, repo } = await withUpstream();
    repo.write({ "ci.yml": "mine\n" }).git("add", "-A");
    const commit = repo.git("commit-tree", "-p", "HEAD", "-m", "upstream", repo.git("write-tree"));
    repo.git("update-ref", "refs/remotes/origin/main", commit);
    repo.git("reset", "-q", "--hard", commit);
    await expect(plan.finish()).rejects.toMatchObject(PROTECTED);
  });

  test("excuses nothing for an agent that dwp started", async () => {
    const { plan, pull, mateChanges } = await withUpstream();
    await transact(plan.ref, {}, ({ append }) => append(agentStarted.draft({ task: "T-a" })));
    mateChanges({ "ci.yml": "2\n" });
    pull();
    await expect(plan.finish()).rejects.toMatchObject(PROTECTED);
  });
});

test("an untracked file is not kept once the task is done, and a later control still has it", async () => {
  const repo = gitRepo({ "src/a.txt": "bug\n" }).write({ "dump.sql": "ok\n" });
  const plan = await startedPlan(
    {
      tasks: [
        {
          id: "a",
          check: "grep -f dump.sql src/a.txt || exit $((($? - 1) * 126 + 1))",
          control: "regression",
        },
      ],
    },
    repo,
  );
  const blob = repo.git("hash-object", "dump.sql");
  repo.write({ "src/a.txt": "ok\n" });
  await plan.control({ inferArtifacts: true });
  await plan.finish();
  repo.git("gc", "-q", "--prune=now");
  expect(() => repo.git("cat-file", "-e", blob)).toThrow();

  await plan.start("a", true);
  expect((await plan.control({ inferArtifacts: true })).verdict).toBe("discriminating");
});
