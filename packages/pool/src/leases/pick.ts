import { type Instant, Refusal } from "@dwp/wire";
import { type Account, TIERS, type Tier, tierOf, vendorOf } from "../account/account.ts";
import type { Capacity } from "../capacity/verdict.ts";

export interface PickRequest {
  /** Only this account. Naming it overrides its role. */
  readonly account?: string | undefined;
  readonly kind?: string | undefined;
  /** Names of accounts to pass over. */
  readonly exclude?: readonly string[] | undefined;
  readonly review?: boolean | undefined;
  /** Long work goes to a measured account before any other preference. */
  readonly long?: boolean | undefined;
  /** The author of the work to review, or the predecessor in a handoff: another vendor is preferred. */
  readonly unlike?: Account | undefined;
  /** Names of the accounts that hit their limit on this very task. */
  readonly limited?: readonly string[] | undefined;
  /** Only accounts of this tier; if none can start, of the nearest, a higher one first. Without it, `standard` is preferred. */
  readonly tier?: Tier | undefined;
}

/** An account as it stands now. */
export interface Candidate {
  readonly account: Account;
  readonly capacity: Capacity;
  /** How many leases others hold on it. */
  readonly leases: number;
  /** Who holds it exclusively. */
  readonly heldBy?: string | undefined;
  /** Why it cannot start at all. */
  readonly unavailable?: string | undefined;
  /** It is left alone for a short while, after an outage or a throttle. */
  readonly pause?: { readonly until: Instant; readonly reason: string } | undefined;
}

/** `accounts_leased` ends when a lease does, and `accounts_paused` and `pool_spent` at `resetsAt`; the other two need the person. */
export type NoAccountCode =
  "no_account" | "accounts_leased" | "accounts_paused" | "pool_spent" | "accounts_unavailable";

export class NoAccount extends Refusal {
  declare readonly code: NoAccountCode;
  /** The nearest reset of a spent account, where one is known. */
  readonly resetsAt: Instant | undefined;

  constructor(code: NoAccountCode, message: string, next: string, resetsAt?: Instant) {
    super({ code, message, next, kind: "denied" });
    this.resetsAt = resetsAt;
  }
}

/** After a limit, a task moves to another account only once. More would be rotating accounts to get round the limit. */
const MOST_LIMITS = 2;

/** Whether the account is one that the request asks for, whatever its capacity. */
export function suits(account: Account, request: PickRequest): boolean {
  if (request.exclude?.includes(account.name)) return false;
  if (request.kind !== undefined && request.kind !== account.kind) return false;
  if (request.account !== undefined) return request.account === account.name;
  const isReviewer = account.role === "reviewer";
  return request.review ? isReviewer || account.kind !== "command" : !isReviewer;
}

/** The best account with room. Of equals, the first declared. */
export function pickAccount(
  candidates: readonly Candidate[],
  request: PickRequest = {},
): Candidate | NoAccount {
  const resting = candidates.filter(
    ({ account, capacity }) => request.limited?.includes(account.name) && capacity.verdict === "critical",
  );
  if (resting.length >= MOST_LIMITS) return whyNone(resting, "A task moves only once after a limit");
  const suited = ofTier(
    candidates.filter(({ account }) => suits(account, request)),
    request.tier,
  );
  if (suited.length === 0) return noneSuits(request);
  const ranked = suited
    .filter((candidate) => obstacleOf(candidate) === undefined)
    .sort((a, b) => compareRanks(rankOf(a, request), rankOf(b, request)));
  return (
    ranked[0] ??
    whyNone(
      suited,
      suited.every(({ unavailable }) => unavailable) ? "No account is usable" : "No account has room",
    )
  );
}

function ofTier(suited: readonly Candidate[], tier: Tier | undefined): readonly Candidate[] {
  const startable = suited.filter(({ unavailable }) => !unavailable);
  if (tier === undefined || startable.length === 0) return suited;
  const nearest = Math.min(...startable.map(({ account }) => distanceFrom(tier, account)));
  return suited.filter(({ account }) => distanceFrom(tier, account) === nearest);
}

function distanceFrom(wanted: Tier, account: Account): number {
  const steps = TIERS.indexOf(tierOf(account)) - TIERS.indexOf(wanted);
  return steps >= 0 ? steps : TIERS.length - steps;
}

/** Lower is better, and an earlier entry outweighs all later ones. */
function rankOf({ account, capacity, leases }: Candidate, { long, review, unlike }: PickRequest): number[] {
  const isUnmeasured = capacity.verdict === "unknown";
  return [
    long && isUnmeasured,
    unlike !== undefined && vendorOf(unlike) === vendorOf(account),
    review && account.role !== "reviewer",
    distanceFrom("standard", account),
    isUnmeasured,
    -(capacity.headroom_pct ?? 0) / (1 + leases),
    leases,
  ].map((entry) => Number(entry ?? false));
}

function compareRanks(a: readonly number[], b: readonly number[]): number {
  return a.map((entry, index) => entry - (b[index] ?? 0)).find((difference) => difference !== 0) ?? 0;
}

function obstacleOf({ capacity, heldBy, unavailable, pause }: Candidate): string | undefined {
  if (unavailable) return `cannot start (${unavailable})`;
  if (pause) return `waits out ${pause.reason} until ${pause.until}`;
  if (capacity.verdict !== "critical") return heldBy ? `is leased to ${heldBy}` : undefined;
  const state = capacity.source === "limit" ? "hit its limit" : `has ${capacity.headroom_pct}% left`;
  const until = capacity.resets_at ? ` and resets at ${capacity.resets_at}` : "";
  return `${state}${capacity.capped ? " under AGENTKIT_CAPACITY_CAP" : until}`;
}

function whyNone(suited: readonly Candidate[], opening: string): NoAccount {
  const message = `${opening}: ${suited.map((one) => `${one.account.name} ${obstacleOf(one)}`).join("; ")}.`;
  const startable = suited.filter(({ unavailable }) => !unavailable);
  const spent = startable.filter(({ capacity }) => capacity.verdict === "critical");
  const [reset] = spent.flatMap(({ capacity }) => capacity.resets_at ?? []).sort();
  if (startable.length === 0)
    return new NoAccount("accounts_unavailable", message, "Fix that, then check with: dwp pool list");
  const [resumes] = startable.flatMap(({ pause }) => pause?.until ?? []).sort();
  if (resumes && startable.every((one) => one.pause || spent.includes(one)))
    return new NoAccount("accounts_paused", message, `Wait until ${resumes}.`, resumes);
  if (spent.length < startable.length)
    return new NoAccount("accounts_leased", message, "Wait for the lease to end; see: dwp pool list", reset);
  const next = reset ? `Wait for the nearest reset, at ${reset}.` : "Wait until dwp pool list shows room.";
  return new NoAccount("pool_spent", message, next, reset);
}

function noneSuits({ account, kind, review, exclude = [] }: PickRequest): NoAccount {
  const wanted = [
    kind,
    "account",
    account,
    review ? "that reviews" : account ? undefined : "that takes work",
  ];
  const besides = exclude.length > 0 ? ` besides ${exclude.join(", ")}` : "";
  return new NoAccount(
    "no_account",
    `The pool has no ${wanted.filter(Boolean).join(" ")}${besides}.`,
    `dwp pool add ${account ?? "NAME"} --kind ${kind ?? "KIND"}${review ? " --role reviewer" : ""}`,
  );
}
