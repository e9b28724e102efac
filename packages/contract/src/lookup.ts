import { orderTasks } from "./graph.ts";
import { perContract } from "./per-contract.ts";
import type { Capability, Contract, Criterion, Task } from "./shape.ts";

export interface ContractIndex {
  readonly tasks: ReadonlyMap<string, Task>;
  readonly criteria: ReadonlyMap<string, Criterion>;
  /** The tasks whose `gate_intent` names a criterion, in contract order. An unowned criterion has no entry. */
  readonly owners: ReadonlyMap<string, readonly Task[]>;
  /** Prerequisites first, else contract order. */
  readonly order: readonly Task[];
}

export interface Scheduling {
  readonly starvation_threshold_events: number;
  readonly max_adaptations_per_task: number;
  readonly max_retries_per_gate: number;
  readonly handoff: { readonly fresh_context?: string; readonly cross_host_resume?: string };
}

/** Built once for each contract, so it is cheap to ask again. */
export const indexContract: (contract: Contract) => ContractIndex = perContract((contract) => ({
  tasks: new Map(contract.tasks.map((task) => [task.id, task])),
  criteria: new Map(contract.acceptance.criteria.map((criterion) => [criterion.id, criterion])),
  owners: ownersOf(contract.tasks),
  order: orderTasks(contract.tasks).order,
}));

/** The task and all that wait for it, directly or not, in the order in which they can be done. */
export function withDependants({ order }: ContractIndex, task: Task): Task[] {
  const found = new Set([task.id]);
  for (const { id, prerequisites } of order) if (prerequisites.some((one) => found.has(one))) found.add(id);
  return order.filter(({ id }) => found.has(id));
}

/** Whether the criterion needs a discriminating pair. An `exempt` control does not. */
export function isControlled({ control }: Criterion): boolean {
  return control !== undefined && control.kind !== "exempt";
}

/** Whether dwp can close the criterion by running a check. Any other needs somebody's word. */
export function isRunnable(criterion: Criterion | undefined): boolean {
  return criterion?.accepted_evidence.includes("observed") ?? false;
}

export function isGranted(contract: Contract, capability: Capability): boolean {
  return contract.permissions.granted.includes(capability);
}

/** What `allowed_command_classes` lists: the first word, after its last `/`, with no shell parsing. */
export function commandName(check: string): string {
  const [word = ""] = check.trim().split(/\s/, 1);
  return word.slice(word.lastIndexOf("/") + 1);
}

export function schedulingOf(contract: Contract): Scheduling {
  return {
    starvation_threshold_events: 50,
    max_adaptations_per_task: 3,
    max_retries_per_gate: 2,
    handoff: {},
    ...contract.scheduling,
  };
}

function ownersOf(tasks: readonly Task[]): Map<string, Task[]> {
  const owners = new Map<string, Task[]>();
  for (const task of tasks) {
    for (const { criterion } of task.gate_intent) {
      const known = owners.get(criterion) ?? [];
      if (known.at(-1) !== task) known.push(task);
      owners.set(criterion, known);
    }
  }
  return owners;
}
