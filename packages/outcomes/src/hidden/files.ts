/* A task's hidden tests, as files. */
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import type { Task } from "@dwp/contract";
import { isFile, readText, writeAtomic } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import {
  type HiddenTests,
  hiddenPathsOf,
  PERSONS_HIDDEN_DIR,
  TESTERS_HIDDEN_DIR,
} from "@dwp/ledger/internal";
import { digestOf } from "@dwp/wire";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import type { Repository } from "@dwp/workspace";
import * as z from "zod/mini";
import { commitOfEntries, entryFor } from "../doubts/work.ts";

export interface HiddenFile {
  /** From the plan's root. */
  readonly path: string;
  readonly content: Buffer;
  readonly by: HiddenTests["by"];
}

export interface HiddenFiles {
  readonly files: readonly HiddenFile[];
  /** The paths that nobody has written yet. */
  readonly missing: readonly string[];
  readonly digest: string;
}

const FORMAT = "dwp/hidden-tests/v1";
const fits = lazyGuard(() =>
  z.object({ schema: z.literal(FORMAT), files: z.record(z.string(), z.base64()) }),
);

/** The person's own copy wins, so that they can correct a tester's. The plan's root must be their checkout. */
export function hiddenFilesOf(plan: Plan, task: Task): HiddenFiles {
  const store = storeOf(plan, task);
  const testers = (isFile(store) && parseIfValid(readText(store), fits)?.files) || {};
  const persons = (path: string, from: string): HiddenFile | undefined => {
    const file = join(plan.root, from);
    return isFile(file) ? { path, content: readFileSync(file), by: "person" } : undefined;
  };
  const tester = (path: string): HiddenFile | undefined =>
    testers[path] === undefined
      ? undefined
      : { path, content: Buffer.from(testers[path], "base64"), by: "tester" };
  const paths = hiddenPathsOf(plan.policy, task);
  const files = paths.flatMap(
    (path) =>
      personsCopiesOf(path)
        .map((from) => persons(path, from))
        .find(Boolean) ??
      tester(path) ??
      persons(path, path) ??
      [],
  );
  return {
    files,
    missing: paths.filter((path) => !files.some((file) => file.path === path)),
    digest: digestOf(files.map(({ path, content }) => [path, content.toString("base64")])),
  };
}

/** Where the person may keep a hidden file. The first name keeps their own test runner from finding it. */
export function personsCopiesOf(path: string): [string, string] {
  const kept = posix.join(PERSONS_HIDDEN_DIR, path);
  return [`${kept}.txt`, kept];
}

/** Encoded, so that no test runner or search of the checkout comes upon them. */
export function keepTestersFiles(
  plan: Plan,
  task: Task,
  files: readonly Pick<HiddenFile, "path" | "content">[],
): void {
  const encoded = Object.fromEntries(files.map(({ path, content }) => [path, content.toString("base64")]));
  mkdirSync(dirname(storeOf(plan, task)), { recursive: true });
  writeAtomic(storeOf(plan, task), `${JSON.stringify({ schema: FORMAT, files: encoded })}\n`);
}

/** A commit on top of `parent` with the files laid over it. */
export async function withHiddenFiles(
  repository: Repository,
  parent: string,
  files: readonly HiddenFile[],
): Promise<string> {
  const entries = new Map<string, string>();
  for (const { path, content } of files) entries.set(path, await entryFor(repository, content));
  return commitOfEntries(repository, parent, entries);
}

function storeOf({ dir }: Plan, { id }: Task): string {
  return join(dir, TESTERS_HIDDEN_DIR, `${id}.json`);
}
