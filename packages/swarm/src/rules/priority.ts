/* The order in which tasks are taken. It follows from the contract alone, so it is worked out once. */
import { type Contract, indexContract, policyOf, type Task } from "@dwp/contract";
import { perContract } from "@dwp/contract/internal";
import type { Plan } from "@dwp/ledger";

interface Order {
  /** Those that may have a lane of their own, the longest chain of tasks behind them first. */
  readonly parallel: readonly Task[];
  /** The others, as they were written, because people rely on that instead of saying `after`. */
  readonly serial: readonly Task[];
  readonly places: ReadonlyMap<string, number>;
}

export const orderOf: (contract: Contract) => Order = perContract(orderIn);

function orderIn(contract: Contract): Order {
  const [index, policy] = [indexContract(contract), policyOf(contract)];
  const chains = new Map<string, number>();
  const chainOf = (id: string): number => chains.get(id) ?? 0;
  for (const { id, prerequisites } of index.order.toReversed())
    for (const earlier of prerequisites) chains.set(earlier, Math.max(chainOf(earlier), chainOf(id) + 1));
  const isSerial = ({ id, parallel_safe }: Task): boolean => !parallel_safe && !policy.tasks?.[id]?.child;
  const parallel = contract.tasks
    .filter((task) => !isSerial(task))
    .sort((a, b) => chainOf(b.id) - chainOf(a.id));
  const serial = contract.tasks.filter(isSerial);
  return { parallel, serial, places: new Map([...parallel, ...serial].map(({ id }, at) => [id, at])) };
}

/** An id that the plan no longer has is left out. */
export function inOrder(plan: Plan, ids: Iterable<string>, isWanted: (task: Task) => boolean): Task[] {
  const { places } = orderOf(plan.contract);
  return [...ids]
    .flatMap((id) => plan.index.tasks.get(id) ?? [])
    .filter(isWanted)
    .sort((a, b) => (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0));
}
