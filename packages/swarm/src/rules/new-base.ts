/* What a run does about a landing that failed. A branch that moved is no fault of the work, so this spends no retry. */

import type { Plan } from "@dwp/ledger";
import { baseMoved, type FailedLanding, scopeOf } from "@dwp/ledger/internal";
import { isTaskDone, landingOf, openPrerequisites } from "@dwp/ledger/queries";
import { someOf } from "@dwp/wire";
import { type Effect, type HappeningOf, type Known, type Repair, record, say } from "./effects.ts";
import { sendBackWithoutRetry } from "./send-back.ts";

export function newBaseDue(plan: Plan): Effect[] {
  const landing = landingOf(plan);
  return landing?.kind === "failed" ? [{ kind: "merge_base", landing }] : [];
}

/** The person may have committed to the plan's branch since, so `conflicts` are those that there are now. */
export function repairsOf(
  { plan, tip, prefix }: Pick<Known, "plan" | "tip"> & { readonly prefix: string },
  { faults, result, onto }: FailedLanding,
  conflicts: readonly string[],
): Repair[] {
  const present = faults.filter(({ task }) => plan.index.tasks.has(task));
  // The plan's branch lacks the work's side of a conflict until it is resolved, which may fail another task's gate. So
  // they all go to one task, if there is one that may change them all.
  const mayResolveAll = (id: string): boolean => {
    const scope = scopeOf(plan, plan.index.tasks.get(id));
    return conflicts.every((path) => path.startsWith(prefix) && scope.names(path.slice(prefix.length)));
  };
  const resolver = present.find((fault) => fault.conflicts && mayResolveAll(fault.task));
  const ownerOf = (path: string): string | undefined =>
    (resolver ?? present.find((fault) => fault.conflicts?.includes(path)) ?? present[0])?.task ??
    plan.index.order.at(-1)?.id;
  return plan.index.order.flatMap(({ id: task }): Repair | [] => {
    const own = conflicts.filter((path) => ownerOf(path) === task);
    const failures = present.filter((fault) => fault.task === task && !fault.conflicts && tip === result);
    if (own.length === 0 && failures.length === 0) return [];
    const conflict = `Its work conflicts with what ${onto} has gained, in ${someOf(own, 50)}.`;
    const remedy =
      own.length > 0
        ? `Resolve the conflict markers in those files, keeping what both sides mean; the first side is ${onto}'s. A file that has none was deleted on one side, or is binary.`
        : "Fix that, and keep what the task is meant to do.";
    return {
      task,
      conflicts: own,
      cause: [...(own.length > 0 ? [conflict] : []), ...failures.map(({ cause }) => cause)].join(" "),
      detail: failures.flatMap(({ detail }) => detail ?? []).join("\n") || undefined,
      remedy: `The checkout has the task's work and the present ${onto}. ${remedy}`,
    };
  });
}

/** The tasks are reopened before the branch moves, since it lacks their side of each conflict. */
export function afterBaseMerged(
  { plan }: Known,
  { landing, commit, repairs }: HappeningOf<"base_merged">,
): Effect[] {
  const mayStart = (id: string): boolean => {
    const task = plan.index.tasks.get(id);
    return task !== undefined && isTaskDone(plan, task) && openPrerequisites(plan, task).length === 0;
  };
  // Last first, since a task can only start while its prerequisites are done.
  const reopenings = repairs
    .toReversed()
    .flatMap(({ work, conflicts: _files, ...feedback }): Effect[] => [
      ...(mayStart(feedback.task)
        ? [{ kind: "start", task: feedback.task, commit, restart: true } as const]
        : []),
      { kind: "restore_branch", task: feedback.task, commit: work },
      ...sendBackWithoutRetry(feedback),
    ]);
  return [
    say(
      "notice",
      `the work did not land on ${landing.onto}, so the run goes on from there (${landing.commit.slice(0, 12)})`,
    ),
    ...reopenings,
    { kind: "move_tip", commit },
    record(baseMoved.draft({ branch: landing.onto, commit: landing.commit })),
    { kind: "measure_base" },
  ];
}
