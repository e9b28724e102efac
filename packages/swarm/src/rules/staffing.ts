/* Who does a piece of work, and where. The pool ranks accounts; this adds what a task's history says. */
import type { LaneKind } from "@dwp/cluster/internal";
import { isGranted, type Task } from "@dwp/contract";
import { delegableTask } from "@dwp/delegation/internal";
import type { Plan } from "@dwp/ledger";
import {
  type Account,
  type Candidate,
  NoAccount,
  type PickRequest,
  pickAccount,
  suits,
  type Tier,
} from "@dwp/pool";
import { TIERS, tierOf } from "@dwp/pool/internal";
import { Refusal } from "@dwp/wire";
import { type LatestReview, progressFold, progressOf } from "./progress.ts";
import { hasRetryLeft } from "./setbacks.ts";

/** How long an agent's word that its account is running out counts against that account. */
const DRAINED_MS = 3600_000;

export interface Staff {
  readonly accounts: readonly Candidate[];
  /** The lead's own account: it works in the serial lane, and no other gets it. */
  readonly reserved: string | undefined;
  /** The accounts whose agents have said that they are running out. They come last. */
  readonly drained: ReadonlySet<string>;
}

export function staffOf(
  plan: Plan,
  accounts: readonly Candidate[],
  reserved: string | undefined,
  now: number,
): Staff {
  const { drainedAt } = plan.history.stateOf(progressFold);
  const drained = [...drainedAt].flatMap(([name, at]) => (now - Date.parse(at) < DRAINED_MS ? name : []));
  return { accounts, reserved, drained: new Set(drained) };
}

export function placeOf(plan: Plan, task: Task, staff: Staff): LaneKind {
  const isDelegable = !(delegableTask(plan, task.id, "worktree") instanceof Refusal);
  const hasLaneAccount = exists(pickAccount(staff.accounts, { exclude: reservedOf(staff) }));
  return isDelegable && hasLaneAccount && !progressOf(plan, task.id).isInPlace ? "lane" : "in_place";
}

export function writerFor(plan: Plan, task: Task, place: LaneKind, staff: Staff): Candidate | NoAccount {
  const { last, limited } = progressOf(plan, task.id);
  const predecessor = ["handoff", "failed"].includes(last?.ending ?? "") ? last?.account : undefined;
  const base = {
    exclude: place === "lane" ? reservedOf(staff) : [],
    unlike: named(staff, predecessor),
    limited: [...limited],
    tier: tierFor(plan, task, staff),
  };
  const avoided = [...base.exclude, ...staff.drained, ...(predecessor ? [predecessor] : [])];
  const best = firstPick(staff, [{ ...base, exclude: avoided }], base);
  // The agent that had the task goes on with its own conversation, if it has one.
  const author = named(staff, last?.account)?.kind === "command" ? undefined : last?.account;
  const favourites = [place === "in_place" ? staff.reserved : undefined, author].flatMap((account) => {
    const pick =
      account === undefined ? undefined : pickAccount(staff.accounts, { ...base, account, exclude: avoided });
    return pick === undefined || pick instanceof NoAccount ? [] : pick;
  });
  const bestTier = best instanceof NoAccount ? undefined : tierOf(best.account);
  return favourites.find(({ account }) => base.tier === undefined || tierOf(account) === bestTier) ?? best;
}

/** With the `model_routing` grant, the last retry goes to the next tier up that has an account. */
function tierFor(plan: Plan, task: Task, staff: Staff): Tier | undefined {
  const asked = plan.policy.tasks?.[task.id]?.tier;
  const author = named(staff, progressOf(plan, task.id).failedOn);
  if (!author || !isGranted(plan.contract, "model_routing") || hasRetryLeft(plan, task)) return asked;
  const usable = staff.accounts
    .filter((one) => !one.unavailable && suits(one.account, {}))
    .map((one) => tierOf(one.account));
  const above = TIERS.slice(TIERS.indexOf(tierOf(author)) + 1);
  return above.find((tier) => usable.includes(tier)) ?? asked;
}

export function reviewerFor(
  author: string | undefined,
  earlier: LatestReview | undefined,
  staff: Staff,
): Candidate | NoAccount {
  const base = { review: true, unlike: named(staff, author) };
  const avoided = [...reservedOf(staff), ...(earlier?.errors ?? [])];
  return firstPick(staff, [{ ...base, exclude: avoided }], base);
}

/** A reviewer that is merely spent or busy is waited for. A review is a delegation, so it needs that grant. */
export function hasReviewer(plan: Plan, staff: Staff): boolean {
  const mayDelegate = !(
    delegableTask(plan, plan.contract.tasks[0]?.id ?? "", "read_only") instanceof Refusal
  );
  return mayDelegate && exists(pickAccount(staff.accounts, { review: true }));
}

function firstPick(
  { accounts }: Staff,
  preferred: PickRequest[],
  otherwise: PickRequest,
): Candidate | NoAccount {
  const picks = preferred.map((request) => pickAccount(accounts, request));
  return picks.find((pick) => !(pick instanceof NoAccount)) ?? pickAccount(accounts, otherwise);
}

function exists(pick: Candidate | NoAccount): boolean {
  return (
    !(pick instanceof NoAccount) || ["accounts_leased", "accounts_paused", "pool_spent"].includes(pick.code)
  );
}

function reservedOf({ reserved }: Staff): string[] {
  return reserved === undefined ? [] : [reserved];
}

function named({ accounts }: Staff, name: string | undefined): Account | undefined {
  return accounts.find(({ account }) => account.name === name)?.account;
}
