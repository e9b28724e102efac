/* The uncommitted files that a task started from are kept as a commit, for its controls to go back to. */
import { git, tryGit } from "@dwp/io/git";
import { commitSnapshot, slimSnapshot } from "@dwp/io/internal";
import { lazyGuard, parseIfValid } from "@dwp/wire/schema";
import * as z from "zod/mini";
import type { Plan } from "../plans/open.ts";
import type { Attempt } from "../records/types.ts";
import { takeTree } from "./tree.ts";

export interface StartingCommit {
  readonly commit: string;
  /** Untracked files that it no longer holds, from the top of the checkout. The task left them as they were. */
  readonly lacks: readonly string[];
}

const SLIM = "dwp/slim-start/v1";
const isSlimNote = lazyGuard(() => z.object({ schema: z.literal(SLIM), lacks: z.array(z.string()) }));

export function saveStart(plan: Plan, taskId: string): Promise<string> {
  const ref = `${refsOf(plan)}/${taskId}-${plan.history.nextSeq}`;
  return commitSnapshot(plan.root, { ref, message: `Start of ${taskId}` });
}

/** Once a task is done, no ref keeps the untracked files that it left alone: one may be a database dump, or a key. */
export async function slimStart(plan: Plan, { fingerprint, savedPaths }: Attempt): Promise<void> {
  const commit = fingerprint?.revision;
  if (commit === undefined || savedPaths === 0) return;
  const refs = await tryGit(plan.root, [
    "for-each-ref",
    "--format=%(refname)",
    "--points-at",
    commit,
    refsOf(plan),
  ]);
  if (!refs) return;
  const slim = await slimSnapshot(plan.root, {
    commit,
    tree: await takeTree(plan, undefined),
    messageFor: (lacks) => `The start of a task that is done\n\n${JSON.stringify({ schema: SLIM, lacks })}\n`,
  });
  if (slim === undefined) return;
  const updates = [
    `update ${slimRefOf(plan, commit)} ${slim}`,
    ...refs.split("\n").map((ref) => `delete ${ref}`),
  ];
  await git(plan.root, ["update-ref", "--stdin"], { input: `${updates.join("\n")}\n` });
}

/** The commit of a starting revision, or what stands in for it once git has pruned that. Nothing if neither is here. */
export async function startingCommit(plan: Plan, revision: string): Promise<StartingCommit | undefined> {
  const read = (name: string): Promise<string | undefined> =>
    tryGit(plan.root, [
      "log",
      "-1",
      "--no-show-signature",
      "--format=%H%n%b",
      "--end-of-options",
      `${name}^{commit}`,
      "--",
    ]);
  if ((await read(revision)) !== undefined) return { commit: revision, lacks: [] };
  const [commit, note = ""] = (await read(slimRefOf(plan, revision)))?.split("\n") ?? [];
  const lacks = parseIfValid(note, isSlimNote)?.lacks;
  return commit && lacks ? { commit, lacks } : undefined;
}

function refsOf({ contract }: Plan): string {
  return `refs/dwp/starts/${contract.plan}`;
}

function slimRefOf(plan: Plan, revision: string): string {
  return `${refsOf(plan)}/slim-${revision}`;
}
