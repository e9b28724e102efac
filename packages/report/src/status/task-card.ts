import { isRunnable, type Task } from "@dwp/contract";
import { closuresOf, type Plan } from "@dwp/ledger";
import { declaredCheck } from "@dwp/ledger/queries";

/** What somebody about to work on a task needs to see. */
export interface TaskCard {
  readonly id: string;
  readonly title: string;
  readonly touches: readonly string[];
  readonly criteria: readonly {
    readonly id: string;
    readonly statement: string;
    /** Null for a criterion that a person signs off. */
    readonly check: string | null;
    readonly satisfied: boolean;
  }[];
}

export function taskCard(plan: Plan, task: Task): TaskCard {
  const criteria = closuresOf(plan, task).map(({ criterion: id, satisfied }) => {
    const criterion = plan.index.criteria.get(id);
    const check = isRunnable(criterion) ? declaredCheck(task, id) : undefined;
    return { id, statement: criterion?.statement ?? "", check: check ?? null, satisfied };
  });
  return { id: task.id, title: task.title, touches: task.touched_surface, criteria };
}

export function taskCardText({ id, title, touches, criteria }: TaskCard): string {
  return [
    `${id}: ${title}`,
    `  Touches  ${touches.join(", ")}`,
    ...criteria.flatMap(({ id, statement, check, satisfied }) => [
      `  ${id}${satisfied ? " (holds)" : ""}: ${statement}`,
      check === null ? "    A person signs this off." : `    $ ${check}`,
    ]),
  ].join("\n");
}
