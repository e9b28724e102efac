import type { Plan, PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import { openRepository } from "@dwp/workspace";
import { withScratchPool } from "@dwp/workspace/internal";
import { recipeFor, type SharedWorkspaces } from "../trials/leg.ts";

/** Lends a lead's workspaces, or else temporary ones in which a check finds what it finds in the checkout. */
export async function withWorkspaces<T>(
  ref: PlanRef,
  plan: Plan,
  shared: SharedWorkspaces | undefined,
  use: (workspaces: SharedWorkspaces) => Promise<T>,
): Promise<T> {
  if (shared) return use(shared);
  const recipe = { ...recipeFor(plan, envOf(ref)), likeCheckout: true };
  return withScratchPool(await openRepository(plan.root), plan.contract.plan, (pool) =>
    use({ pool, recipe }),
  );
}
