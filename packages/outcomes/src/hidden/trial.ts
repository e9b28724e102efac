/* Hidden tests prove something only if the writer cannot have read them, and the old code fails them. */
import { posix } from "node:path";
import type { Task } from "@dwp/contract";
import { redactSecrets } from "@dwp/io";
import { tryGit } from "@dwp/io/git";
import {
  type CheckResult,
  checkSettings,
  hiddenTestsFailed,
  PATHS_RECORDED,
  PERSONS_HIDDEN_DIR,
  transact,
} from "@dwp/ledger/internal";
import { failedTests } from "@dwp/proof";
import { failsIn, testNamesIn } from "@dwp/proof/internal";
import { denied, orThrow, type Refusal, someOf } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";
import type { CheckContext } from "../doubts/check.ts";
import { runCheckAt } from "../trials/leg.ts";
import { type HiddenFiles, personsCopiesOf, withHiddenFiles } from "./files.ts";

/** Records that the files fail on the commit `old`, or says why they cannot serve. */
export async function tryHiddenTests(
  context: CheckContext,
  task: Task,
  { files, missing, digest }: HiddenFiles,
  old: string,
): Promise<Refusal | undefined> {
  const { ref, plan, shared } = context;
  if (missing[0]) return missingRefusal(task, missing);
  const paths = files.map(({ path }) => path);
  const committed = await tryGit(plan.root, [
    "--literal-pathspecs",
    "ls-tree",
    "-z",
    "--name-only",
    old,
    "--",
    ...paths,
  ]);
  if (committed) return exposedRefusal(committed.split("\0")[0] as string);

  const sources = files.map(({ path, content }) => ({ path, text: content.toString() }));
  const runs = await runHidden(context, task, await withHiddenFiles(shared.pool.repository, old, files));
  if (!runs.some(({ exitCode, report }) => failsIn({ passed: exitCode === 0, report }, sources))) {
    return denied(
      "hidden_tests_pass",
      `No hidden test of ${task.id} fails before the work, so they would prove nothing: ${someOf(paths)}`,
      `See that the check runs them, and that they test what the task adds. A file under ${PERSONS_HIDDEN_DIR}/ takes the place of any other.`,
    );
  }
  const facts = {
    task: task.id,
    paths,
    digest,
    tests: testNamesIn(sources)
      .slice(0, PATHS_RECORDED)
      .map((name) => redactSecrets(name)),
    reported: runs.some(({ report }) => report !== undefined),
    by: files.some(({ by }) => by === "tester") ? ("tester" as const) : ("person" as const),
  };
  await transact(ref, {}, ({ append }) => append(hiddenTestsFailed.draft(facts)));
  return undefined;
}

/** Runs those of the task's checks that have hidden files. */
export async function runHidden(
  { ref, plan, shared, signal }: CheckContext,
  task: Task,
  commit: string,
): Promise<CheckResult[]> {
  const runs: CheckResult[] = [];
  for (const intent of task.gate_intent.filter(({ criterion }) => plan.policy.checks?.[criterion]?.hidden))
    runs.push(
      orThrow(await runCheckAt(shared, { plan, settings: checkSettings(ref, plan, intent), signal }, commit)),
    );
  return runs;
}

/** All that a writer may learn of a failed run that had hidden tests in it. */
export function whichFailed({ report }: Pick<CheckResult, "report">): string {
  const failed = failedTests(report).slice(0, PATHS_RECORDED);
  const withheld = "The check ran with hidden tests, so its output is withheld.";
  return failed.length > 0
    ? [`${withheld} These failed:`, ...failed.map((id) => `  ${id}`)].join("\n")
    : withheld;
}

function missingRefusal(task: Task, missing: readonly string[]): Refusal {
  return denied(
    "hidden_tests_missing",
    `${task.id} has hidden tests that nobody has written: ${someOf(missing)}`,
    `Write ${personsCopiesOf(missing[0] ?? "")[0]}, or let dwp run have a tester write them.`,
  );
}

function exposedRefusal(path: string): Refusal {
  const [to] = personsCopiesOf(path);
  return denied(
    "hidden_tests_exposed",
    `${path} is committed, so it cannot be hidden from the writer.`,
    `Take it out of the commit that the work starts from: mkdir -p ${shellWord(posix.dirname(to))} && mv ${shellWord(path)} ${shellWord(to)}, and commit that.`,
  );
}
