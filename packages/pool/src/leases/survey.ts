import { type Account, type Pool, viaOf } from "../account/account.ts";
import type { Env } from "../account/environment.ts";
import { judge, quotaFacts, type ReadOptions } from "../capacity/read.ts";
import { akStanding } from "../machine/agentkit.ts";
import { whyUnavailable } from "../machine/availability.ts";
import { identityOf } from "../machine/identity.ts";
import type { Candidate } from "./pick.ts";
import { type Lease, liveLeases } from "./table.ts";

export interface SurveyOptions extends ReadOptions {
  /** Whose own leases are no obstacle. */
  readonly owner?: string | undefined;
}

/** Each account as it stands now, ready for `pickAccount`. Takes no lease. */
export async function surveyPool({ accounts }: Pool, options: SurveyOptions): Promise<Candidate[]> {
  const measured = await Promise.all(accounts.map((account) => measure(account, options)));
  const leases = liveLeases(options);
  return Promise.all(measured.map((candidate) => withHolders(candidate, leases, options)));
}

/** The slow half of a survey, which needs no lock. */
export async function measure(account: Account, options: ReadOptions): Promise<Candidate> {
  const facts = await quotaFacts(account, options);
  const missing = whyUnavailable(account, options.env, options.cwd ?? process.cwd());
  const unavailable = missing ?? (facts.isUnavailable ? facts.problem : undefined);
  return { account, capacity: judge(account, facts, options), leases: 0, unavailable };
}

export async function withHolders(
  candidate: Candidate,
  all: readonly Lease[],
  { env, owner }: SurveyOptions,
): Promise<Candidate> {
  const others = leasesOn(candidate.account, all, env).filter((lease) => lease.owner !== owner);
  const heldBy = others.find(({ exclusive }) => exclusive)?.owner;
  const ours = { ...candidate, leases: others.length, heldBy };
  if (viaOf(candidate.account) !== "agentkit" || candidate.unavailable || heldBy) return ours;
  const { leases, objection } = await akStanding(candidate.account, owner, env);
  const counted = { ...ours, leases: Math.max(leases, others.length) };
  if (objection === undefined || candidate.capacity.verdict === "critical") return counted;
  return leases > 0
    ? { ...counted, heldBy: "another user of agentkit" }
    : { ...counted, unavailable: objection };
}

export function leasesOn(account: Account, all: readonly Lease[], env: Env): Lease[] {
  const identity = identityOf(account, env);
  return all.filter((lease) => lease.identity === identity);
}
