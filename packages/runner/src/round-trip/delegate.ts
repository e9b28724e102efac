/* `dwp delegate`, for programs. The results hold only what can be kept for good. */
import type { EndState } from "@dwp/delegation";
import type { PlanRef } from "@dwp/ledger";
import { Refusal } from "@dwp/wire";
import { finishDelegation, landDelegation } from "./finish.ts";
import { startDelegation } from "./start.ts";

export interface DelegateTaskRequest {
  /** It is started, if it is ready. */
  readonly task: string;
  /** Default: the account with most room. */
  readonly account?: string;
  /** The agent studies the task in the plan's checkout, and may change nothing. */
  readonly readOnly?: boolean;
  /** Aborting stops the agent. Its work is kept. */
  readonly signal?: AbortSignal;
}

export interface Delegated {
  readonly id: string;
  readonly task: string;
  readonly account: string;
  readonly state: EndState;
  /** Why it is not `completed`. */
  readonly reason: string | undefined;
  /** The agent's last message: data, which grants and proves nothing. */
  readonly text: string;
}

export interface Integrated {
  readonly outcome: "merged" | "already_merged" | "no_changes";
  readonly files: readonly string[];
  /** New files outside the task's scope, which were not merged. */
  readonly setAside: readonly string[];
}

/** Gives a task to an account of the pool, and waits for its agent. A launch that may not be made is thrown. */
export async function delegateTask(ref: PlanRef, request: DelegateTaskRequest): Promise<Delegated> {
  const { task, account, readOnly, signal } = request;
  const started = await startDelegation(ref, { task, account, readOnly, signal });
  const { run, state, reason, outcome } = await finishDelegation(ref, started, signal);
  return { id: run.id, task: run.task, account: run.account, state, reason, text: outcome.text };
}

/** Merges an ended delegation's work into the plan's checkout. The task's checks are still to be run. */
export async function integrateDelegation(
  ref: PlanRef,
  request: { readonly id: string; readonly signal?: AbortSignal },
): Promise<Integrated> {
  const { outcome, files, setAside, setup } = await landDelegation(ref, request);
  if (setup instanceof Refusal) ref.warn?.(setup.message);
  return { outcome, files, setAside };
}
