import { generationOf } from "@dwp/contract";
import { BLOCKER_FIELDS, blockerFields, blockerProblems } from "@dwp/journal/internal";
import { denied, type JsonObject, type Refusal } from "@dwp/wire";
import * as z from "zod/mini";
import type { Plan } from "../plans/open.ts";
import { CLASS_NAMES } from "../records/escalation-classes.ts";
import type { Blocker } from "../records/types.ts";
import { isTaskDone } from "./task-state.ts";
import { isCompletedByReference } from "./window.ts";

/** Programs match the words of these refusals, so none may be reworded. */
const EXPECTED = {
  reason: "a non-empty string of at most 1000 characters",
  needs: "one non-empty line of at most 500 characters",
  class: `one of ${CLASS_NAMES.join("/")}`,
  resolver: "lead or human",
} as const;

const EXAMPLE = `Pass --json '{"reason": "why", "needs": "what would lift it", "class": "C3"}'.`;

export function liftingStep({ task, resolver }: Pick<Blocker, "task" | "resolver">): string {
  return resolver === "lead"
    ? `When it is settled: dwp ledger unblock --task ${task}`
    : `A person answers: dwp answer ${task} "THE ANSWER"`;
}

/** Why `complete` must wait, before it looks at anything else. */
export function heldRefusal({ records: { blocker } }: Plan, taskId: string): Refusal | undefined {
  if (blocker?.task !== taskId) return undefined;
  return denied(
    "escalation_open",
    `an unresolved blocker holds it (${blocker.class}, needs: ${blocker.needs})`,
    liftingStep(blocker),
  );
}

export function blockRefusal(plan: Plan, taskId: string, fields: JsonObject): Refusal | undefined {
  const task = plan.index.tasks.get(taskId);
  const older = generationRefusal(plan);
  if (older || !task) return older ?? noSuchTask(taskId);
  const unknown = Object.keys(fields).filter((name) => !BLOCKER_FIELDS.some((known) => known === name));
  if (unknown.length > 0) return refused(`unknown blocker field(s): ${unknown.sort().join(", ")}`, EXAMPLE);
  const { blocker } = plan.records;
  if (blocker && blocker.task !== taskId)
    return refused(`the plan is already blocked on ${blocker.task}`, liftingStep(blocker));
  if (!blocker && (isTaskDone(plan, task) || isCompletedByReference(plan, task)))
    return refused("the task is already complete", `To reopen it first: dwp start ${taskId} --restart`);
  const shapes = blockerFields();
  const bad = BLOCKER_FIELDS.find((name) => !z.validate(shapes[name], fields[name]));
  if (bad) return refused(`${bad}: expected ${EXPECTED[bad]}`, EXAMPLE);
  const [problem] = blockerProblems({ ...fields, action: "raised" });
  return (
    problem && refused(problem.message, "Leave `resolver` out: only a person lifts a blocker of this class.")
  );
}

/** A blocker can be lifted even if an amendment has since removed its task. */
export function unblockRefusal(plan: Plan, taskId: string): Refusal | undefined {
  if (plan.records.blocker?.task === taskId) return undefined;
  const other = plan.index.tasks.has(taskId)
    ? refused("no unresolved blocker holds this task", "dwp status")
    : noSuchTask(taskId);
  return generationRefusal(plan) ?? other;
}

function generationRefusal({ contract }: Plan): Refusal | undefined {
  const generation = generationOf(contract);
  return generation === "v8"
    ? undefined
    : refused(
        `blockers need generation v8, and this plan is ${generation}`,
        "To wait for a person: dwp escalate --help",
      );
}

function noSuchTask(taskId: string): Refusal {
  return refused(`${taskId} is not a task of this contract`, "dwp status");
}

function refused(why: string, next: string): Refusal {
  return denied("blocker_refused", `blocker refused: ${why}`, next);
}
