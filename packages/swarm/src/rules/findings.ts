/* A critical finding stands until a later review clears it. */
import { ownPathsOf, type Task } from "@dwp/contract";
import { pathMatcher } from "@dwp/io";
import type { Plan } from "@dwp/ledger";
import { criticalReviewOf } from "@dwp/ledger/queries";
import { branchOf } from "@dwp/workspace/internal";
import type { Effect, Known } from "./effects.ts";
import { progressOf } from "./progress.ts";
import { FINDING_TOPIC } from "./topics.ts";

/** For work that no further review will read. */
export function askingAboutFinding(plan: Plan, task: string): Effect[] | undefined {
  const { finding } = progressOf(plan, task);
  if (finding === undefined) return undefined;
  const question = `No review has cleared this finding, as none could be had of the work since:
${finding}
The work is on ${branchOf(plan, task)}. Answer "yes" to accept it as it is, or with what must change.`;
  return [{ kind: "ask", question: { task, class: "C4", topic: FINDING_TOPIC, question } }];
}

/** A writer gets one try at what the Final Review has found. If the next one is critical too, the person is asked. */
export function afterCriticalFinalReview({ plan, tip }: Known, finding: string): Effect[] {
  if (criticalReviewOf(plan)) return [];
  const cause = "The Final Review has a critical finding.";
  const remedy = "Fix the part of it that is this task's. If it is mistaken, change nothing and say why.";
  // Last first, since a task can only start while its prerequisites are done.
  return tasksBlamedBy(plan, finding)
    .toReversed()
    .flatMap(({ id: task }): Effect[] => [
      { kind: "start", task, commit: tip, restart: true },
      { kind: "send_back", setback: { task, cause, remedy, detail: finding, may_stand: true } },
    ]);
}

/** Those that it names, else the last to touch a file that it names, else the plan's last. */
function tasksBlamedBy({ index, policy }: Plan, finding: string): Task[] {
  const words: readonly string[] = finding.match(/[\w@./-]*\w/g) ?? [];
  const tasks = index.order.filter(({ id }) => !policy.tasks?.[id]?.child);
  const named = tasks.filter(({ id }) => words.includes(id));
  const paths = words.filter((word) => /[./]/.test(word));
  const owner = tasks.findLast((task) => paths.some(pathMatcher(ownPathsOf(policy, task))));
  return named.length > 0 ? named : [owner ?? tasks.at(-1) ?? []].flat();
}
