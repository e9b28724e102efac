import type { Person, PlanRef } from "@dwp/ledger";
import { envOf } from "@dwp/ledger/rules";
import { readLead } from "@dwp/succession";
import { hasLiveDeputy } from "@dwp/succession/internal";

/** Whose word a steering verb records. */
export interface Speaker extends Person {
  /** The agent that passes the person's words on. */
  readonly relayedBy?: string;
}

export interface Steered {
  /** Of the event that records it. */
  readonly seq: number;
  readonly task: string;
  /** An agent is at work on the task. */
  readonly isMidTurn: boolean;
}

/** The topic of the question with which a stopped task waits. */
export const STOP_TOPIC = "stop";

/** Whether a `dwp run` is leading the plan, and so will act on the journal by itself. */
export async function isRunning(ref: PlanRef): Promise<boolean> {
  const liveness = (await readLead(ref.dir, envOf(ref)))?.liveness;
  return liveness === "alive" || (liveness === "gone" && hasLiveDeputy(ref.dir));
}
