import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { testsOf } from "@dwp/contract";
import { hashFile, isFile, pathMatcher, resolveInside } from "@dwp/io";
import { git, tryGit } from "@dwp/io/git";
import type { Plan } from "@dwp/ledger";
import { filesRunBy, TEST_FILE, takeTree, testFilesNamedIn, treeChanges } from "@dwp/ledger/internal";
import type { Intent } from "@dwp/ledger/queries";
import { controlPairsOf } from "@dwp/ledger/queries";
import { Refusal } from "@dwp/wire";
import type { Repository } from "@dwp/workspace";
import { editedCommit } from "@dwp/workspace/internal";

export interface ArtifactChoice {
  /** Files, folders or globs that the old leg gets besides the policy's `tests`. */
  readonly artifacts?: readonly string[];
  /** Where nothing names any, takes the files that the check runs and the tests that the attempt changed. */
  readonly inferArtifacts?: boolean;
}

/**
 * The files that go with the check into the old leg, relative to the root. The policy's `tests` and the test
 * files that the check names always do: without them the old leg would fail only for want of the test.
 * With none given, those of the last pair do too.
 */
export async function artifactsOf(
  plan: Plan,
  intent: Intent,
  { artifacts: given = [], inferArtifacts }: ArtifactChoice,
): Promise<string[]> {
  const { root, policy } = plan;
  const listing = await tryGit(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const expand = (pattern: string): string[] => {
    const path = relative(root, resolve(root, pattern)) || ".";
    const files = isFile(join(root, path))
      ? [path]
      : (listing?.split("\0") ?? []).filter(pathMatcher([path]));
    return files.filter(
      (file) => !file.startsWith("../") && resolveInside(root, file) && isFile(join(root, file)),
    );
  };

  const unmatched = given.find((pattern) => expand(pattern).length === 0);
  if (unmatched !== undefined) {
    throw new Refusal({
      code: "artifact_missing",
      message: `The check artifact '${unmatched}' names no file in the repository.`,
      next: "Pass --artifact with a path from the repository's root.",
    });
  }
  const implied = [...testsOf(policy, intent.task), ...testFilesNamedIn(intent.check)];
  const earlier = controlPairsOf(plan, intent.criterion).findLast(({ mark }) => mark)?.artifacts ?? [];
  const artifacts = [...new Set([...(given.length > 0 ? given : earlier), ...implied].flatMap(expand))];
  if (artifacts.length > 0) return artifacts;
  if (inferArtifacts) {
    const scripts = filesRunBy(intent.check).filter((word) => isFile(resolve(root, word)));
    return [...new Set([...scripts, ...(await changedTests(plan, intent))].flatMap(expand))];
  }
  throw new Refusal({
    code: "artifact_missing",
    message: `The control of ${intent.criterion} needs the files that make up its check, and the policy's \`tests\` for ${intent.task.id} name none that exist.`,
    next: `Write the test, or name it: dwp outcomes control --task ${intent.task.id} --criterion ${intent.criterion} --artifact FILE`,
  });
}

async function changedTests(plan: Plan, { task, attempt }: Intent): Promise<string[]> {
  const origin = attempt.fingerprint?.revision ?? "none";
  const changes = (await treeChanges(plan, origin, await takeTree(plan, task))) ?? [];
  return changes.map(({ path }) => path).filter((path) => TEST_FILE.test(path));
}

/** A commit of `revision` with the artifacts as they are in `root`. Those in a submodule stay as the revision has them. */
export async function withArtifacts(
  repository: Repository,
  revision: string,
  root: string,
  artifacts: readonly string[],
): Promise<string> {
  const isNested = (file: string): boolean =>
    dirname(file) !== "." && (existsSync(join(root, dirname(file), ".git")) || isNested(dirname(file)));
  const files = artifacts.filter((file) => !isNested(file));
  if (files.length === 0) return revision;
  const top = resolve(root, relative(`/${repository.prefix}`, "/"));
  return editedCommit(repository, revision, (env) =>
    git(root, ["update-index", "--add", "--replace", "-z", "--stdin"], {
      env: { ...env, GIT_WORK_TREE: top },
      input: files.join("\0"),
    }),
  );
}

export function digestArtifacts(root: string, artifacts: readonly string[]): string {
  return artifacts.map((file) => (isFile(join(root, file)) ? hashFile(join(root, file)) : "")).join();
}
