import type { Plan } from "@dwp/ledger";
import { accountNamed, type Candidate } from "@dwp/pool";
import { declaredPool } from "@dwp/runner";
import { orThrow, Refusal } from "@dwp/wire";
import type { Roster } from "../host/roster.ts";
import type { Offer } from "./protocol.ts";

/** Of the plan's declared accounts, or those of them that are named, the ones that can start on this machine. */
export async function offeredAccounts(
  plan: Plan,
  roster: Roster,
  named: readonly string[],
): Promise<Offer["accounts"] | Refusal> {
  for (const name of named) orThrow(accountNamed(declaredPool(plan), name));
  roster.forget();
  const accounts = await roster.accounts(plan);
  const wanted = accounts.filter(({ account }) => named.length === 0 || named.includes(account.name));
  const able = wanted.filter(({ unavailable }) => !unavailable);
  if (able.length === 0) return nothingToOffer(wanted);
  return Object.fromEntries(
    able.map(({ account, capacity, leases, heldBy }) => [account.name, { capacity, leases, heldBy }]),
  );
}

function nothingToOffer(wanted: readonly Candidate[]): Refusal {
  const causes = wanted.map(({ account, unavailable }) => `\n  ${account.name}: ${unavailable}`);
  return new Refusal({
    code: "accounts_unavailable",
    message: `No account of the plan's pool can start on this machine.${causes.join("")}`,
    next: "Fix that, or declare this machine's account where the plan is led: dwp pool add NAME --kind KIND",
  });
}
