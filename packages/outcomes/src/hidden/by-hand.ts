import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { isFile, writeAtomic } from "@dwp/io";
import { openPlan, type PlanRef } from "@dwp/ledger";
import { attemptOf, findTask, hiddenTestsOf, isTaskDone } from "@dwp/ledger/queries";
import { denied, orThrow } from "@dwp/wire";
import { withWorkspaces } from "../doubts/workspaces.ts";
import { commitPresentTree } from "../trials/leg.ts";
import { hiddenFilesOf, personsCopiesOf, withHiddenFiles } from "./files.ts";
import { runHidden, tryHiddenTests, whichFailed } from "./trial.ts";

/** Runs a task's hidden tests on a copy of the checkout, and moves them into the checkout once they pass. */
export async function meetHiddenTests(
  ref: PlanRef,
  { task: name, signal }: { task: string; signal?: AbortSignal },
): Promise<void> {
  const plan = openPlan(ref);
  const task = orThrow(findTask(plan, name));
  const old = attemptOf(plan, task.id)?.fingerprint?.revision;
  const hidden = hiddenFilesOf(plan, task);
  const { files, missing, digest } = hidden;
  const wasTried = hiddenTestsOf(plan, task.id)?.digest === digest;
  const holds = (path: string, content: Buffer): boolean =>
    isFile(join(plan.root, path)) && content.equals(readFileSync(join(plan.root, path)));
  const isMet = missing.length === 0 && files.every(({ path, content }) => holds(path, content));
  if (old === undefined || isMet || isTaskDone(plan, task)) return;

  await withWorkspaces(ref, plan, undefined, async (shared) => {
    const context = { ref, plan, shared, signal };
    if (!wasTried) orThrow(await tryHiddenTests(context, task, hidden, old));
    const commit = await withHiddenFiles(shared.pool.repository, await commitPresentTree(plan.root), files);
    const failed = (await runHidden(context, task, commit)).find(({ exitCode }) => exitCode !== 0);
    if (!failed) return;
    throw denied(
      "hidden_tests_failed",
      `${task.id} is not done. ${whichFailed(failed)}`,
      `Fix the work, then: dwp done ${task.id}. If a hidden test is wrong, ask the person: dwp escalate --task ${task.id} --class C4 --question "WHY"`,
    );
  });
  for (const { path, content } of files) {
    mkdirSync(dirname(join(plan.root, path)), { recursive: true });
    writeAtomic(join(plan.root, path), content);
    // It has moved. A runner would find both copies.
    for (const copy of personsCopiesOf(path)) if (holds(copy, content)) rmSync(join(plan.root, copy));
  }
}
