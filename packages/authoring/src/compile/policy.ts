import { posix } from "node:path";
import type { CheckPolicy, Policy, TaskPolicy } from "@dwp/contract";
import { fullId } from "../file/names.ts";
import { secondsOf } from "../file/quantities.ts";
import { type CheckEntry, listOf, type PlanFile, type TaskEntry } from "../file/schema.ts";
import { withoutEmpty } from "../values.ts";
import type { Check } from "./checks.ts";
import { newDefaultsFor } from "./new-defaults.ts";
import { namesNoPaths, splitTouches, touchesOf } from "./touches.ts";

/** Names every setting, so that the compiler finds one that the policy has and this file forgot. */
type Every<T> = { [Name in keyof Required<T>]: T[Name] };

/** Holds only what was set, and the new defaults, so that a v1 plan with no settings has no policy at all. */
export function policyFor(plan: PlanFile, checks: readonly Check[], approved?: Policy): Policy {
  const defaults = newDefaultsFor(plan, approved);
  return { ...defaults, ...withoutEmpty(planSettings(plan, checks, defaults)) };
}

function planSettings(plan: PlanFile, checks: readonly Check[], defaults: Policy): Every<Policy> {
  const shared = { lockfiles: plan.lockfiles ?? defaults.lockfiles };
  return {
    context: plan.context?.trim(),
    read: listOf(plan.read),
    questions: listOf(plan.questions),
    setup: listOf(plan.setup),
    copy: listOf(plan.copy),
    outputs: listOf(plan.outputs),
    protect: listOf(plan.protect),
    review: plan.review,
    timeout: secondsOf(plan.timeout),
    cwd: plan.cwd,
    quiet: plan.quiet,
    idle: secondsOf(plan.idle),
    sandbox: plan.sandbox,
    hosts: listOf(plan.hosts),
    shell: plan.shell,
    doubts: plan.doubts,
    suite: listOf(plan.suite).map((command) => command.trim()),
    retries: plan.retries,
    refresh: plan.refresh,
    // A task with no `touches` opens the plan's paths wide, which must not free the serial lane's other tasks.
    scope: plan.scope ?? (plan.paths === undefined && plan.tasks.some(namesNoPaths) ? "task" : undefined),
    lockfiles: plan.lockfiles,
    checks: byId(checks, ({ criterion, entry, path }) => [
      criterion.id,
      // A child's repository is named from the root.
      checkSettings(path[0] === "child" && plan.cwd ? { ...entry, cwd: "." } : entry),
    ]),
    tasks: byId(plan.tasks, (task) => [fullId("T", task.id), taskSettings(task, shared)]),
    invariants: byId(plan.invariants ?? [], ({ id, check }) => [fullId("INV", id), { check: check?.trim() }]),
  };
}

function taskSettings(task: TaskEntry, policy: Policy): Every<TaskPolicy> {
  return {
    lockfiles: splitTouches(touchesOf(task), policy).lockfiles,
    description: task.description?.trim(),
    read: listOf(task.read),
    tests: listOf(task.tests),
    changes_tests: task.changes_tests,
    cost: task.cost,
    tier: task.tier,
    child: task.child,
  };
}

function checkSettings(check: CheckEntry): Every<CheckPolicy> {
  return {
    timeout: secondsOf(check.timeout),
    silent: check.silent,
    expect: check.expect,
    report: check.report,
    hidden: listOf(check.hidden).map((path) => posix.normalize(path)),
    cwd: check.cwd,
    env: check.env,
    retries: check.retries,
    exclusive: typeof check.exclusive === "string" ? [check.exclusive] : check.exclusive,
    compare: check.compare,
  };
}

function byId<T, S extends object>(
  items: readonly T[],
  settingsOf: (item: T) => [string, S],
): Record<string, S> {
  const entries = items.map(settingsOf).map(([id, settings]) => [id, withoutEmpty(settings)] as const);
  return Object.fromEntries(entries.filter(([, settings]) => Object.keys(settings).length > 0));
}
