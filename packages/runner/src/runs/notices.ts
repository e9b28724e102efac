import type { Plan } from "@dwp/ledger";
import type { Account } from "@dwp/pool";
import { strayKeyNotice } from "@dwp/pool/internal";
import { agentCliOf } from "@dwp/pool/internal/agent-clis";
import { readUnit } from "@dwp/resources";

/** What the person may not expect of an account in this plan. */
export function accountNotices({ contract }: Plan, account: Account, env: NodeJS.ProcessEnv): string[] {
  const hasSpendLimit = contract.resource_envelope.limits.some(
    ({ unit, enforcement }) => enforcement === "enforced" && readUnit(unit)?.measure === "usd",
  );
  const isUnpriced = hasSpendLimit && !account.price && agentCliOf(account.kind).output.lacksCost;
  const unpriced = `${account.name} reports no cost, so a limit in dollars cannot stop it. Give its price: dwp pool add ${account.name} --price INPUT,OUTPUT`;
  return [strayKeyNotice(account, env) ?? [], isUnpriced ? unpriced : []].flat();
}
