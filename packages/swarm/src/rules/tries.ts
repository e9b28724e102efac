/* The run of a task's checks before any work: what it shows, and whether an agent is worth paying. */
import { ownPathsOf, type Task, testsOf } from "@dwp/contract";
import { folderOfCheck } from "@dwp/contract/internal";
import { pathMatcher, redactSecrets } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { scopeOf, testFilesNamedIn } from "@dwp/ledger/internal";
import { isRealFailure, isTaskDone } from "@dwp/ledger/queries";
import { executionRefusal } from "@dwp/ledger/rules";
import { checkOf, type NamedCheck } from "@dwp/outcomes/internal";
import { testId } from "@dwp/proof";
import { someOf } from "@dwp/wire";

import { simpleCommands } from "@dwp/wire/shell";
import { isCache, isManifest } from "@dwp/workspace/internal";
import { type Effect, type HappeningOf, type Known, say, type TriedCheck } from "./effects.ts";
import { isHiddenTryDue } from "./hidden-tests.ts";
import { progressOf } from "./progress.ts";
import { CHECK_TOPIC } from "./topics.ts";

export const cannotRun = (exitCode: number): boolean => exitCode === 126 || exitCode === 127;

/** A shell's own complaint. One that a script makes begins with the script's name, and may be about the missing work. */
const MISSING =
  /^(?:\S*\/)?(?:(?:ba|da|z)?sh|env): (?:(?:line )?\d+: )?['‘]?([^\s:'’]+)['’]?: ((?:command )?not found|No such file or directory|Permission denied)$/m;

export function checksToTry(plan: Plan, task: Task): NamedCheck[] {
  return [...new Set(task.gate_intent.map(({ criterion }) => criterion))]
    .filter((criterion) => !executionRefusal(plan, { task, criterion }))
    .map((criterion) => checkOf(task, criterion));
}

export function isTryDue(plan: Plan, task: Task): boolean {
  return triesDue(plan, task).length > 0;
}

export function triesDue(plan: Plan, task: Task): Effect[] {
  const isUntried = !progressOf(plan, task.id).wasTried && checksToTry(plan, task).length > 0;
  return [
    ...(isUntried ? [{ kind: "try_checks", task } as const] : []),
    ...(isHiddenTryDue(plan, task) ? [{ kind: "try_hidden", task } as const] : []),
  ];
}

export function afterTry({ plan, env }: Known, { task, tried }: HappeningOf<"checks_tried">): Effect[] {
  const told = tried.map((one) =>
    say("check", `${one.check.id} ${redactSecrets(findingOf(plan, task, one), env)}`, task.id),
  );
  // A later check may only lack what an earlier one would have built.
  const first = tried.find(({ exitCode }) => exitCode !== 0);
  const lack = first && lackOf(plan, task, first);
  if (!first || !lack) return told;
  const question = `${first.check.id} cannot run, and no agent could change that: ${redactSecrets(lack, env)}
Install it, have \`setup\` do so, or correct the check: the next run tries again. Its log is ${first.log}. An answer starts the agent anyway.`;
  return [...told, { kind: "ask", question: { task: task.id, class: "C5", topic: CHECK_TOPIC, question } }];
}

function findingOf(plan: Plan, task: Task, tried: TriedCheck): string {
  const { exitCode, timedOut, objection } = tried;
  const foreign = foreignFailures(plan, task, tried);
  if (foreign.length > 0)
    return `fails before the work in tests that are not this task's: ${someOf(foreign)}. It cannot pass until those do`;
  if (isRealFailure(exitCode)) return "fails before the work, as it should";
  if (cannotRun(exitCode)) return `cannot run before the work (exit ${exitCode})`;
  if (objection === "no_test") return "finds no test before the work, so the task must add one";
  const ending = timedOut ? "times out" : exitCode === 0 ? "passes" : "gives no clear result";
  return `${ending} before the work, so it is unproven`;
}

/** The failing tests that lie in another open task's files, or outside the test files that this task names. */
function foreignFailures(plan: Plan, task: Task, { check, report }: TriedCheck): string[] {
  const failed = report?.tests.filter(({ status }) => status === "failed") ?? [];
  if (failed.length === 0) return [];
  const named = [...testsOf(plan.policy, task), ...testFilesNamedIn(check.command)];
  const isOwn = pathMatcher([...named, ...task.touched_surface]);
  const others = plan.contract.tasks.filter((other) => other.id !== task.id && !isTaskDone(plan, other));
  const isClaimed = pathMatcher(others.flatMap((other) => ownPathsOf(plan.policy, other)));
  return failed
    .filter(({ file }) => file && !isOwn(file) && (named.length > 0 || isClaimed(file)))
    .map(testId);
}

/** What the check lacks, if the task's work could not supply it. */
function lackOf(plan: Plan, task: Task, { check, exitCode, tail }: TriedCheck): string | undefined {
  const [, name, complaint] = (cannotRun(exitCode) && MISSING.exec(tail)) || [];
  if (!name) return undefined;
  const commands = simpleCommands(check.command);
  const argumentsOf = (...programs: string[]): string[] =>
    commands.flatMap(([program = "", argument]) => (programs.includes(program) && argument) || []);
  const folders = [folderOfCheck(plan.policy, check.id) ?? ".", ...argumentsOf("cd")];
  const { names: mayWrite } = scopeOf(plan, task);
  const isWritable = (path: string): boolean =>
    !path.startsWith("/") && !isCache(path) && folders.some((folder) => mayWrite(joined(folder, path)));
  const isFile = name.includes("/") || complaint === "No such file or directory";
  const maySupply =
    (isFile && isWritable(name)) ||
    argumentsOf(".", "source").some(isWritable) ||
    task.touched_surface.some(
      (path) => `/${path}`.endsWith(`/${name}`) || (isManifest(path) && plan.policy.setup !== undefined),
    );
  return maySupply ? undefined : `${name}: ${complaint}`;
}

function joined(folder: string, path: string): string {
  const names: string[] = [];
  for (const name of `${folder}/${path}`.split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names.join("/");
}
