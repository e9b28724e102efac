import { chmodSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { findProgram } from "#kit/programs.ts";
import { gitRepo, Sandbox, scratchDir } from "#kit/sandbox.ts";
import { pushRefs } from "../src/remote/git-remote.ts";

const [RECORDS, WORK] = ["refs/dwp/records/p", "refs/dwp/work/p"];

function withOrigin() {
  const [repo, origin] = [gitRepo(), new Sandbox(scratchDir())];
  origin.git("init", "-q", "--bare");
  repo.git("remote", "add", "origin", pathToFileURL(origin.root).href);
  return {
    repo,
    origin,
    remote: { root: repo.root, name: "origin" },
    commit: () => repo.commit().git("rev-parse", "HEAD"),
    held: () => origin.git("for-each-ref", "--format=%(objectname)").split("\n"),
  };
}

function addHook(box: Sandbox, path: string, script: string) {
  chmodSync(box.write({ [path]: `#!/bin/sh\n${script}\n` }).path(path), 0o755);
}

describe.each([true, false])("where the remote's atomic pushes are %s", (isAtomic) => {
  async function published() {
    const setting = withOrigin();
    setting.origin.git("config", "receive.advertiseAtomic", String(isAtomic));
    const push = (commit: string, before?: string) =>
      pushRefs(setting.remote, { [RECORDS]: commit, [WORK]: commit }, { ref: RECORDS, commit: before });
    const first = setting.commit();
    await push(first);
    return { ...setting, push, first };
  }

  test("both refs move, and a push with a stale lease moves neither", async () => {
    const { push, first, commit, held } = await published();
    const second = commit();
    await push(second, first);
    await expect(push(commit(), first)).rejects.toMatchObject({ code: "remote_unreachable" });
    expect(held()).toEqual([second, second]);
  });

  test("the records stay if the work is refused", async () => {
    const { push, first, commit, held, origin } = await published();
    addHook(origin, "hooks/update", `test "$1" != ${WORK}`);
    await expect(push(commit(), first)).rejects.toMatchObject({ code: "remote_unreachable" });
    expect(held()).toEqual([first, first]);
  });
});

describe.skipIf(!findProgram("git-lfs"))("with Git LFS", () => {
  function withLargeFile() {
    const setting = withOrigin();
    setting.repo.git("lfs", "install", "--local");
    setting.repo.git("lfs", "track", "*.bin");
    setting.repo.write({ "big.bin": "the real content" });
    return { ...setting, work: setting.commit() };
  }

  function cloneOf(origin: Sandbox) {
    const clone = gitRepo();
    clone.git("lfs", "install", "--local");
    clone.git("remote", "add", "origin", pathToFileURL(origin.root).href);
    clone.git("fetch", "-q", "origin", WORK);
    return clone;
  }

  test("another clone gets a file's content, though the pre-push hook does not run", async () => {
    const { repo, origin, remote, work } = withLargeFile();
    addHook(repo, ".git/hooks/pre-push", "exit 1");
    await pushRefs(remote, { [WORK]: work });
    const clone = cloneOf(origin);
    clone.git("checkout", "-q", work);
    expect(clone.read("big.bin")).toBe("the real content");
  });

  test("a clone may push on top of a file that it never downloaded, and delete the ref", async () => {
    const { origin, remote, work, held } = withLargeFile();
    await pushRefs(remote, { [WORK]: work });
    const clone = cloneOf(origin);
    clone.git("-c", "lfs.fetchexclude=*", "checkout", "-q", work);
    const more = clone.write({ "other.bin": "more" }).commit().git("rev-parse", "HEAD");
    await pushRefs({ ...remote, root: clone.root }, { [WORK]: more });
    expect(held()).toEqual([more]);
    await pushRefs({ ...remote, root: clone.root }, { [WORK]: "" });
    expect(held()).toEqual([""]);
  });

  test("no ref moves if the upload fails", async () => {
    const { origin, remote, work, held } = withLargeFile();
    origin.write({ lfs: "a file in the way" });
    await expect(pushRefs(remote, { [WORK]: work })).rejects.toThrow(/git lfs failed/);
    expect(held()).toEqual([""]);
  });
});
