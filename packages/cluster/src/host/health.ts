/* What a lead learns of its accounts from the way that their runs end. Time is an input. */
import { isPassingTrouble, needsAttention, type Run, type RunOutcome } from "@dwp/delegation/internal";
import type { Candidate } from "@dwp/pool";
import { instantOf } from "@dwp/wire";

export interface Health {
  /** Why the account is out of this run. */
  readonly out?: string;
  readonly pause?: Candidate["pause"];
  /** The outages and throttles in a row. */
  readonly troubles?: number;
  /** The turns in a row that failed in one way: that way, and each turn's task. */
  readonly failures?: { readonly way: string; readonly tasks: readonly string[] };
}

const FIRST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 10 * 60_000;
/** About eight hours of pauses. */
const MOST_TROUBLES = 55;
/** So many failures of one kind, on more than one task, are the account's and not the work's. */
const MOST_FAILURES = 3;

export function healthAfter(
  health: Health,
  run: Pick<Run, "task" | "mode">,
  outcome: RunOutcome,
  now: number,
): Health {
  if (health.out) return health;
  if (needsAttention(outcome)) return { out: outcome.reason ?? "its agent did not start" };
  if (isPassingTrouble(outcome)) return afterTrouble(health, outcome, now);
  if (outcome.status === "finished") return { pause: health.pause };
  return run.mode !== "read_only" && isPlainFailure(outcome)
    ? afterFailure(health, run.task, outcome)
    : health;
}

export function pauseOf({ pause }: Health, now: number): Candidate["pause"] {
  return pause && Date.parse(pause.until) > now ? pause : undefined;
}

function afterTrouble(
  health: Health,
  { ending, reason, resets_at, tokens, idle }: RunOutcome,
  now: number,
): Health {
  // Agents that were running side by side have met the same outage.
  const isNew = !pauseOf(health, now);
  const hadRecovered = Boolean(tokens?.total) && !idle;
  const troubles = hadRecovered ? 1 : (health.troubles ?? 0) + Number(isNew);
  if (troubles > MOST_TROUBLES) return { out: `${MOST_TROUBLES} tries in a row ended in: ${reason}` };
  const wait = Math.min(FIRST_PAUSE_MS * 2 ** (troubles - 1), LONGEST_PAUSE_MS);
  const until = instantOf(Math.max(now + wait, Date.parse(resets_at ?? "") || 0));
  return { troubles, pause: { until, reason: ending === "outage" ? "an outage" : "a throttle" } };
}

/** A timeout, a loop or a kill says nothing of the account. */
function isPlainFailure({ status, ending, timed_out, idle, exit_code = 1 }: RunOutcome): boolean {
  return status === "failed" && ending !== "context_full" && !timed_out && !idle && exit_code >= 0;
}

function afterFailure(health: Health, task: string, { reason = "" }: RunOutcome): Health {
  const way = wayOf(reason);
  const tasks = [...(health.failures?.way === way ? health.failures.tasks : []), task];
  if (tasks.length < MOST_FAILURES || new Set(tasks).size === 1)
    return { ...health, failures: { way, tasks } };
  return {
    out: `it failed in the same way on ${[...new Set(tasks)].join(", ")}: ${reason}`,
    failures: { way, tasks },
  };
}

/** Without what differs from one run to the next, such as a request's id or a lane's path. */
function wayOf(reason: string): string {
  return reason.replaceAll(/\S*\d\S*/g, (word) => (word.length > 5 ? "#" : word));
}
