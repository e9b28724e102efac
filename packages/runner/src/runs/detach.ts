/* A run in a process of its own, so that its agent and its result outlive the command that launched it. */

import { delegationNamed, isOpen, openWithDelegations } from "@dwp/delegation";
import { liveProcess, noteProcess, type Run, readRun, recordOutcome } from "@dwp/delegation/internal";
import { startDetached } from "@dwp/io/process";
import type { PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import { type Account, accountNamed } from "@dwp/pool";
import { renewLease } from "@dwp/pool/internal";
import { denied, orThrow, Refusal } from "@dwp/wire";
import { declaredPool } from "../declared-pool.ts";
import { unavailable } from "../transports/transport.ts";
import { type Collected, collectRun } from "./collect.ts";
import { executeRun, hasStarted } from "./execute.ts";

/** Hands a launched run to a new process. `command` must call `superviseRun`. */
export async function detachRun(
  ref: PlanRef,
  run: Run,
  account: Account,
  command: readonly string[],
): Promise<void> {
  const pid = await startDetached(command, { cwd: ref.dir, env: envOf(ref) });
  noteProcess(run, "supervisor", pid, { dedicated: true });
  await tieLease(ref, run, account, pid);
}

/** The whole life of that process: it runs the agent and collects it. */
export async function superviseRun(ref: PlanRef, id: string, signal?: AbortSignal): Promise<Collected> {
  const plan = openWithDelegations(ref);
  const delegation = delegationNamed(plan, id);
  const run = delegation && isOpen(delegation) ? readRun(plan, id) : undefined;
  if (!run || !isOursToStart(run))
    throw denied(
      "not_waiting",
      `delegation ${id} is not waiting for its agent to be started`,
      "dwp delegate list",
    );

  try {
    const account = orThrow(accountNamed(declaredPool(plan), run.account));
    // The lease follows the agent, so that it holds even if this process is killed.
    const onSpawn = (pid: number): void => void tieLease(ref, run, account, pid).catch(() => {});
    await executeRun(plan, run, account, { env: envOf(ref), signal, onSpawn });
  } catch (error) {
    if (!(error instanceof Refusal) || hasStarted(run)) throw error;
    recordOutcome(run, unavailable(error.message));
  }
  return collectRun(ref, run);
}

function isOursToStart(run: Run): boolean {
  const { pid = process.pid } = liveProcess(run, "supervisor") ?? {};
  return !hasStarted(run) && (pid === process.pid || pid === process.ppid);
}

async function tieLease(ref: PlanRef, { lease }: Run, account: Account, pid: number): Promise<void> {
  if (lease) await renewLease(account, { env: envOf(ref), owner: lease, pid });
}
