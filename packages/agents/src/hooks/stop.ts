import { join } from "node:path";
import { ownPathsOf, type Task } from "@dwp/contract";
import { contextThreshold, hasWaitingPacket } from "@dwp/handoff";
import { hashFile, isDirectory, isFile } from "@dwp/io";
import { openPlan, type Plan } from "@dwp/ledger";
import { snapshotFold, stepForPlan, takeTree, writeSnapshot } from "@dwp/ledger/internal";
import { attemptOf, liveApproval } from "@dwp/ledger/queries";
import { isDelegate } from "@dwp/ledger/rules";
import { readCapacity } from "@dwp/pool";
import { stepOfTask, taskCard, taskCardText } from "@dwp/report";
import { holdOf, resourceFold } from "@dwp/resources";
import { digestOf } from "@dwp/wire";
import type { HookCall } from "./call.ts";
import { readNote, writeNote } from "./session-notes.ts";
import { leavePacket, taskInHand } from "./task-in-hand.ts";

/** The agent wants to end its turn. It is a reminder only: the ledger decides what is done. */
export async function onStop(call: HookCall): Promise<string | undefined> {
  // A lane cannot run its gates; its lead does, once it has stopped.
  if (isDelegate(call.session.env)) return undefined;
  const ref = call.ref();
  const plan = openPlan(ref, { folds: [resourceFold, snapshotFold] });
  const task = await taskInHand(plan, ref);
  if (!task || plan.history.badLines.length > 0) return undefined;

  const { verdict, source } = await readCapacity(call.account, call.session);
  if (verdict === "critical")
    await leavePacket(ref, task, source === "limit" ? "usage_limit" : "capacity_critical", call);
  else if (
    canGoOn(plan, task) &&
    !hasWaitingPacket(ref, task.id) &&
    (await isFirstStopHere(plan, task, call))
  )
    return JSON.stringify({ decision: "block", reason: reminder(plan, task, call) });
  // Written without the lock, so that a busy plan never keeps the agent waiting. A snapshot is allowed to be out of date.
  writeSnapshot(plan);
  return undefined;
}

/** False if the budget is spent, or if all that is missing has to come from a person. */
function canGoOn(plan: Plan, task: Task): boolean {
  const open = taskCard(plan, task).criteria.filter(({ satisfied }) => !satisfied);
  const awaitsSignoff = open.length > 0 && open.every(({ check }) => check === null);
  const isHeld = holdOf({ contract: plan.contract, state: plan.history.stateOf(resourceFold) }) !== undefined;
  return liveApproval(plan) !== undefined && !awaitsSignoff && !isHeld;
}

/** True at most once a turn, and only if the files have changed since the last stop: rerunning a check does not count. */
async function isFirstStopHere(plan: Plan, task: Task, { input, sessionId }: HookCall): Promise<boolean> {
  const standing = digestOf([attemptOf(plan, task.id)?.startSeq, await workOn(plan, task)]);
  const hasChanged = readNote(plan.dir, sessionId, "held") !== standing;
  writeNote(plan.dir, sessionId, "held", standing);
  return hasChanged && input.stop_hook_active !== true;
}

/** The content of the task's own files. A folder or a glob takes git, which is slower but knows what is ignored. */
async function workOn(plan: Plan, task: Task): Promise<string> {
  const named = ownPathsOf(plan.policy, task);
  const paths = named.map((path) => join(plan.root, path));
  if (named.length === 0 || /[*?[{]/.test(named.join()) || paths.some(isDirectory))
    return takeTree(plan, task);
  return paths.map((path) => isFile(path) && hashFile(path)).join();
}

function reminder(plan: Plan, task: Task, { sessionId, session }: HookCall): string {
  const used = readNote(plan.dir, sessionId, "context") ?? 0;
  return [
    `${task.id} is not done: dwp has not accepted it.`,
    taskCardText(taskCard(plan, task)),
    `Next: finish the work, then ${stepForPlan(stepOfTask(plan, task).step, plan.dir, session)}`,
    ...(used >= contextThreshold(plan.dir)
      ? [`You have used ${used}% of your context: if much is left to do, write a handoff packet instead.`]
      : []),
    "If you cannot finish it, escalate or hand off. If you were asked for something else, say so and stop.",
  ].join("\n");
}
