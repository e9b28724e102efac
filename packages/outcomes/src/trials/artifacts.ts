import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { testsOf } from "@dwp/contract";
import { folderOfCheck } from "@dwp/contract/internal";
import { hashFile, isFile, pathMatcher, resolveInside } from "@dwp/io";
import { git, gitBytes, tryGit } from "@dwp/io/git";
import type { Plan } from "@dwp/ledger";
import {
  filesRunBy,
  startingCommit,
  TEST_FILE,
  takeTree,
  testFilesNamedIn,
  treeChanges,
} from "@dwp/ledger/internal";
import type { Intent } from "@dwp/ledger/queries";
import { controlPairsOf } from "@dwp/ledger/queries";
import { Refusal } from "@dwp/wire";
import type { Repository } from "@dwp/workspace";
import { editedCommit } from "@dwp/workspace/internal";
import { type ChangedSource, mayHoldInlineTests, oldCodeWithNewTests, SOURCE_FILE } from "./inline-tests.ts";

export interface ArtifactChoice {
  /** Files, folders or globs that the old leg gets besides the policy's `tests`. */
  readonly artifacts?: readonly string[];
  /** Where nothing names any, takes the files that the check runs and the tests that the attempt changed. */
  readonly inferArtifacts?: boolean;
}

/**
 * The files that go with the check into the old leg, relative to the root. The policy's `tests` and the test
 * files that the check names always do: without them the old leg would fail only for want of the test.
 * So do the changed files that hold their own tests. With none given, those of the last pair do too.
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
  const fromRoot = (word: string): string =>
    resolve(root, folderOfCheck(policy, intent.criterion) ?? ".", word);
  const implied = [...testsOf(policy, intent.task), ...testFilesNamedIn(intent.check).map(fromRoot)];
  const earlier = controlPairsOf(plan, intent.criterion).findLast(({ mark }) => mark)?.artifacts ?? [];
  const artifacts = [...new Set([...(given.length > 0 ? given : earlier), ...implied].flatMap(expand))];
  const { origin, changed } = await changesOf(plan, intent);
  const inline = [...(await graftsOf(root, origin, changed)).keys()];
  if (artifacts.length === 0 && inferArtifacts) {
    const scripts = filesRunBy(intent.check)
      .map(fromRoot)
      .filter((file) => isFile(file));
    return [
      ...new Set([...scripts, ...changed.filter((path) => TEST_FILE.test(path)), ...inline].flatMap(expand)),
    ];
  }
  if (artifacts.length + inline.length > 0) return [...new Set([...artifacts, ...inline.flatMap(expand)])];
  throw new Refusal({
    code: "artifact_missing",
    message: `The control of ${intent.criterion} needs the files that make up its check, and the policy's \`tests\` for ${intent.task.id} name none that exist.`,
    next: `Write the test, or name it: dwp outcomes control --task ${intent.task.id} --criterion ${intent.criterion} --artifact FILE`,
  });
}

async function changesOf(
  plan: Plan,
  { task, attempt }: Intent,
): Promise<{ origin: string; changed: string[] }> {
  const revision = attempt.fingerprint?.revision ?? "none";
  const { commit: origin = revision, lacks = [] } = (await startingCommit(plan, revision)) ?? {};
  const changes = (await treeChanges(plan, origin, await takeTree(plan, task))) ?? [];
  return { origin, changed: changes.map(({ path }) => path).filter((path) => !lacks.includes(path)) };
}

/** For each of these files that holds its own tests, the text that the old leg gets. */
async function graftsOf(
  root: string,
  revision: string,
  files: readonly string[],
): Promise<Map<string, string>> {
  const sources = new Map<string, ChangedSource>();
  for (const file of files.filter((name) => SOURCE_FILE.test(name) && isFile(join(root, name)))) {
    const now = readFileSync(join(root, file), "utf8");
    if (!mayHoldInlineTests(file, now)) continue;
    const before = await gitBytes(root, ["cat-file", "blob", `${revision}:./${file}`]).then(
      String,
      () => undefined,
    );
    sources.set(file, { before, now });
  }
  return oldCodeWithNewTests(sources);
}

/**
 * A commit of `revision` with the artifacts as they are in `root`. Of one that holds both code and tests, only the tests
 * are taken. Those in a submodule stay as the revision has them.
 */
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
  const grafts = await graftsOf(root, revision, files);
  return editedCommit(repository, revision, async (scratch) => {
    const env = { ...scratch, GIT_WORK_TREE: top };
    const update = ["update-index", "--add", "--replace", "-z"];
    await git(root, [...update, "--stdin"], { env, input: files.join("\0") });
    for (const [file, text] of grafts) {
      const blob = await git(root, ["hash-object", "-w", "--stdin"], { env, input: text });
      await git(root, [...update, "--index-info"], {
        env,
        input: `100644 ${blob}\t${join(repository.prefix, file)}\0`,
      });
    }
  });
}

export function digestArtifacts(root: string, artifacts: readonly string[]): string {
  return artifacts.map((file) => (isFile(join(root, file)) ? hashFile(join(root, file)) : "")).join();
}
