/* What a person wants to know of a plan before reading its terms: its shape, its cost, and when it will need them. */
import { type Contract, indexContract, isGranted, isRunnable, policyOf, type Task } from "@dwp/contract";

export interface Outlook {
  /** Tasks of one wave have no prerequisite among each other. */
  readonly waves: readonly (readonly Task[])[];
  /** If each task passes at its first try, and the pool has a reviewer. */
  readonly turns: { readonly writers: number; readonly reviews: number };
  /** The budgets that stop a run, such as `spend: 20 USD`. */
  readonly limits: readonly string[];
  readonly needs: readonly string[];
}

export function outlookOf(contract: Contract): Outlook {
  const { order, criteria } = indexContract(contract);
  const policy = policyOf(contract);
  const depths = new Map<string, number>();
  const waves: Task[][] = [];
  for (const task of order) {
    const depth = task.prerequisites.reduce((most, id) => Math.max(most, 1 + (depths.get(id) ?? 0)), 0);
    depths.set(task.id, depth);
    waves[depth] ??= [];
    waves[depth].push(task);
  }
  const writers = order.filter(({ id }) => !policy.tasks?.[id]?.child).length;
  return {
    waves,
    turns: { writers, reviews: 1 + (policy.review === "final" ? 0 : writers) },
    limits: contract.resource_envelope.limits
      .filter(({ enforcement }) => enforcement === "enforced")
      .map(({ id, limit, unit }) => `${id}: ${Number(limit)} ${unit}`),
    needs: [
      ...(policy.questions ?? []).map((question) => `a question: ${question}`),
      ...(isGranted(contract, "network_access") ? ["your leave to use the network"] : []),
      ...order.flatMap(({ id, gate_intent }) =>
        gate_intent.flatMap(({ criterion, check }) =>
          isRunnable(criteria.get(criterion)) ? [] : `your sign-off of ${id}: ${check}`,
        ),
      ),
      ...contract.invariants.flatMap(({ id, statement }) =>
        policy.invariants?.[id]?.check ? [] : `your word, for each task, that this still holds: ${statement}`,
      ),
      ...contract.authorization.consent_checkpoints.map((step) => `your consent before: ${step}`),
    ],
  };
}
