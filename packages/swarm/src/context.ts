import type { EffectiveAbilities } from "@dwp/abilities";
import type { AgentHost, Roster } from "@dwp/cluster/internal";
import { contextFold } from "@dwp/context";
import { delegationFold } from "@dwp/delegation";
import { openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import { mergesFold, type Transaction, transact } from "@dwp/ledger/internal";
import type { SuiteResult } from "@dwp/outcomes/internal";
import { SCHEDULER_FOLDS } from "@dwp/scheduler";
import type { Leadership, Store } from "@dwp/succession/internal";
import type { Shelf } from "@dwp/workspace";
import type { CheckoutState, WorkspacePool } from "@dwp/workspace/internal";
import type { RunOptions } from "./options.ts";
import type { Situation } from "./rules/moves.ts";
import { progressFold } from "./rules/progress.ts";
import type { RunEvent } from "./rules/results.ts";
import { suiteFold } from "./rules/suite.ts";
import type { CheckSlots } from "./state/check-slots.ts";
import type { MergeQueue } from "./state/merge-queue.ts";

export interface CommitRun extends SuiteResult {
  /** Another check ran at some time during it. */
  readonly hadCompany: boolean;
}

/** What every effect is performed with. It lasts for one epoch. */
export interface Lead {
  /** It names the epoch, so every journal write is fenced. */
  readonly ref: PlanRef & { readonly env: NodeJS.ProcessEnv };
  readonly options: RunOptions;
  readonly store: Store;
  readonly leadership: Leadership;
  readonly abilities: EffectiveAbilities;
  readonly roster: Roster;
  readonly host: AgentHost;
  readonly shelf: Shelf;
  readonly workspaces: WorkspacePool;
  readonly queue: MergeQueue;
  readonly slots: CheckSlots;
  /** By commit and check: the runs that are known or under way. */
  readonly runs: Map<string, Promise<CommitRun>>;
  /** Marks the workspaces that hold a commit and have been used only for `runs`, so the next such run needs no reset. */
  readonly checkouts: Set<string>;
  rerunAt?: Situation["rerunAt"];
  /** By task: what ends its writer's latest turn. */
  readonly turns: Map<string, AbortController>;
  /** The journal's next seq when the run was started. */
  readonly startedAtSeq: number;
  /** The person's checkout when the run began. */
  readonly checkoutAtStart: CheckoutState;
  /** Aborts when the steps must end: the lead is stopping, handing over, or deposed. */
  readonly signal: AbortSignal;
  /** The head of the plan's branch. */
  tip: string;
  /** With `--remote`, sends the records and branches there, or throws. Call it before anything is acknowledged. */
  publish(): Promise<void>;
  say(kind: RunEvent["kind"], text: string, task?: string): void;
}

const FOLDS = [progressFold, suiteFold, delegationFold, contextFold, mergesFold, ...SCHEDULER_FOLDS];

export function readPlan(ref: PlanRef): Plan {
  return openPlan(ref, { folds: FOLDS });
}

export function write<T>(ref: PlanRef, body: (transaction: Transaction) => T): Promise<T> {
  return transact(ref, { folds: FOLDS }, body);
}
