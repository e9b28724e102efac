import { chmodSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { findProgram } from "#kit/programs.ts";
import { gitRepo, Sandbox, scratchDir } from "#kit/sandbox.ts";
import {
  advanceBranch,
  clearRefLocks,
  listBranches,
  retireBranch,
  reuniteBranch,
  stateOfBranch,
} from "../src/branches/branch.ts";
import { missingMerges } from "../src/branches/history.ts";
import { mergeWork } from "../src/branches/merge.ts";
import { bringCheckoutTo, lookAtCheckout } from "../src/branches/person.ts";
import { changesBetween, diffBetween } from "../src/git/changes.ts";
import { openRepository } from "../src/git/repository.ts";

const MAIN = "dwp/PLAN/main";
const messages = { work: "Work\n", merge: "Merge\n" };

async function history(files = {}) {
  const repo = gitRepo({ "a.txt": "old\n", ...files });
  const repository = await openRepository(repo.root);
  const base = repo.git("rev-parse", "HEAD");
  /** A commit on no branch, made without moving the checkout for long. */
  const commitOn = (parent, changes, removed = []) => {
    const branch = repo.git("branch", "--show-current");
    repo.git("checkout", "-q", "--detach", parent);
    if (removed.length > 0) repo.git("rm", "-q", ...removed);
    const commit = repo.write(changes).commit().git("rev-parse", "HEAD");
    repo.git("checkout", "-q", branch);
    return commit;
  };
  const merge = (work, onto = base) => mergeWork(repository, { work, onto, messages });
  const advance = (to, from = base) => advanceBranch(repository, MAIN, { from, to });
  return { repo, repository, base, commitOn, merge, advance, state: () => stateOfBranch(repository, MAIN) };
}

describe("a merge", () => {
  test("and those after it add up to the changes that git lists, without asking git", async () => {
    const { repo, repository, base, commitOn, merge } = await history({ "gone.txt": "x\n", same: "1\n" });
    const tips = [base];
    for (const [files, removed] of [
      [{ "a.txt": "one\n", "brief.txt": "x\n", same: "2\n", "é.txt": "x\n" }],
      [{ "a.txt": "two\n" }, ["brief.txt", "gone.txt"]],
      [{ same: "1\n", "gone.txt/inside": "x\n", "Z.txt": "x\n" }],
    ])
      tips.push((await merge(commitOn(tips.at(-1), files, removed), tips.at(-1))).commit);

    const nowhere = { top: repo.path("no-such-folder") };
    const starts = [...tips, repo.git("rev-parse", `${tips[1]}^{tree}`)];
    for (const from of starts)
      expect(await changesBetween(nowhere, from, tips[3])).toEqual(
        (await diffBetween(repository, from, tips[3], [])).changes,
      );
    const names = async (from, to) => (await changesBetween(repository, from, to)).map(({ name }) => name);
    expect(await names(tips[3], tips[2])).toEqual(["Z.txt", "gone.txt/inside", "same"]);
  });

  test("holds the work as one commit, so a file that an earlier turn had is nowhere in it", async () => {
    const { repo, base, commitOn, merge } = await history();
    const first = commitOn(base, { "a.txt": "leaked\n" });
    const { commit, files } = await merge(
      commitOn(first, { "a.txt": "new\n" }),
      commitOn(base, { other: "x" }),
    );
    expect([
      files,
      repo.git("log", "--format=%s", `${commit}^..${commit}`),
      repo.git("log", "-Sleaked", commit),
    ]).toEqual([["a.txt"], "Merge\nWork", ""]);
  });

  test.for(["\n", "\r\n", "\r"])("is stopped by conflict markers with the line ending %j", async (end) => {
    const { base, commitOn, merge } = await history();
    const marked = ["top", "<<<<<<< ours", "1", "=======", "2", ">>>>>>> theirs", ""].join(end);
    expect(await merge(commitOn(base, { "a.txt": marked }))).toEqual({ markers: ["a.txt"] });
  });

  test("is not stopped by markers that were there, that go, or that are declared", async () => {
    const marked = "<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> x\n";
    const { base, commitOn, merge } = await history({
      kept: marked,
      fixed: marked,
      ".gitattributes": "*.md conflict-marker-size=32\n",
    });
    const work = commitOn(base, { kept: `${marked}more\n`, fixed: "2\n", "git.md": marked });
    expect((await merge(work)).files).toEqual(["fixed", "git.md", "kept"]);
  });
});

describe("the plan's branch", () => {
  test("stays where it is under the person's checkout, which follows it at the end if it is clean", async () => {
    const { repo, repository, base, commitOn, advance, state } = await history();
    repo.git("switch", "-qc", MAIN);
    const [before, next] = [await lookAtCheckout(repository), commitOn(base, { "a.txt": "new\n" })];
    await advance(next);
    expect([await state(), repo.git("status", "--porcelain")]).toMatchObject([
      { commit: base, head: next },
      "",
    ]);

    repo.write({ draft: "" });
    await bringCheckoutTo(repository, MAIN, before);
    expect(await state()).toMatchObject({ commit: base, standIn: next });
    repo.git("clean", "-qf");
    await bringCheckoutTo(repository, MAIN, before);
    expect([repo.read("a.txt"), repo.git("for-each-ref", "refs/dwp")]).toEqual(["new\n", ""]);
  });

  test.for([
    ["other.txt", undefined],
    ["a.txt", "merge_conflict"],
  ])("keeps the person's commit to %s apart until the next run", async ([file, code]) => {
    const { repo, repository, base, commitOn, advance, state } = await history();
    const [theirs, ours] = [commitOn(base, { [file]: "theirs\n" }), commitOn(base, { "a.txt": "new\n" })];
    repo.git("branch", MAIN, theirs);
    await advance(ours);
    expect(await state()).toMatchObject({ commit: theirs, head: ours });
    const reunited = await reuniteBranch(repository, await state()).catch((error) => error);
    expect(reunited.code).toBe(code);
    expect(repo.git("log", "-1", "--format=%P", MAIN)).toBe(code ? base : `${ours} ${theirs}`);
  });

  test("can be moved once the lock of a dead git is cleared, and is saved before it is deleted", async () => {
    const { repo, repository, base, commitOn, advance, state } = await history();
    repo.write({ [`.git/refs/heads/${MAIN}.lock`]: "", ".git/refs/heads/main.lock": "" });
    clearRefLocks(repository, "PLAN");
    expect(repo.has(".git/refs/heads/main.lock")).toBe(true);
    const work = commitOn(base, { "a.txt": "new\n" });
    await advance(work);
    const [{ where }] = await retireBranch(repository, await state(), base);
    expect([repo.git("rev-parse", where), repo.git("branch", "--list", "dwp/*")]).toEqual([work, ""]);
  });
});

test("work is missing from a history that dropped it, and not from one that squashed, rebased or built on it", async () => {
  const { repo, repository, base, commitOn, merge } = await history();
  const { commit: first } = await merge(commitOn(base, { "a.txt": "one\n", "b.txt": "new\n" }));
  const { commit: second } = await merge(commitOn(first, { "a.txt": "two\n" }), first);
  const { commit: third } = await merge(commitOn(second, { "c.txt": "new\n" }), second);
  const missingFrom = (head) => missingMerges(repository, [first, second, third, "1".repeat(40)], [head]);
  const squashed = (result) => repo.git("commit-tree", "-p", base, "-m", "All of it", `${result}^{tree}`);

  expect(await missingFrom(third)).toEqual([]);
  expect(await missingFrom(commitOn(squashed(third), { "c.txt": "edited since\n" }))).toEqual([]);
  const deletedSince = repo.git("commit-tree", "-p", squashed(third), "-m", "Drop c", `${second}^{tree}`);
  expect(await missingFrom(deletedSince)).toEqual([]);
  expect(await missingFrom(second)).toEqual([third]);
  expect(await missingFrom(squashed(second))).toEqual([third]);
  expect(await missingFrom(base)).toEqual([first, second, third]);
});

test("a branch's state is the same however git stores it, and whichever checkout stands on it", async () => {
  const { repo, repository, base, commitOn, state } = await history();
  const next = commitOn(base, { "a.txt": "new\n" });
  const steps = [
    ["status"],
    ["branch", MAIN],
    ["pack-refs", "--all"],
    ["branch", "-f", MAIN, next],
    ["worktree", "add", repo.path("linked"), MAIN],
    ["worktree", "remove", repo.path("linked")],
    ["update-ref", "refs/dwp/heads/PLAN/main", base],
    ["pack-refs", "--all"],
    ["branch", "-f", MAIN, base],
  ];
  for (const step of steps) {
    repo.git(...step);
    expect(await state(), step.join(" ")).toEqual(
      (await listBranches(repository, MAIN))[0] ?? { branch: MAIN },
    );
  }
});

test.for([
  ["after it has moved a branch is no failure", '"$REAL_GIT" "$@"', true],
  ["before it has moved a branch is one", ":", false],
])("a git that is killed %s", async ([, work, hasMoved]) => {
  const { base, commitOn, advance, state } = await history();
  const next = commitOn(base, { "a.txt": "new\n" });
  await advance(base);
  const bin = new Sandbox(scratchDir()).write({
    git: `#!/bin/sh\ncase "$*" in *update-ref*) ${work}; kill -KILL $$;; esac\nexec "$REAL_GIT" "$@"`,
  });
  chmodSync(bin.path("git"), 0o755);
  vi.stubEnv("REAL_GIT", findProgram("git"));
  vi.stubEnv("PATH", `${bin.root}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());

  const failure = await advance(next).catch(({ code }) => code);
  expect([failure, (await state()).head]).toEqual(hasMoved ? [undefined, next] : ["git_killed", base]);
});
