import { readFileSync, renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { gitRepo, Sandbox } from "#kit/sandbox.ts";
import { changedPaths, headOf } from "../src/entries/git.ts";
import { commitSnapshot, snapshotTree, watchTree } from "../src/internal.ts";

/** What an edit changes between two snapshots, as `change path` lines. */
async function changesBy(root: string, edit: () => unknown, exclude: string[] = []) {
  const { id: before, isUntouched } = await watchTree(root, { exclude });
  edit();
  const after = (await snapshotTree(root, { exclude })) as string;
  const changes = (await changedPaths(root, before, after))?.map(({ change, path }) => `${change} ${path}`);
  expect(before === after).toBe(changes?.length === 0);
  if (before !== after) expect(await isUntouched()).toBe(false);
  return changes;
}

test("a dirty tree is untouched until a file that counts is added, edited or removed", async () => {
  const edits = [
    (repo) => repo.write({ another: "" }),
    (repo) => repo.write({ untracked: "2" }),
    (repo) => repo.write({ edited: "3" }),
    (repo) => rmSync(repo.path("untracked")),
  ];
  for (const edit of edits) {
    const repo = gitRepo({ edited: "1" }).write({ edited: "2", untracked: "1" });
    const watched = await watchTree(repo.root, { exclude: ["out/"] });
    repo.write({ "out/report": "", ".dwp/config.json": "{}" });
    expect(await watched.isUntouched()).toBe(true);
    edit(repo);
    expect(await watched.isUntouched()).toBe(false);
  }
});

test("edits, new files and deletions count under any name, and the user's index is untouched", async () => {
  const repo = gitRepo({ a: "1", gone: "1" });
  const index = readFileSync(repo.path(".git/index"));
  const changes = await changesBy(repo.root, () =>
    rmSync(repo.write({ a: "2", 'é "\n\t*': "", "-rf": "" }).path("gone")),
  );
  expect(changes).toEqual(["added -rf", "modified a", "deleted gone", 'added é "\n\t*']);
  expect(readFileSync(repo.path(".git/index"))).toEqual(index);
});

test.runIf(process.platform === "linux")("a name that is not UTF-8 counts", async () => {
  const repo = gitRepo();
  const name = Buffer.concat([Buffer.from(repo.path("caf")), Buffer.from([0xe9])]);
  expect(await changesBy(repo.root, () => writeFileSync(name, ""))).toHaveLength(1);
});

test("committing changes nothing, not even the first commit", async () => {
  const repo = new Sandbox().write({ "src/a": "1", ".dwp/config.json": "{}" });
  expect(await snapshotTree(repo.root)).toBeUndefined();
  repo.git("init", "-q");
  expect(await headOf(repo.root)).toBeUndefined();
  expect(await changesBy(repo.root, () => repo.commit())).toEqual([]);
});

test("plan records, ignored files and untracked outputs do not count", async () => {
  const repo = gitRepo({ ".gitignore": "*.log\n", ".dwp/config.json": "{}" });
  const files = { ".dwp/config.json": "[]", ".dwp/plans/x": "", "a.log": "", "out/junit.xml": "" };
  expect(await changesBy(repo.root, () => repo.write(files), ["**/*.xml"])).toEqual([]);
});

test.each(["--assume-unchanged", "--skip-worktree"])("%s hides nothing", async (bit) => {
  const repo = gitRepo({ a: "1", b: "1", c: "1" });
  repo.git("update-index", bit, "a", "b", "c");
  expect(await changesBy(repo.root, () => rmSync(repo.write({ a: "2" }).path("b")))).toEqual([
    "modified a",
    "deleted b",
  ]);
});

test("files outside a sparse checkout are not deleted", async () => {
  const repo = gitRepo({ "in/a": "1", "out/a": "1" });
  expect(
    await changesBy(repo.root, () => repo.git("sparse-checkout", "set", "--sparse-index", "in")),
  ).toEqual([]);
});

test("a same-size edit in the second that the index was written is seen later too", async () => {
  const repo = gitRepo();
  const backdate = (name: string) => utimesSync(repo.path(name), 1_000_000, 1_000_000);
  repo.write({ a: "1" });
  backdate("a");
  repo.git("add", "a");
  backdate(".git/index");
  const changes = await changesBy(repo.root, () => {
    repo.write({ a: "2" });
    backdate("a");
  });
  expect(changes).toEqual(["modified a"]);
});

test("a file may become a folder, and a folder a link", async () => {
  const repo = gitRepo({ file: "1", "dir/a": "1" });
  const changes = await changesBy(repo.root, () => {
    rmSync(repo.path("file"));
    renameSync(repo.path("dir"), repo.path("file"));
    repo.write({ "file/a": "2" });
    symlinkSync("file", repo.path("dir"));
  });
  expect(changes?.sort()).toEqual(["added dir", "added file/a", "deleted dir/a", "deleted file"]);
});

test("a conflicted file counts as it is on disk", async () => {
  const repo = gitRepo({ a: "1" });
  repo.write({ a: "2" }).git("stash");
  expect(() => repo.write({ a: "3" }).commit().git("stash", "pop")).toThrow();
  expect(await changesBy(repo.root, () => repo.write({ a: "4" }))).toEqual(["modified a"]);
});

test("edits inside a nested repository or a submodule count, and commits there do not", async () => {
  const repo = gitRepo();
  const nested = new Sandbox(repo.path("lib")).write({ a: "1" });
  nested.git("init", "-q");
  expect(await changesBy(repo.root, () => nested.write({ a: "2" }))).toEqual(["modified lib/a"]);
  expect(await changesBy(repo.root, () => [nested.commit(), repo.commit()])).toEqual([]);
  expect(await changedPaths(repo.root, "HEAD", (await snapshotTree(repo.root)) as string)).toEqual([]);
  expect(await changesBy(repo.root, () => nested.write({ a: "3" }))).toEqual(["modified lib/a"]);
});

test("a root in a subfolder has its own .dwp, and sees the whole checkout", async () => {
  const repo = gitRepo({ ".gitignore": "ignored/\n", "app/a": "1", "lib/b": "1", "ignored/c": "" });
  const files = { "app/a": "2", "lib/b": "2", "app/.dwp/plans/x": "", "app/out": "" };
  expect(await changesBy(repo.path("app"), () => repo.write(files), ["out"])).toEqual([
    "modified a",
    "modified ../lib/b",
  ]);
  expect(await snapshotTree(repo.path("ignored"))).toBeUndefined();
});

test("a damaged repository is a refusal, and a lost object is no answer", async () => {
  const repo = gitRepo();
  expect(await changedPaths(repo.root, "HEAD", "1".repeat(40))).toBeUndefined();
  await expect(snapshotTree(repo.write({ ".git/index": "junk" }).root)).rejects.toMatchObject({
    code: "git_failed",
  });
});

test("a private commit holds the dirty tree and HEAD's config, and moves nothing else", async () => {
  const repo = gitRepo({ a: "1", ".dwp/config.json": "{}" }).write({
    a: "2",
    b: "",
    ".dwp/config.json": "[]",
  });
  const state = () => repo.git("status", "--porcelain=v2", "--branch");
  const before = state();
  const commit = await commitSnapshot(repo.root, { ref: "refs/dwp/start", message: "start" });
  expect(repo.git("rev-parse", "refs/dwp/start", `${commit}^`)).toBe(`${commit}\n${await headOf(repo.root)}`);
  expect(repo.git("diff", "--name-only", "HEAD", commit)).toBe("a\nb");
  expect(state()).toBe(before);
});
