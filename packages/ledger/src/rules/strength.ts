import type { Task } from "@dwp/contract";
import { countOf } from "@dwp/wire";
import type { Plan } from "../plans/open.ts";
import { doubtKey } from "../records/examinations.ts";
import { closuresOf } from "./closure.ts";
import { scrutinyOf } from "./doubts.ts";
import { declaredCheck } from "./preconditions.ts";
import { hasBeenSeenToFail, isTaskDone } from "./task-state.ts";

/** How far a done task's evidence can be relied on. */
export interface ProofStrength {
  /**
   * `strong`: tests that the work did not write fail without it and pass with it. `fair`: its check does.
   * `weak`: nothing shows that the check needs the work, or the task rests on somebody's word.
   */
  readonly level: "strong" | "fair" | "weak";
  /** For people. */
  readonly reason: string;
  /** What a reader of the work should look at. */
  readonly notes: readonly string[];
}

/** Nothing for a task that is not done. */
export function proofOf(plan: Plan, task: Task): ProofStrength | undefined {
  if (!isTaskDone(plan, task)) return undefined;
  const { latest, accepted } = scrutinyOf(plan, task.id) ?? {};
  const doubts = (latest?.doubts ?? []).map(
    (doubt) => `${doubt.evidence} (accepted by ${accepted?.get(doubtKey(doubt))})`,
  );
  const [level, reason] = gradeOf(plan, task);
  return { level, reason, notes: [...doubts, ...(latest?.notes ?? [])] };
}

function gradeOf(plan: Plan, task: Task): [ProofStrength["level"], string] {
  const examination = scrutinyOf(plan, task.id)?.latest;
  const { doubts = [], excused = 0, passed, fixed = 0, added = 0, hidden = 0 } = examination ?? {};
  const checks = closuresOf(plan, task).flatMap(({ criterion, run }) =>
    run?.trust === "observed" ? criterion : [],
  );
  const needIt = (count: number, kind: string): string =>
    `${countOf(count, `${kind} test`)} ${count === 1 ? "passes" : "pass"} only with the work`;

  if (plan.records.attempts.get(task.id)?.isOutdated)
    return ["weak", "its instructions have been amended since"];
  if (checks.length === 0) return ["weak", "it rests on a person's word"];
  if (doubts.length > 0) return ["weak", "a doubt about it was accepted"];
  if (excused > 0) return ["weak", "it changed what its check asks for"];
  if (hidden > 0) return ["strong", `it passes ${countOf(hidden, "test")} that its author never saw`];
  const own = Math.min(fixed, addedByEarlierAttempts(plan, task));
  if (fixed > own) return ["strong", needIt(fixed - own, "existing")];
  if (added + own > 0) return ["fair", `${needIt(added + own, "new")}, written by its own author`];
  const unreported = passed === undefined ? "; no test-by-test report" : "";
  return examination?.need_work.length ||
    checks.some((id) => hasBeenSeenToFail(plan, id, declaredCheck(task, id) ?? ""))
    ? ["fair", `its check has been seen to fail${unreported}`]
    : ["weak", `its check has never been seen to fail${unreported}`];
}

/** After a redo these tests are there before the work, and yet the task wrote them. */
function addedByEarlierAttempts(plan: Plan, { id }: Task): number {
  const startSeq = plan.records.attempts.get(id)?.startSeq ?? 0;
  const earlier = scrutinyOf(plan, id)?.addedBefore.filter(({ seq }) => seq < startSeq) ?? [];
  return earlier.reduce((sum, { added }) => sum + added, 0);
}
