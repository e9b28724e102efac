import type { Actor } from "@dwp/journal";
import { openPlan, type PlanRef } from "@dwp/ledger";
import { assertPlanFolder } from "@dwp/ledger/folder";
import { findTask } from "@dwp/ledger/queries";
import { assertAccess, envOf, isDelegate } from "@dwp/ledger/rules";
import { addressOf, callerName } from "@dwp/succession";
import { cut, orThrow, Refusal } from "@dwp/wire";

/** The queue of whoever leads, so that its mail outlives any one lead. */
export const LEAD = "lead";

/** Who is calling, as the others know it. */
export interface Participant {
  /** Its address. A lane goes by its task, so that its mail follows the task through a handoff. */
  readonly name: string;
  /** The task of a lane. */
  readonly task: string | undefined;
  /** It may write the journal: it is the lead, or the plan has none and it is no delegate. */
  readonly leads: boolean;
}

export async function participantOf(ref: PlanRef): Promise<Participant> {
  assertPlanFolder(ref.dir);
  const env = envOf(ref);
  const leads = await mayWrite(ref);
  const task = !leads && isDelegate(env) ? env.DWP_TASK || undefined : undefined;
  const pane = ref.caller?.name ?? callerName(undefined, env);
  return { name: addressOf(task ?? pane ?? (leads ? LEAD : "person")), task, leads };
}

/** The id of the task that the caller names, else of a lane's own. */
export function taskOf(ref: PlanRef, caller: Participant, named = caller.task): string | undefined {
  return named === undefined ? undefined : orThrow(findTask(openPlan(ref), named)).id;
}

export function agentActor(name: string): Actor {
  return { kind: "agent", identity: cut(name, 100) };
}

async function mayWrite(ref: PlanRef): Promise<boolean> {
  try {
    await assertAccess(ref, "lead");
    return true;
  } catch (error) {
    if (error instanceof Refusal && error.kind === "denied") return false;
    throw error;
  }
}
