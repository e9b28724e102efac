/* What is wrong with finished work, as far as that can be told with no reviewer and no gate. */

import type { Task } from "@dwp/contract";
import type { Plan } from "@dwp/ledger";
import { attemptOf } from "@dwp/ledger/queries";
import { howToAllow, SCOPE_TOPIC } from "@dwp/mail/internal";
import { boundsOf, inScopeOf, scopeRefusal, straysIn, withheldRefusal } from "@dwp/runner/internal";
import { isRefusal, type Refusal, someOf } from "@dwp/wire";
import { partsOf } from "@dwp/wire/internal";
import type { Candidate, Effect, Setback } from "./effects.ts";
import { progressOf } from "./progress.ts";
import { wasSerial } from "./runs.ts";
import { sendBackWithoutRetry } from "./send-back.ts";
import type { Turn } from "./statements.ts";

/** The refusals that only a change to the plan can fix. */
export const UNFIXABLE = [
  "tree_changed",
  "tree_changed_during_run",
  "evidence_edited",
  "hidden_tests_exposed",
  "hidden_tests_missing",
  "hidden_tests_pass",
  "start_unmeasured",
] as const;

const PUT_BACK =
  "Put them back as they were, unless the task cannot be done without them: the plan's owner then decides.";

/** What must be done about finished work before it is worth a review or a gate, if anything. */
export function faultOfWork(plan: Plan, task: Task, turn: Turn): Effect[] | undefined {
  const { review, knowsHidden, capturedUnder } = progressOf(plan, task.id);
  if (turn.id !== undefined && attemptOf(plan, task.id)?.isOutdated) return afterAmendment(task);
  const bounds = boundsOf(task, wasSerial(plan, turn.id));
  const refusal = withheldRefusal(plan, bounds, turn.withheld ?? []);
  if (refusal) return afterWithholding(plan, task, turn, refusal);
  // The plan has been amended since the capture, so files that were withheld or set aside may now be in scope.
  if (turn.withheld || (turn.set_aside && capturedUnder !== plan.contractId))
    return [{ kind: "capture_again", turn }];
  // The files may be a build's after all, so this costs no retry, and is said once.
  if (turn.hidden_source && !knowsHidden) {
    const cause = hiddenNote(turn.hidden_source);
    return sendBackWithoutRetry({ task: task.id, cause, names_hidden: true });
  }
  if (!review || review.commit !== turn.commit || review.state !== "critical") return undefined;
  const cause = "The review has a critical finding, which stops the merge.";
  return [{ kind: "send_back", setback: { task: task.id, cause, detail: review.statement } }];
}

/** The person may have added to the task's branch, or an amendment narrowed its scope, so the merge is judged too. */
export function faultOfMerge(
  plan: Plan,
  { task, turn, files }: Pick<Candidate, "task" | "turn" | "files">,
): Effect[] | undefined {
  const refusal = scopeRefusal(plan, boundsOf(task, wasSerial(plan, turn.id)), files);
  return refusal && refuse(task, refusal);
}

/** A check may have failed for want of a file that the agent wrote and the commit lacks. */
export function namingLeftOut(setback: Setback, { hidden, set_aside }: Turn): Setback {
  const notes = [set_aside && setAsideNote(set_aside), hidden && hiddenNote(hidden)];
  const cause = [setback.cause, ...notes].filter(Boolean).join(" ");
  return { ...setback, cause, names_hidden: hidden && true };
}

/** Whether the task's finished work is held up by edits that the plan, as it now stands, does not allow. */
export function hasStrays(plan: Plan, task: Task): boolean {
  const { finished } = progressOf(plan, task.id);
  return finished !== undefined && straysOf(plan, task, finished).length > 0;
}

export function refuse({ id: task }: Task, refusal: Refusal, remedy = refusal.next): Effect[] {
  const { summary, detail } = partsOf(refusal);
  const setback = {
    task,
    cause: `The work was refused: ${summary}`,
    detail,
    remedy,
    needsPerson: isRefusal(refusal, ...UNFIXABLE),
  };
  return [{ kind: "send_back", setback }];
}

/** The work may have been right for the old words, so this costs no retry. */
export function afterAmendment({ id: task }: Task): Effect[] {
  const cause = "The task's instructions were amended after its agent had read them.";
  const remedy = "Bring the work into line with them, as they stand above.";
  return sendBackWithoutRetry({ task, cause, remedy });
}

/** An agent that keeps an edit outside its scope after being told needs it, and only the person can allow that. */
function afterWithholding(plan: Plan, task: Task, turn: Turn, refusal: Refusal): Effect[] {
  const whereabouts = `What was refused is on no branch, but still in ${turn.lane}.`;
  const strays = straysOf(plan, task, turn);
  if (strays.length === 0) return refuse(task, refusal, `${refusal.next} ${whereabouts}`);
  const { knownStrays = [] } = progressOf(plan, task.id);
  if (!strays.some((path) => knownStrays.includes(path)))
    return refuse(task, refusal, `${PUT_BACK} ${whereabouts}`);
  const lines = [
    `${task.id} was sent back, and still changes files that it may not: ${someOf(strays)}`,
    `The edits are on no branch, but in ${turn.lane}.`,
    howToAllow(plan, task.id, strays),
    "Or answer with what the agent should do instead.",
  ];
  return [
    { kind: "ask", question: { task: task.id, class: "C1", topic: SCOPE_TOPIC, question: lines.join("\n") } },
  ];
}

function straysOf(plan: Plan, task: Task, turn: Turn): string[] {
  const paths = straysIn(turn.withheld);
  const isInScope = inScopeOf(plan, boundsOf(task, wasSerial(plan, turn.id)), paths);
  return paths.filter((path) => !isInScope(path));
}

function setAsideNote(paths: readonly string[]): string {
  return `These new files are outside the task's scope or named like scratch, so they are not part of the work and the check ran without them: ${someOf(paths)}. If it needs one, move or rename it.`;
}

function hiddenNote(paths: readonly string[]): string {
  return `Git ignores these new files, so they are not part of the work and no check sees them: ${someOf(paths)}. To keep one, move it, or add a \`!\` line for it to .gitignore if you may change that.`;
}
