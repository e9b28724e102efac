import { isThisHost, thisHost } from "@dwp/io/internal";
import { isProcessAlive, processStartMark } from "@dwp/io/process";
import { instantOf } from "@dwp/wire";
import { outcomeOf, type ProcessNote, type Run, readFact, writeFact } from "./files.ts";

/** `orphaned`: the agent lives and the dwp that watched it does not. `lost`: neither lives, and there is no outcome. */
export type Standing = "running" | "orphaned" | "lost" | "ended";

type Role = "supervisor" | "agent";

export function standingOf(run: Run): Standing {
  // Processes first: a supervisor writes the outcome before it exits.
  const [supervisor, agent] = [liveProcess(run, "supervisor"), liveProcess(run, "agent")];
  if (outcomeOf(run)) return "ended";
  if (supervisor) return "running";
  return agent ? "orphaned" : "lost";
}

export function isRunLive(run: Run): boolean {
  return ["running", "orphaned"].includes(standingOf(run));
}

/** False for a run that came with published records, which leave out every note of a process. */
export function wasLaunchedHere(run: Run): boolean {
  return readFact(run, "supervisor") !== undefined;
}

export function noteProcess(
  run: Run,
  role: Role,
  pid: number,
  more: Pick<ProcessNote, "dedicated" | "tag"> = {},
): void {
  writeFact(run, role, {
    ...more,
    ...thisHost(),
    pid,
    start_mark: processStartMark(pid),
    since: instantOf(Date.now()),
  });
}

/** A pid means something only on its own host, and only while it has not been reused. */
export function liveProcess(run: Run, role: Role): ProcessNote | undefined {
  const note = readFact(run, role);
  const isAlive = note?.start_mark && isThisHost(note) && isProcessAlive(note.pid, note.start_mark);
  return isAlive ? note : undefined;
}
