import type { PlanRef } from "../../packages/ledger/src/index.ts";
import type { Account } from "../../packages/pool/src/index.ts";
import { withAccount } from "../../packages/pool/src/internal.ts";
import { declarePool } from "../../packages/runner/src/internal.ts";

export function declareAccount(ref: PlanRef, account: Account) {
  return declarePool(ref, (pool) => withAccount(pool, account), { authority: "tester" });
}
