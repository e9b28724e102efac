import type { Task } from "@dwp/contract";
import { hasWaitingPacket, type Intent, missingIntent, writePacket } from "@dwp/handoff";
import { type Plan, type PlanRef, taskStates } from "@dwp/ledger";
import { attemptOf, openDelegations } from "@dwp/ledger/queries";
import { assertAccess } from "@dwp/ledger/rules";
import type { HookCall } from "./call.ts";

/** The task that this agent has under way. Throws if the plan is another lead's, or the lead store cannot be reached. */
export async function taskInHand(plan: Plan, ref: PlanRef): Promise<Task | undefined> {
  const startOf = ({ id }: Task): number => attemptOf(plan, id)?.startSeq ?? 0;
  const states = taskStates(plan);
  const [task] = plan.contract.tasks
    .filter(({ id }) => states.get(id) === "in_progress" && openDelegations(plan, id).length === 0)
    .sort((a, b) => startOf(b) - startOf(a));
  if (task) await assertAccess(ref, "lead");
  return task;
}

/** Writes a packet for an agent that ran out before it could. A packet that the agent wrote itself is kept. */
export async function leavePacket(
  ref: PlanRef,
  task: Task,
  reason: Intent["reason"],
  call: HookCall,
): Promise<void> {
  if (hasWaitingPacket(ref, task.id)) return;
  const from = { pane: call.pane, vendor: call.account.kind };
  await writePacket(ref, { cwd: call.session.cwd, intent: missingIntent({ task: task.id, reason, from }) });
}
