/* What is wrong with finished work, as far as that can be told with no reviewer and no gate. */
import type { Task } from "@dwp/contract";
import type { Plan } from "@dwp/ledger";
import { boundsOf, scopeRefusal, withheldRefusal } from "@dwp/runner/internal";
import { isRefusal, type Refusal, someOf } from "@dwp/wire";
import { type Candidate, type Effect, record, type Setback, say } from "./effects.ts";
import { progressOf, sentBack, type Turn } from "./progress.ts";
import { wasSerial } from "./runs.ts";

/** The refusals that only a change to the plan can fix. */
export const UNFIXABLE = ["tree_changed", "tree_changed_during_run", "evidence_edited"] as const;

/** What must be done about finished work before it is worth a review or a gate, if anything. */
export function faultOfWork(plan: Plan, task: Task, turn: Turn): Effect[] | undefined {
  const { review, knowsHidden } = progressOf(plan, task.id);
  if (turn.withheld) {
    const refusal = withheldRefusal(plan, boundsOf(task, wasSerial(plan, turn.id)), turn.withheld);
    // With no refusal, an amendment has widened the scope since.
    return refusal
      ? refuse(task, refusal, `What was refused is on no branch, but still in ${turn.lane}.`)
      : [{ kind: "capture_again", turn }];
  }
  // The files may be a build's after all, so this costs no retry, and is said once.
  if (turn.hidden_source && !knowsHidden) {
    const cause = hiddenNote(turn.hidden_source);
    return [
      record(sentBack.draft({ task: task.id, cause, names_hidden: true })),
      say("retry", `sent back: ${cause}`, task.id),
    ];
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
export function namingLeftOut(setback: Setback, { hidden }: Turn): Setback {
  return hidden
    ? { ...setback, cause: `${setback.cause} ${hiddenNote(hidden)}`, names_hidden: true }
    : setback;
}

export function refuse({ id: task }: Task, refusal: Refusal, whereabouts = ""): Effect[] {
  const [first = "", ...rest] = refusal.message.split("\n");
  const setback = {
    task,
    cause: `The work was refused: ${first}`,
    detail: rest.join("\n"),
    remedy: `${refusal.next} ${whereabouts}`.trim(),
    needsPerson: isRefusal(refusal, ...UNFIXABLE),
  };
  return [{ kind: "send_back", setback }];
}

function hiddenNote(paths: readonly string[]): string {
  return `Git ignores these new files, so they are not part of the work and no check sees them: ${someOf(paths)}. To keep one, move it, or add a \`!\` line for it to .gitignore if you may change that.`;
}
