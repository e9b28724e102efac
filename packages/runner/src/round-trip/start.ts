import { contextFold } from "@dwp/context";
import type { Task } from "@dwp/contract";
import {
  delegableTask,
  detectAbilities,
  newDelegationId,
  openForLaunch,
  type Run,
  recordOutcome,
  recordRefusal,
  taskIdOf,
  transactDelegation,
} from "@dwp/delegation/internal";
import { openPlan, type Plan, type PlanRef, startTask } from "@dwp/ledger";
import { mergesFold, takeTree, treeChanges } from "@dwp/ledger/internal";
import { depthRefusal, envOf, isDelegate } from "@dwp/ledger/rules";
import { releaseLeases } from "@dwp/pool";
import { orThrow, Refusal, someOf } from "@dwp/wire";
import { composeBrief } from "../brief.ts";
import { otherTaskSections } from "../briefs/other-tasks.ts";
import { detachRun, superviseRun } from "../runs/detach.ts";
import { type AgentLaunch, type AgentPlace, launchAgent } from "../runs/launch.ts";
import { stopRun } from "../runs/watch.ts";
import { unavailable } from "../transports/transport.ts";
import { createWorktree, planWorktree } from "../work/worktree.ts";
import { type Choice, chooseAccount } from "./choose.ts";
import { failureSections } from "./failures.ts";

export interface DelegateRequest {
  readonly task: string;
  readonly account?: string;
  readonly kind?: string;
  readonly readOnly?: boolean;
  /** The command that calls `superviseRun` for this id. Without one, this process does, and waits for the agent. */
  readonly supervisor?: (id: string) => readonly string[];
  /** Aborting it during the worktree's setup cancels the run. */
  readonly signal?: AbortSignal;
}

interface Arrangement extends Choice, Required<Pick<AgentLaunch, "id" | "place" | "lease" | "abilities">> {
  readonly task: Task;
}

/**
 * Starts the task if need be, leases an account, launches, prepares the worktree and leaves the agent running.
 * What goes wrong after the launch is the run's outcome: `finishDelegation` gives it.
 */
export async function startDelegation(ref: PlanRef, request: DelegateRequest): Promise<Run> {
  const env = envOf(ref);
  const { task, obstacle, ...arranged } = await arrange(ref, request);
  const { account, place, lease } = arranged;
  const { signal, supervisor } = request;
  let plan: Plan;
  let run: Run;
  try {
    await startTask(ref, { task: task.id });
    plan = openPlan(ref, { folds: [contextFold, mergesFold] });
    const sections = await otherTaskSections(plan, task);
    const brief = composeBrief(plan, { task, place, history: failureSections(plan, task), sections, env });
    run = await launchAgent(ref, { ...arranged, task: task.id, brief });
  } catch (error) {
    await releaseLeases(lease, account, { env });
    throw error;
  }

  if (obstacle) {
    recordOutcome(run, unavailable(obstacle));
    return run;
  }
  try {
    if (place.worktree) {
      await warnOfUncommitted(ref, plan);
      await createWorktree(ref, plan, run, signal);
    }
    if (!signal?.aborted)
      await (supervisor
        ? detachRun(ref, run, account, supervisor(run.id))
        : superviseRun(ref, run.id, signal));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!signal?.aborted) recordOutcome(run, unavailable(error.message));
  }
  if (signal?.aborted) await stopRun(run, { reason: "interrupted", env });
  return run;
}

/** Finds the place and the account, and records a refusal if there is none. The task is not started for nothing. */
async function arrange(ref: PlanRef, request: DelegateRequest): Promise<Arrangement> {
  const plan = await openForLaunch(ref);
  const env = envOf(ref);
  const id = newDelegationId();
  const lease = `${plan.contract.plan}/${id}`;
  try {
    if (isDelegate(env)) throw depthRefusal("delegate");
    const task = orThrow(delegableTask(plan, request.task, request.readOnly ? "read_only" : "worktree"));
    const place: AgentPlace = request.readOnly
      ? { mode: "read_only" }
      : { mode: "worktree", worktree: await planWorktree(plan, id, env) };
    const abilities = await detectAbilities(ref, plan);
    const wanted = { task: task.id, account: request.account, kind: request.kind, abilities };
    const choice = await chooseAccount(plan, wanted, { env, cwd: plan.root, owner: lease, pid: process.pid });
    return { id, task, place, lease, abilities, ...choice };
  } catch (error) {
    if (!(error instanceof Refusal && error.kind === "denied")) throw error;
    throw await transactDelegation(ref, (transaction) =>
      recordRefusal(transaction, taskIdOf(plan, request.task), error),
    );
  }
}

async function warnOfUncommitted({ warn }: PlanRef, plan: Plan): Promise<void> {
  const changes = await treeChanges(plan, "HEAD", await takeTree(plan, undefined));
  const paths = changes?.map(({ path }) => path) ?? [];
  if (paths.length > 0)
    warn?.(`The workspace starts from HEAD, so the agent will not see uncommitted work: ${someOf(paths)}`);
}
