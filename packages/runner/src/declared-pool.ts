import type { Person, Plan, PlanRef } from "@dwp/ledger";
import { confirmationMark, personActor, poolDeclared, transact } from "@dwp/ledger/internal";
import { declaredPoolOf } from "@dwp/ledger/queries";
import { type Account, type Pool, poolDigest, poolPath, readPool } from "@dwp/pool";
import { poolOf, withAccount, writePool } from "@dwp/pool/internal";
import { orThrow, Refusal } from "@dwp/wire";
import { shellWord } from "@dwp/wire/shell";

/** The accounts that work may go to: `pool.json`, provided that it is the one that the person declared. */
export function declaredPool(plan: Plan): Pool {
  const pool = readPool(plan.dir);
  if (isPoolDeclared(plan, pool)) return pool;
  const declared = declaredPoolOf(plan);
  const cause = declared ? `is not the pool that ${declared.authority} declared` : "has not been declared";
  throw new Refusal({
    kind: "denied",
    code: "pool_not_declared",
    message: `${poolPath(plan.dir)} ${cause}, so no work goes to its accounts.`,
    next: `If the file is as you want it: dwp pool add --from-file --plan ${shellWord(plan.contract.plan)}`,
  });
}

export function isPoolDeclared(plan: Plan, pool: Pool): boolean {
  const declared = declaredPoolOf(plan);
  return declared ? declared.digest === poolDigest(pool) : pool.accounts.length === 0;
}

/** Makes these accounts the plan's whole pool, in a person's name. An agent that dwp started may not. */
export async function declareAccounts(
  ref: PlanRef,
  accounts: readonly Account[],
  person: Person,
): Promise<Pool> {
  const pool = accounts.reduce((before, account) => orThrow(withAccount(before, account)), poolOf([]));
  return declarePool(ref, () => pool, person);
}

/** Changes `pool.json` and journals its digest, as one step under the plan's lock. */
export function declarePool(
  ref: PlanRef,
  change: (onDisk: Pool) => Pool | Refusal,
  person: Person,
): Promise<Pool> {
  return transact(ref, { access: "person" }, ({ plan, append }) => {
    const actor = personActor(person);
    const onDisk = readPool(plan.dir);
    const pool = orThrow(change(onDisk));
    const digest = poolDigest(pool);
    // The file first: after a crash in between it is merely undeclared, and nothing that was typed is lost.
    if (digest !== poolDigest(onDisk)) writePool(plan.dir, pool);
    append({ ...poolDeclared.draft({ digest }), actor, mark: confirmationMark(person.confirmed) });
    return pool;
  });
}
