import { instantOf } from "@dwp/wire";
import { type Account, type Pool, profileOf, viaOf } from "../account/account.ts";
import type { PoolContext } from "../account/environment.ts";
import { agentCliOf } from "../agent-clis/index.ts";
import type { ReadOptions } from "../capacity/read.ts";
import type { Capacity } from "../capacity/verdict.ts";
import { akLease } from "../machine/agentkit.ts";
import { identityOf } from "../machine/identity.ts";
import { type Candidate, NoAccount, type PickRequest, pickAccount, suits } from "./pick.ts";
import { leasesOn, measure, withHolders } from "./survey.ts";
import { holderOf, type Lease, type LeaseTable, liveLeases, withLeases } from "./table.ts";

export interface LeaseOptions extends ReadOptions {
  /** One name for each user of an account on this machine, such as a delegation's id. The same owner renews. */
  readonly owner: string;
  /** The lease ends with this process. */
  readonly pid?: number | undefined;
  /** Four hours by default; a day for a lease that ends with its process. */
  readonly ttlSeconds?: number | undefined;
}

export interface Leased {
  readonly account: Account;
  readonly capacity: Capacity;
  readonly lease: Lease;
}

/** Picks and leases as one step, so that racing callers never share an exclusive account. */
export async function leaseAccount(
  pool: Pool,
  request: PickRequest,
  options: LeaseOptions,
): Promise<Leased | NoAccount> {
  const concerned = pool.accounts.filter(
    (account) => suits(account, request) || request.limited?.includes(account.name),
  );
  const measured = await Promise.all(concerned.map((account) => measure(account, options)));
  return withLeases(options, async (table) => {
    const candidates = await Promise.all(measured.map((one) => withHolders(one, table.leases, options)));
    return leaseBest(candidates, request, table, options);
  });
}

/** Extends a lease or ties it to another process, whatever the account's capacity. Undefined if it has ended. */
export function renewLease(account: Account, options: LeaseOptions): Promise<Lease | undefined> {
  return withLeases(options, async (table) => {
    const isHeld = leasesOn(account, table.leases, options.env).some(({ owner }) => owner === options.owner);
    return isHeld ? take(account, table, options) : undefined;
  });
}

/** Ends the owner's lease on one account, or with none given on all. Gives the leases that ended. */
export function releaseLeases(
  owner: string,
  account: Account | undefined,
  context: PoolContext,
): Promise<Lease[]> {
  return withLeases(context, async (table) => {
    const considered = account ? leasesOn(account, table.leases, context.env) : table.leases;
    const held = considered.filter((lease) => lease.owner === owner);
    await table.drop(held);
    return held;
  });
}

/** The leases in force on an account, from any plan on this machine. */
export function leasesOf(account: Account, context: PoolContext): Lease[] {
  return leasesOn(account, liveLeases(context), context.env);
}

async function leaseBest(
  candidates: readonly Candidate[],
  request: PickRequest,
  table: LeaseTable,
  options: LeaseOptions,
): Promise<Leased | NoAccount> {
  const best = pickAccount(candidates, request);
  if (best instanceof NoAccount) return best;
  const lease = await take(best.account, table, options);
  if (lease) return { account: best.account, capacity: best.capacity, lease };
  // Our lock does not bind other users of agentkit, and one of them was quicker.
  const rest = candidates.map((one) => (one === best ? { ...one, heldBy: "another user of agentkit" } : one));
  return leaseBest(rest, request, table, options);
}

async function take(account: Account, table: LeaseTable, options: LeaseOptions): Promise<Lease | undefined> {
  const { env, owner, pid, ttlSeconds = (pid ? 24 : 4) * 3600, now = Date.now() } = options;
  const isAgentkit = viaOf(account) === "agentkit";
  if (isAgentkit && !(await akLease(account, owner, ttlSeconds, env))) return undefined;
  const lease = {
    account: account.name,
    identity: identityOf(account, env),
    owner,
    exclusive: isExclusive(account),
    created_at: instantOf(now),
    expires_at: instantOf(now + ttlSeconds * 1000),
    holder: pid === undefined ? undefined : holderOf(pid),
    agentkit: isAgentkit ? { kind: account.kind, profile: profileOf(account) } : undefined,
  };
  table.put(lease);
  return lease;
}

/** Whether only one agent at a time may use the account. A Herdr peer is one pane, which takes one ask at a time. */
export function isExclusive(account: Account): boolean {
  // agentkit names a CLI's variants with a suffix, such as `codex-azure`.
  const [kind = ""] = account.kind.split("-");
  return agentCliOf(kind).login.isExclusive || viaOf(account) === "herdr";
}
