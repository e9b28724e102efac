import type { EffectiveAbilities } from "@dwp/abilities";
import { delegationsOf } from "@dwp/delegation";
import { hasHitLimit, outcomeOf, readRun, viaRefusal } from "@dwp/delegation/internal";
import type { Plan } from "@dwp/ledger";
import {
  type Account,
  type LeaseOptions,
  leaseAccount,
  NoAccount,
  type PickRequest,
  suits,
  viaOf,
} from "@dwp/pool";
import { declaredPool } from "../declared-pool.ts";

export interface Choice {
  readonly account: Account;
  /** Why its agent cannot start. It is launched all the same, so that the failure is on record. */
  readonly obstacle?: string;
}

interface Wanted extends Pick<PickRequest, "account" | "kind"> {
  readonly task: string;
  readonly abilities: EffectiveAbilities;
}

/** Leases the best of the declared accounts that were asked for and whose addon is on. */
export async function chooseAccount(plan: Plan, wanted: Wanted, terms: LeaseOptions): Promise<Choice> {
  const pool = declaredPool(plan);
  const asked = pool.accounts.filter((account) => suits(account, wanted));
  const refusals = asked.map(viaOf).map((via) => viaRefusal(plan, via, wanted.abilities));
  const reachable = asked.find((_, index) => !refusals[index]);
  if (!reachable && refusals[0]) throw refusals[0];

  const exclude = asked.filter((_, index) => refusals[index]).map(({ name }) => name);
  const leased = await leaseAccount(
    pool,
    {
      ...wanted,
      tier: plan.policy.tasks?.[wanted.task]?.tier,
      exclude,
      limited: limitedOn(plan, wanted.task),
    },
    terms,
  );
  if (!(leased instanceof NoAccount)) return { account: leased.account };
  if (reachable && leased.code === "accounts_unavailable")
    return { account: reachable, obstacle: leased.message };
  throw leased;
}

function limitedOn(plan: Plan, task: string): string[] {
  const runs = delegationsOf(plan).flatMap((one) => (one.task === task && readRun(plan, one.id)) || []);
  return runs.filter((run) => hasHitLimit(outcomeOf(run))).map(({ account }) => account);
}
