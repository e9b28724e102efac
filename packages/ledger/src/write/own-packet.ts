import { callerName } from "@dwp/succession";
import { isSamePane } from "@dwp/succession/internal";
import { denied, isJsonObject, Refusal, stringOf } from "@dwp/wire";
import type { Plan, PlanRef } from "../plans/open.ts";
import { fieldsOf, packetFiles } from "../plans/packets.ts";
import { findTask } from "../rules/preconditions.ts";
import { standingCompletion } from "../rules/window.ts";
import { envOf } from "./access.ts";

/** Whoever has handed a task off does not go back to it: its successor expects the checkout as the packet has it. */
export function assertNotHandedOff(ref: PlanRef, plan: Plan, name: string): void {
  const caller = callerName(ref.caller?.name, envOf(ref));
  // A lead that is a program holds an epoch. It writes packets for its agents and its successor, and works on.
  if (caller === undefined || ref.caller?.epoch !== undefined) return;
  const task = findTask(plan, name);
  if (task instanceof Refusal || standingCompletion(plan, task)) return;
  const own = packetFiles(plan.dir).find(({ path, status }) => {
    const { task: its, from } = status === "pending" ? fieldsOf(plan.dir, path) : {};
    const author = isJsonObject(from) ? stringOf(from.pane) : undefined;
    return its === task.id && author !== undefined && isSamePane(author, caller);
  });
  if (!own) return;
  throw denied(
    "handed_off",
    `${caller} has handed ${task.id} off with ${own.path}, and the author of a packet does not resume.`,
    `Stop here. Its successor, under a name of its own, runs: dwp handoff accept --task ${task.id}`,
  );
}
