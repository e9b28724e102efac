/* Makes the real commits, in the workspace, with the person's hooks and signing. */

import { Refusal } from "@dwp/wire";
import { quotedOutput } from "@dwp/wire/internal";
import { Committer, treeOf, withFilesOf } from "@dwp/workspace/internal";
import type { Fault } from "./faults.ts";
import type { Draft } from "./messages/drafts.ts";
import type { LandedCommit } from "./request.ts";
import type { Trial } from "./trial.ts";

/** `branch` is the name that the hooks see. */
export async function makeCommits(
  trial: Trial,
  drafts: readonly Draft[],
  branch: string,
): Promise<{ commits: LandedCommit[]; head: string } | { fault: Fault }> {
  const { repository, ref, request, say } = trial.landing;
  const { workspace, setupFailure } = await trial.checkOut(trial.end, branch);
  if (setupFailure) return { fault: await faultOfSetup(trial, setupFailure) };
  const committer = await Committer.in(workspace, { env: ref.env, signal: request.signal });
  const commits: LandedCommit[] = [];
  let head = trial.base;
  for (const draft of drafts) {
    const { tree, flags, ...commit } = draft;
    say(`committing ${subjectOf(draft)}`);
    // Only its own files, so that what a hook has fixed in the commits before it stays.
    const staged = await withFilesOf(repository, head, tree, draft.paths);
    if (staged === (await treeOf(repository, head))) continue;
    await committer.stage(head, staged);
    const made = await committer.commit(draft.message, flags);
    if ("said" in made)
      return { fault: await faultOfCommit(trial, committer, { draft, head, staged, ...made }) };
    head = made.commit;
    commits.push({ ...commit, id: head });
  }
  return { commits, head };
}

async function faultOfSetup(trial: Trial, failure: Refusal): Promise<Fault> {
  await trial.prepared(trial.base);
  const task = await trial.firstWith(
    async (commit) => (await trial.checkOut(commit)).setupFailure !== undefined,
  );
  return { task, cause: `On top of ${trial.onto}, it breaks the plan's setup.`, detail: failure.message };
}

/** Throws unless the cause is in a task's files, since no agent can help with a message, a key or a branch's rules. */
async function faultOfCommit(
  trial: Trial,
  committer: Committer,
  { draft, head, staged, said }: { draft: Draft; head: string; staged: string; said: string },
): Promise<Fault> {
  const passes = async (parent: string, tree: string): Promise<boolean> => {
    await committer.stage(parent, tree);
    return committer.passesPreCommit();
  };
  const refusal = (next: string): Refusal =>
    new Refusal({
      code: "commit_refused",
      message: `Git refused the commit "${subjectOf(draft)}". Nothing of yours was changed.\n${quotedOutput(said)}`,
      next,
    });
  if (await passes(head, staged))
    throw refusal(
      "If a hook wants another subject: dwp land --subject 'ABC-1: {title}'. If signing failed, unlock your key.",
    );
  if (await passes(trial.base, trial.end))
    throw refusal("The pre-commit hook passes the work only as a whole: dwp land --squash");
  if (!(await passes(trial.base, trial.base)))
    throw refusal(
      `The pre-commit hook refuses any commit on ${trial.onto} in a workspace. If it lacks a tool, add that to the plan's setup. If it guards the branch: dwp land --pr`,
    );
  const task =
    draft.tasks.length > 1
      ? await trial.firstWith(async (commit) => !(await passes(trial.base, commit)))
      : draft.tasks[0];
  return { task, cause: "The repository's pre-commit hook refuses its files.", detail: said };
}

const subjectOf = ({ message }: Draft): string => message.split("\n")[0] as string;
