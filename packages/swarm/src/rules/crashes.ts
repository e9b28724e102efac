/* When a detached run stops replacing its lead. */
import type { Question } from "@dwp/mail/internal";
import { circumstance } from "./needs.ts";

const MOST_CRASHES = 5;
/** A lead that lasted this long did not die of what killed the last. */
const STEADY_MS = 30 * 60_000;

/** How things stood when a lead began to lead. */
export interface Tenure {
  /** The leads that had crashed in a row before it. */
  readonly crashes: number;
  readonly sinceMs: number;
  readonly tasksDone: number;
}

/** A crash starts the count again if the lead had finished a task, or had lasted. */
export function tenureAfter(crashed: Tenure | undefined, now: Omit<Tenure, "crashes">): Tenure {
  if (!crashed) return { ...now, crashes: 0 };
  const gotSomewhere = now.tasksDone > crashed.tasksDone || now.sinceMs - crashed.sinceMs >= STEADY_MS;
  return { ...now, crashes: gotSomewhere ? 1 : crashed.crashes + 1 };
}

export function needOfCrashes({ crashes }: Tenure, log: string): Question | undefined {
  if (crashes < MOST_CRASHES) return undefined;
  return circumstance("C5", "crashes", {
    message: `The lead died or hung ${crashes} times in a row with no task done, so the run has stopped trying.`,
    next: `Look for the cause in ${log}, or for something that kills processes, such as a lack of memory.`,
  });
}
