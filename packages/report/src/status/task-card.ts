import { isRunnable, type Task } from "@dwp/contract";
import { checkAsTyped } from "@dwp/contract/internal";
import { closuresOf, type Plan } from "@dwp/ledger";
import { declaredCheck, toldOf } from "@dwp/ledger/queries";

/** What somebody about to work on a task needs to see. */
export interface TaskCard {
  readonly id: string;
  readonly title: string;
  readonly description?: string | undefined;
  /** The plan's, which holds for every task. */
  readonly context?: string | undefined;
  /** The task's own reading, then the plan's. */
  readonly read?: readonly string[] | undefined;
  /** What the person has said with `tell` or `redo`, oldest first. */
  readonly told?: readonly string[] | undefined;
  readonly touches: readonly string[];
  readonly criteria: readonly {
    readonly id: string;
    readonly statement: string;
    /** As one would type it at the root. Null for a criterion that a person signs off. */
    readonly check: string | null;
    readonly satisfied: boolean;
  }[];
}

export function taskCard(plan: Plan, task: Task): TaskCard {
  const criteria = closuresOf(plan, task).map(({ criterion: id, satisfied }) => {
    const criterion = plan.index.criteria.get(id);
    const check = isRunnable(criterion) ? declaredCheck(task, id) : undefined;
    return {
      id,
      statement: criterion?.statement ?? "",
      check: check ? checkAsTyped(plan.policy, id, check) : null,
      satisfied,
    };
  });
  const { context, tasks } = plan.policy;
  const { description, read: own = [] } = tasks?.[task.id] ?? {};
  const files = [...new Set([...own, ...(plan.policy.read ?? [])])];
  const read = files.length > 0 ? files : undefined;
  return {
    id: task.id,
    title: task.title,
    description,
    context,
    read,
    told: toldOf(plan, task.id)?.map(({ text }) => text),
    touches: task.touched_surface,
    criteria,
  };
}

export function taskCardText({
  id,
  title,
  description,
  context,
  read,
  told,
  touches,
  criteria,
}: TaskCard): string {
  return [
    `${id}: ${title}`,
    ...row("Wanted", description),
    ...row("Told", told?.join("\n")),
    ...row("Context", context),
    ...row("Read", read?.join(", ")),
    ...row("Touches", touches.join(", ")),
    ...criteria.flatMap(({ id, statement, check, satisfied }) => [
      `  ${id}${satisfied ? " (holds)" : ""}: ${statement}`,
      check === null ? "    A person signs this off." : `    $ ${check}`,
    ]),
  ].join("\n");
}

function row(label: string, text: string | undefined): string[] {
  return text ? [`  ${label.padEnd(7)}  ${text.replace(/\n(?=.)/g, `\n${" ".repeat(11)}`)}`] : [];
}
