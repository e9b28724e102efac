import type { Task } from "@dwp/contract";
import type { Plan } from "@dwp/ledger";
import { hasStarted } from "@dwp/ledger/queries";

const chainsByOrder = new WeakMap<readonly Task[], ReadonlyMap<string, number>>();

/**
 * Tasks that are under way first, then those with the longest chain of tasks behind them. Tasks that run one at a time
 * keep the order in which they were written, because people rely on it instead of saying `after`.
 */
export function byUrgency(plan: Plan, tasks: readonly Task[]): Task[] {
  const chains = chainsOf(plan.index.order);
  const urgencyOf = ({ id, parallel_safe }: Task): number =>
    (hasStarted(plan, id) ? plan.index.order.length : 0) + (parallel_safe ? (chains.get(id) ?? 0) : 0);
  return tasks
    .map((task) => ({ task, urgency: urgencyOf(task) }))
    .sort((a, b) => b.urgency - a.urgency)
    .map(({ task }) => task);
}

/** By task: how many must follow it, one after another. */
function chainsOf(order: readonly Task[]): ReadonlyMap<string, number> {
  const known = chainsByOrder.get(order);
  if (known) return known;
  const chains = new Map<string, number>();
  for (const { id, prerequisites } of order.toReversed())
    for (const earlier of prerequisites)
      chains.set(earlier, Math.max(chains.get(earlier) ?? 0, (chains.get(id) ?? 0) + 1));
  chainsByOrder.set(order, chains);
  return chains;
}
