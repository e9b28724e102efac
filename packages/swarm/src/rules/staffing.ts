/* Who does a piece of work, and where. The pool ranks accounts; this adds what a task's history says. */
import type { LaneKind } from "@dwp/cluster/internal";
import type { Task } from "@dwp/contract";
import { delegableTask } from "@dwp/delegation/internal";
import type { Plan } from "@dwp/ledger";
import { type Account, type Candidate, NoAccount, type PickRequest, pickAccount } from "@dwp/pool";
import { Refusal } from "@dwp/wire";
import { type LatestReview, progressFold, progressOf } from "./progress.ts";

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
  };
  const avoided = [...base.exclude, ...staff.drained, ...(predecessor ? [predecessor] : [])];
  const own =
    place === "in_place" && staff.reserved ? [{ ...base, account: staff.reserved, exclude: avoided }] : [];
  return firstPick(staff, [...own, { ...base, exclude: avoided }], base);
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
  return !(pick instanceof NoAccount) || pick.code === "accounts_leased" || pick.code === "pool_spent";
}

function reservedOf({ reserved }: Staff): string[] {
  return reserved === undefined ? [] : [reserved];
}

function named({ accounts }: Staff, name: string | undefined): Account | undefined {
  return accounts.find(({ account }) => account.name === name)?.account;
}
