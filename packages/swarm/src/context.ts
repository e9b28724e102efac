import type { EffectiveAbilities } from "@dwp/abilities";
import type { AgentHost, Roster } from "@dwp/cluster/internal";
import { contextFold } from "@dwp/context";
import { delegationFold } from "@dwp/delegation";
import { openPlan, type Plan, type PlanRef } from "@dwp/ledger";
import { mergesFold, type Transaction, transact } from "@dwp/ledger/internal";
import { SCHEDULER_FOLDS } from "@dwp/scheduler";
import type { Leadership, Store } from "@dwp/succession/internal";
import type { Shelf } from "@dwp/workspace";
import type { CheckoutState, WorkspacePool } from "@dwp/workspace/internal";
import type { RunOptions } from "./options.ts";
import { progressFold } from "./rules/progress.ts";
import type { RunEvent } from "./rules/results.ts";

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

const FOLDS = [progressFold, delegationFold, contextFold, mergesFold, ...SCHEDULER_FOLDS];

export function readPlan(ref: PlanRef): Plan {
  return openPlan(ref, { folds: FOLDS });
}

export function write<T>(ref: PlanRef, body: (transaction: Transaction) => T): Promise<T> {
  return transact(ref, { folds: FOLDS }, body);
}
