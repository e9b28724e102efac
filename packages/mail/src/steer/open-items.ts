/* All that waits for the person, sorted by the kind of reply that settles it. */
import { type Closure, closuresOf, type Escalation, openEscalations, type Plan } from "@dwp/ledger";
import { DOUBT_TOPIC, scopeOf } from "@dwp/ledger/internal";
import { attemptOf, isCircumstance, isTaskDone } from "@dwp/ledger/queries";
import { literally, SCOPE_TOPIC } from "../escalation/scope-question.ts";
import { STOP_TOPIC } from "./request.ts";

export type OpenItem =
  /** By hand, nobody has asked for it. */
  | {
      readonly kind: "signoff";
      readonly task: string;
      readonly criterion: string;
      readonly asked?: Escalation;
    }
  | {
      readonly kind: "scope";
      readonly task: string;
      readonly paths: readonly string[];
      readonly asked: Escalation;
    }
  /** A `judgement` is a yes to the work as it is: that an invariant holds, or that its doubts may stand. */
  | { readonly kind: "judgement" | "stopped"; readonly task: string; readonly asked: Escalation }
  /** A `circumstance` needs no answer. */
  | { readonly kind: "question" | "circumstance"; readonly task?: string; readonly asked: Escalation };

export function openItems(plan: Plan): OpenItem[] {
  const asked = openEscalations(plan).flatMap((one) => itemOf(plan, one) ?? []);
  const unasked = plan.contract.tasks.flatMap((task): OpenItem[] => {
    // A lead asks for itself, once the task's gates have passed.
    if (attemptOf(plan, task.id)?.byAgent !== false || isTaskDone(plan, task)) return [];
    const isAsked = ({ criterion }: Closure): boolean => asked.some((one) => one.asked?.topic === criterion);
    return closuresOf(plan, task)
      .filter((closure) => needsSignoff(closure) && !isAsked(closure))
      .map(({ criterion }) => ({ kind: "signoff", task: task.id, criterion }));
  });
  return [...asked, ...unasked];
}

function itemOf(plan: Plan, asked: Escalation): OpenItem | undefined {
  const { topic = "" } = asked;
  const own = plan.index.tasks.get(asked.task ?? "");
  if (!own) return { kind: isCircumstance(topic) ? "circumstance" : "question", asked };
  const task = own.id;
  const closure = closuresOf(plan, own).find(({ criterion }) => criterion === topic);
  if (closure?.satisfied) return undefined;
  if (closure && needsSignoff(closure)) return { kind: "signoff", task, criterion: topic, asked };
  if (topic === STOP_TOPIC) return { kind: "stopped", task, asked };
  if (topic === DOUBT_TOPIC || plan.contract.invariants.some(({ id }) => id === topic))
    return { kind: "judgement", task, asked };
  const paths = topic === SCOPE_TOPIC ? (attemptOf(plan, task)?.strays ?? []) : [];
  const isAllowable = paths.length > 0 && !paths.some(scopeOf(plan).isProtected);
  return isAllowable
    ? { kind: "scope", task, paths: paths.map(literally), asked }
    : { kind: "question", task, asked };
}

function needsSignoff({ satisfied, needs }: Closure): boolean {
  return !satisfied && needs === "signoff";
}
