import { decideCapacity } from "@dwp/handoff";
import { isFile } from "@dwp/io";
import { openPlan, type PlanRef } from "@dwp/ledger";
import { type Pool, poolPath } from "@dwp/pool";
import { Refusal } from "@dwp/wire";
import type { Session } from "../../shell/command.ts";

/** Before taking work on. It only warns: a successor with little room may still be the only one. */
export async function warnOfLowCapacity(ref: PlanRef, taking: string, session: Session): Promise<void> {
  const { cwd, env, warn } = session;
  try {
    const { decision, reason } = await decideCapacity({ pool: await poolAtHand(ref, session), cwd, env });
    if (decision !== "continue") warn(`Your account has little room for ${taking}: ${reason}`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    warn(`Your capacity is unknown. ${error.message}`);
  }
}

/** An account's capacity program runs only from a pool that the person has declared. */
export async function declaredAccounts(ref: PlanRef): Promise<Pool> {
  const { declaredPool } = await import("@dwp/runner");
  return declaredPool(openPlan(ref));
}

/** When no account was named, a pool that cannot be used is only a warning, and the decision is made without it. */
export async function poolAtHand(ref: PlanRef, { warn }: Session): Promise<Pool | undefined> {
  try {
    return isFile(poolPath(ref.dir)) ? await declaredAccounts(ref) : undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    warn(`${error.message} ${error.next}`);
    return undefined;
  }
}
